"""Algorithms with an untimed preparation, a step count and a task of their own.

pdagbench bench --suite regress --algorithm examples/prepared.py:search --algorithm mcs
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

import pdagbench as pb

type Lists = list[list[int]]


def neighbour_lists(graph: pb.PDAG) -> Lists:
    _, _, (start, neighbours) = pb.Algorithm.arrays(graph)
    return [neighbours[start[3 * v] : start[3 * v + 3]].tolist() for v in range(graph.n_vertices)]


def maximum_cardinality(lists: Lists) -> tuple[list[int], int]:
    """The turn in which each vertex is visited, and the steps. The graph must be chordal."""
    turn, seen, steps = [-1] * len(lists), [0] * len(lists), 0
    stacks = [list(range(len(lists)))]  # by the number of visited neighbours
    for now in range(len(lists)):
        while not stacks[-1] or turn[stacks[-1][-1]] >= 0:
            (stacks[-1] or stacks).pop()
        v = stacks[-1].pop()
        turn[v] = now
        stacks.append([])
        for u in lists[v]:
            steps += 1
            if turn[u] < 0:
                seen[u] += 1
                stacks[seen[u]].append(u)
    return turn, steps


def directed_by_turn(graph: pb.PDAG, returned: tuple[list[int], int]) -> pb.PDAG:
    turn, (u, v) = np.array(returned[0]), graph.edge_array().T
    return graph.oriented(turn[u] < turn[v])


search = pb.Algorithm(
    maximum_cardinality,
    prepare=neighbour_lists,
    finish=directed_by_turn,
    steps=lambda returned: returned[1],
    accepts="undirected",
    decline=lambda instance: None if instance.extendable else "it needs a chordal graph",
    label="MCS in Python",
)


def try_all(graph: pb.PDAG) -> Iterator[pb.PDAG]:
    for directions in product((True, False), repeat=graph.n_edges):
        dag = graph.oriented(directions)
        try:
            pb.check(graph, dag)
        except pb.InvalidExtensionError:
            continue
        yield dag


brute_force = pb.Algorithm(
    try_all,
    task="enumerate",
    decline=lambda instance: "too many edges" if instance.undirected_edges > 12 else None,
    label="Brute force",
)

"""Small graphs, and the truth about them by brute force, from the definitions alone."""

import random
from functools import cache
from itertools import combinations, permutations, product
from types import SimpleNamespace

import pytest

import pdagbench as pb


def v_structures(arcs, adjacent):
    return {
        (frozenset((u, w)), v)
        for (u, v), (w, x) in combinations(arcs, 2)
        if v == x and frozenset((u, w)) not in adjacent
    }


def is_acyclic(arcs):
    while arcs:
        tails = {u for u, _ in arcs}
        kept = [(u, v) for u, v in arcs if v in tails]
        if len(kept) == len(arcs):
            return False
        arcs = kept
    return True


@cache
def all_extensions(graph):
    """Each extension as a frozenset of arcs. A partial choice is dropped once it is wrong."""
    adjacent = {frozenset(pair) for pair in graph.arcs + graph.edges}
    given = v_structures(graph.arcs, adjacent)
    choices = [graph.arcs] if is_acyclic(graph.arcs) else []
    for u, v in graph.edges:
        choices = [[*arcs, arc] for arcs in choices for arc in ((u, v), (v, u))]
        choices = [a for a in choices if v_structures(a, adjacent) == given and is_acyclic(a)]
    return {frozenset(arcs) for arcs in choices}


def parse(text):
    """A graph from words such as `a>b`, `b-c` and, for an isolated vertex, `d`."""
    words = text.split()
    return pb.PDAG.from_edges(
        arcs=[word.split(">") for word in words if ">" in word],
        edges=[word.split("-") for word in words if "-" in word],
        vertices=sorted(set(text.replace(">", " ").replace("-", " ").split())),
    )


def planted(rng, n, grip=0.8, v_structure_share=0.1, arc_share=0.3, flips=0):
    """A shuffled graph that is rich in cliques, and extendable unless arcs are flipped."""
    parents = [[]]
    for v in range(1, n):
        x = rng.randrange(max(0, v - 3), v) if rng.random() < 0.7 else rng.randrange(v)
        chosen = {x, *(p for p in parents[x] if rng.random() < grip)}
        if rng.random() < v_structure_share:
            chosen.add(rng.randrange(v))
        parents.append(sorted(chosen))
    sets = [set(ps) for ps in parents]
    arcs, edges = [], []
    for v in range(n):
        for u in parents[v]:
            shielded = all(w == u or w in sets[u] or u in sets[w] for w in parents[v])
            (edges if shielded and rng.random() >= arc_share else arcs).append((u, v))
    for i in rng.sample(range(len(arcs)), min(flips, len(arcs))):
        arcs[i] = arcs[i][::-1]
    return pb.PDAG.from_edges(arcs, edges, rng.sample(range(n), n))


@pytest.fixture(scope="session")
def oracle():
    return SimpleNamespace(extensions=all_extensions, parse=parse, planted=planted)


@pytest.fixture(scope="session")
def tiny_graphs():
    """Every partially directed graph on up to four vertices."""
    graphs = []
    for n in range(5):
        pairs = list(permutations(range(n), 2))
        for present in product((False, True), repeat=len(pairs)):
            arcs = [pair for pair, keep in zip(pairs, present, strict=True) if keep]
            graphs.append(pb.PDAG.from_edges(arcs, vertices=range(n)))
    assert len(graphs) == 4166
    return graphs


@pytest.fixture(scope="session")
def small_graphs():
    """Seeded graphs on five to eight vertices, with their closures and CPDAGs."""
    rng, graphs = random.Random(0), []
    for _ in range(250):
        graph = planted(
            rng,
            rng.randint(5, 8),
            grip=rng.choice((0.5, 0.7)),
            arc_share=rng.choice((0, 0.15, 0.4)),
            flips=rng.choice((0, 0, 1)),
        )
        graphs.append(graph)
        if all_extensions(graph):
            graphs += [pb.meek_closure(graph), pb.cpdag(pb.extend(graph))]
    return graphs

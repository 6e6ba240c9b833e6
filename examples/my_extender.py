"""Dor and Tarsi's algorithm in plain Python, as a pattern for benchmarking your own.

pdagbench bench --suite regress --algorithm examples/my_extender.py:extend --algorithm dt
"""

import pdagbench as pb


def extend(graph: pb.PDAG, backwards: bool = False) -> pb.PDAG:
    """Return a consistent extension, or raise NotExtendableError.

    `backwards` looks for each potential sink from the last vertex to the first.
    """
    both_ways = graph.to_networkx()  # an undirected edge is two opposite arcs
    skeleton = both_ways.to_undirected(as_view=True)
    arcs = []
    while both_ways:
        for v in reversed(list(both_ways)) if backwards else both_ways:
            neighbours = set(both_ways.predecessors(v))
            # A potential sink: no arc leaves it, and each sibling is adjacent to its neighbours.
            if all(u in neighbours and neighbours - {u} <= set(skeleton[u]) for u in both_ways[v]):
                break
        else:
            raise pb.NotExtendableError(graph)
        arcs += [(u, v) for u in neighbours]
        both_ways.remove_node(v)
    return pb.PDAG.from_edges(arcs=arcs, vertices=graph.vertices)

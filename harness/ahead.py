"""Compiles every kernel ahead of its first use, by using all of the library once."""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from pdagbench.algorithms.classes import graph_classes
from pdagbench.algorithms.compiled import Compile, set_compile
from pdagbench.algorithms.count.calls import arc_shares, count, parent_sets, sample
from pdagbench.algorithms.dispatch import extend, extensions, meek_closure
from pdagbench.algorithms.equivalence import cpdag
from pdagbench.algorithms.errors import NegativeAnswerError
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.knowledge.calls import with_knowledge
from pdagbench.algorithms.registry import CLOSURES, ENUMERATORS, EXTENDERS
from pdagbench.algorithms.repair.calls import repair
from pdagbench.algorithms.verify.checker import check, check_stuck
from pdagbench.algorithms.verify.refusal import NotExtendableError
from pdagbench.datasets import formats
from pdagbench.generators import causal, chordal, dags, families, orientations


def compile_ahead() -> None:
    """Fill the cache for this kind of processor."""
    set_compile(Compile.ALWAYS)
    try:
        for graph in _graphs():
            _solve(graph)
            _ask(graph)
            _store(graph)
    finally:
        set_compile(None)


def _graphs() -> Iterator[PDAG]:
    """Between them, they take every route of `auto`, and have every kind of "no"."""
    sparse = causal.as_pdag(causal.causal_dag(200, 3, 0.3, seed=1), 0.2, seed=1)
    dense = chordal.subtree_graph(100, 3, seed=1)
    half_directed = orientations.keep_arcs(extend(dense), 0.2, seed=1)
    yield from (sparse, causal.near_miss(sparse), dense, half_directed, families.path(200))
    clique = families.complete(24).edges
    yield PDAG.from_edges(arcs=clique[:1], edges=clique[1:])
    yield PDAG.from_edges(edges=[*clique, (1, 25), (25, 26), (26, 2)], arcs=[(25, 27)])
    yield dags.rejection_dag(20, 40, seed=1)
    yield PDAG.from_edges(arcs=[("a", "b"), ("b", "c"), ("c", "a")], edges=[("c", "d")])
    yield PDAG.from_arrays(6, edges=[(u, v) for u in range(3) for v in range(3, 6)])
    yield PDAG.from_edges(edges=[(1, 2), (2, 3), (3, 4), (4, 1)])


def _solve(graph: PDAG) -> None:
    classes = graph_classes(graph) | {"any"}
    for solver in (*EXTENDERS.values(), *CLOSURES.values()):
        if solver.accepts in classes and (stuck := solver.run(graph).stuck) is not None:
            check_stuck(graph, stuck)
    for name, enumerator in ENUMERATORS.items():
        if enumerator.accepts in classes:
            next(extensions(graph, name), None)


def _ask(graph: PDAG) -> None:
    repair(graph, seconds=0)
    try:
        dag = extend(graph)
    except NotExtendableError as refusal:
        str(refusal)
        return
    check(graph, dag)
    cpdag(meek_closure(graph))
    cpdag(dag, targets=[dag.vertices[0]])
    count(graph), arc_shares(graph), sample(graph, 2, seed=1)
    list(islice(parent_sets(graph, graph.vertices[0]), 3))
    with suppress(NegativeAnswerError):
        with_knowledge(graph, required=dag.arcs[:1])


def _store(graph: PDAG) -> None:
    PDAG.from_matrix(graph.to_matrix("ges"), "ges")
    named = PDAG.from_arrays(map(str, graph.vertices), graph.arc_array(), graph.edge_array())
    numbered = PDAG.from_arrays(
        range(1, graph.n_vertices + 1), graph.arc_array(), graph.edge_array()
    )
    with tempfile.TemporaryDirectory() as folder:
        for stored, format in (
            (named, "csv"),
            (numbered, "csv"),
            (numbered, "thesis"),
            (numbered, "tetrad"),
            (numbered, "ges"),
        ):
            formats.write(stored, Path(folder, "graph"), format)
            formats.read(Path(folder, "graph"), format)

import csv
import gzip
import io
import json
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import pdagbench as pb
from pdagbench.algorithms.graph.matrices import CONVENTIONS
from pdagbench.datasets import formats
from pdagbench.datasets.formats import labels, matrix, table

ABCD = pb.PDAG.from_edges([("a", "b")], [("b", "c")], "abcd")
NUMBERED = labels.renumbered(ABCD, 1)
FROM_ZERO = labels.renumbered(ABCD, 0)
NAMED_FILES = [
    ("csv", "g.csv"), ("tsv", "g.tsv.gz"), ("headerless", "g.csv"), ("tetrad", "g.txt"),
    ("graphml", "g.graphml"), ("json", "g.json.xz"), ("ges", "g.csv"), ("pcalg", "g.txt"),
    ("causal-learn", "g.tsv"), ("dot", "g.dot"), ("dagitty", "g.txt"), ("gml", "g.gml"),
]  # fmt: skip
FILES = [*NAMED_FILES, ("thesis", "g.txt"), ("thesis-undirected", "g.txt"), ("ges", "g.npy")]
SELF_DESCRIBING = ("thesis", "csv", "tsv", "tetrad", "graphml", "json", "dot", "dagitty", "gml")
AWKWARD = [
    "NA", "null", "007", "1", "0", "2.0", "-1", "true", "from", "to", "source", "a b", " a", "a ",
    "", "#", "# x", "a,b", "a;b", "a|b", "a\tb", "a\nb", "a\rb", 'a"b', '"', "=1+1", "'=1+1", "'",
    "-->", "o-o", "a --> b", "1.", "Größe", "变量", "<&>", "x:", "Graph Edges:", "\ufeffa", "\0",
    "(a)", "a\\", "a\\nb", "&amp;", "%a", "// a", "node", "graph", "x-x", "→", "n0", "\x85",
    "\ud800", "a" * 40, 0, 1, 2, -5, 10**30, 1.5, True, None, (1, ("a", 2)), frozenset("a"), b"a",
]  # fmt: skip

THESIS = "4 3\n\n1 2\n2 3\n3 2\n"
ARCS = "from,to\na,b\nb,c\nc,b\nd,\n"
MATRIX = ",a,b,c,d\na,0,1,0,0\nb,0,0,1,0\nc,0,1,0,0\nd,0,0,0,0\n"
BARE = "0 1 0 0\n0 0 1 0\n0 1 0 0\n0 0 0 0\n"
TETRAD = "Graph Nodes:\na;b;c;d\n\nGraph Edges:\n1. a --> b\n2. b --- c\n"


@pytest.fixture
def read(tmp_path):
    def read(content, name="g.txt", format=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return pb.read(tmp_path / name, format)

    return read


def random_graph(rng, names):
    pairs = [rng.sample(names, 2) for _ in range(rng.randrange(2 * len(names)) * (len(names) > 1))]
    return pb.PDAG.from_edges(pairs, vertices=names)


def round_trip(graph, path, format):
    pb.write(graph, path, format)
    return pb.read(path, None if format in SELF_DESCRIBING else format)


@pytest.mark.parametrize(("format", "name"), NAMED_FILES)
@pytest.mark.parametrize(
    "names", [["NA", "null", "007", "blood pressure", "Größe", "=1+1"], [3, -1, 70, 0], [2, 0, 1]]
)
def test_usual_names_survive(tmp_path, format, name, names):
    graph = pb.PDAG.from_edges([names[:2]], [names[1:3]], names)
    assert round_trip(graph, tmp_path / name, format) == graph


@pytest.mark.parametrize(("format", "name"), FILES)
def test_any_graph_comes_back_or_is_refused(tmp_path, format, name):
    rng, path, kept = random.Random(0), tmp_path / name, 0
    pools = [AWKWARD, [n for n in AWKWARD if isinstance(n, str)], ["1", "2.0", "0", "-1"]]
    for _ in range(100):
        n = rng.randint(1, 4)
        pool = rng.choice([*pools, range(n), range(1, n + 1)])
        graph = random_graph(rng, list(dict.fromkeys(rng.sample(pool, n))))
        path.write_bytes(b"old")
        try:
            pb.write(graph, path, format)
        except pb.GraphError:
            assert path.read_bytes() == b"old"
            continue
        back = pb.read(path, None if format in SELF_DESCRIBING else format)
        assert back == graph, path.read_bytes()
        assert set(map(repr, back.vertices)) == set(map(repr, graph.vertices))
        kept += 1
    assert kept >= 5


@pytest.mark.parametrize(("format", "name"), FILES)
def test_the_empty_graph(tmp_path, format, name):
    empty = pb.PDAG.from_edges()
    if format in CONVENTIONS and name != "g.npy":
        with pytest.raises(pb.GraphError, match="cannot hold the empty graph"):
            pb.write(empty, tmp_path / name, format)
    else:
        assert round_trip(empty, tmp_path / name, format) == empty


@pytest.mark.parametrize("format", ["thesis", "csv", "tetrad", "ges"])
@pytest.mark.parametrize("prefix", [None, "v", "a_name_longer_than_a_key_"])
def test_a_larger_graph(tmp_path, format, prefix):
    numbered = prefix is None or format == "thesis"
    names = [v if numbered else f"{prefix}{v}" for v in range(1, 1200)]
    graph = random_graph(random.Random(1), names)
    assert round_trip(graph, tmp_path / "g.txt", format) == graph


def test_the_exact_text():
    assert formats.dumps(NUMBERED, "thesis") == THESIS
    assert formats.dumps(ABCD, "csv") == ARCS
    assert formats.dumps(ABCD, "tetrad") == TETRAD
    assert formats.dumps(FROM_ZERO, "ges") == BARE
    assert formats.dumps(pb.PDAG.from_edges([("=a", "@b")]), "csv") == "from,to\n'=a,'@b\n"


def test_compressed_files_hold_no_time_or_name(tmp_path):
    pb.write(NUMBERED, tmp_path / "g.txt.gz")
    data = (tmp_path / "g.txt.gz").read_bytes()
    assert (data[3:8], gzip.decompress(data)) == (bytes(5), THESIS.encode())


def test_an_undirected_file_lists_each_edge_once(read):
    graph = read("3 2\n\n2 1\n2 3", format="thesis-undirected")
    assert graph == pb.PDAG.from_edges(edges=[(1, 2), (2, 3)])
    assert formats.dumps(graph, "thesis-undirected") == "3 2\n\n1 2\n2 3\n"


SAVED = {
    "clean": lambda s: s,
    "bom and crlf": lambda s: "\ufeff" + s.replace("\n", "\r\n"),
    "cr": lambda s: s.replace("\n", "\r"),
    "no final newline": lambda s: s[:-1],
    "empty rows": lambda s: "\n" + s.replace("\n", "\n \n"),
    "title": lambda s: "Arcs from the PC run to be checked, 2021\n\n" + s,
    "semicolons": lambda s: "sep=;\n" + s.replace(",", ";"),
    "tabs": lambda s: s.replace(",", "\t").replace("1 ", "1\t"),
    "spaces": lambda s: s.replace(",", " , ").replace("\n", " \n"),
    "header case": lambda s: s.split("\n", 1)[0].upper() + "\n" + s.split("\n", 1)[1],
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("content", "format", "graph"),
    [
        (THESIS, None, NUMBERED),
        (ARCS, None, ABCD),
        (TETRAD, None, ABCD),
        (MATRIX, "ges", ABCD),
        (BARE, "ges", FROM_ZERO),
    ],
)
def test_a_file_as_people_save_it(read, saved, content, format, graph):
    assert read(SAVED[saved](content), format=format) == graph


@pytest.mark.parametrize(
    ("content", "format", "graph"),
    [
        ('"","from","to"\n"1","a","b"\n"2","b","c"\n"3","c","b"\n"4","d",""\n', None, ABCD),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n"3" "c" "b"\n"4" "d" "b"\n', None,
         pb.PDAG.from_edges([*ABCD.arcs, ("d", "b")], ABCD.edges)),
        ("Run 1,,\n,,\nTarget,Source,weight\nb,a,0.5\nb,a,1\nc,b,2\nb,c,2\n,d,\n", None, ABCD),
        ("Source,Target,Type\na,b,Directed\nb,c,Undirected\nd,,\n", None, ABCD),
        ("node1,edge,node2\nb,<--,a\nb,---,c\nd,,\n", None, ABCD),
        ("from,to,directed\na,b,TRUE\nb,c,FALSE\n# a remark\nd,,\n", None, ABCD),
        ("from,to\n1,2.0\n2,3.0\n3,2.0\n4,\n", None, NUMBERED),
        ("from,to\n1,2\n2,3\n3,2\n4,\n", None, NUMBERED),
        ("from,to\n07,7\n", None, pb.PDAG.from_edges([("07", "7")])),
        ("a b\nb c\nc b\n", "headerless", ABCD.subgraph("abc")),
        ("Graph Nodes:\na,b,c,d\n\nGraph Edges:\n1. b <-- a dd nl\n"
         "2. b --- c [b --- c]:0.9;[no edge]:0.1\n\nGraph Attributes:\nBIC: -1\n", None, ABCD),
        (TETRAD + "\nUnderline triples:\n<a, b, c>\n", None, ABCD),
        ("a,b,c,d\n" + BARE.replace(" ", ","), "ges", ABCD),
        ("0,1,2,3\n" + BARE.replace(" ", ","), "ges", FROM_ZERO),
        ("a b c d\na 0 1 0 0\nb 0 0 1 0\nc 0 1 0 0\nd 0 0 0 0\n", "ges", ABCD),
        (",a,b,c,d\nd,0,0,0,0\nc,0,1,0,0\nb,0,0,1,0\na,0,1,0,0\n", "ges", ABCD),
        (",a,b,c,d\n1,0,1,0,0\n2,0,0,1,0\n3,0,1,0,0\n4,0,0,0,0\n", "ges", ABCD),
        (",1,2,3,4\n1,0,1,0,0\n2,0,0,1,0\n3,0,1,0,0\n4,0,0,0,0\n", "ges", NUMBERED),
        (MATRIX.replace("0", "FALSE").replace("1", "TRUE"), "ges", ABCD),
        (MATRIX.replace(",", ";").replace("0", "0,0"), "ges", ABCD),
        (BARE.replace("0", "0.00e+00").replace("1", "1.00e+00"), "ges", FROM_ZERO),
        ("0 0 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n", "pcalg", FROM_ZERO),
        ("0 -1 0 0\n1 0 -1 0\n0 -1 0 0\n0 0 0 0\n", None, FROM_ZERO),
        (",cause,effect\ncause,0,-1\neffect,1,0\n", None,
         pb.PDAG.from_edges([("cause", "effect")])),
        ("0 -1\n1 0\n", None, pb.PDAG.from_edges([(0, 1)])),
    ],
)  # fmt: skip
def test_what_other_tools_write(read, content, format, graph):
    assert read(content, format=format) == graph


def test_networkx_reads_and_writes_the_same_files(tmp_path, read):
    pb.write(ABCD, tmp_path / "g.graphml")
    assert pb.PDAG.from_networkx(nx.read_graphml(tmp_path / "g.graphml")) == ABCD
    ours = nx.node_link_graph(json.loads(formats.dumps(ABCD, "json")))
    assert pb.PDAG.from_networkx(ours) == ABCD
    for theirs in ABCD.to_networkx(), nx.path_graph(3):
        graph = pb.PDAG.from_networkx(theirs)
        assert read("\n".join(nx.generate_graphml(theirs))) == graph
        for key in "edges", "links":
            assert read(json.dumps(nx.node_link_data(theirs, edges=key))) == graph


def test_a_mark_in_an_attribute_is_not_ignored(read):
    theirs = nx.DiGraph([("a", "b"), ("b", "c", {"type": "undirected"})])
    assert read(json.dumps(nx.node_link_data(theirs))) == ABCD.subgraph("abc")
    assert read("\n".join(nx.generate_graphml(theirs))) == ABCD.subgraph("abc")


def test_the_table_agrees_with_the_csv_module():
    rng = random.Random(2)
    rows = [
        ["x" + "".join(rng.choices('a,"\n é', k=rng.randrange(20))) + "x" for _ in range(3)]
        for _ in range(2000)
    ]
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(rows)
    found = table.split(file.getvalue().encode(), ",")
    assert [found.row(r) for r in range(len(found.lines))] == rows
    assert len(set(found.texts)) == len(found.texts)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name", "format", "message"),
    [
        ("3 2\n\n1 2\n3 3\n", "g.txt", None, ":4: '3 3' is a self-loop"),
        ("3 2\n\n1 4\n2 3\n", "g.txt", None, ":3: .* out of the range 1..3"),
        ("3 1\n\n0 1\n", "g.txt", None, ":3: .* out of the range"),
        (f"3 1\n\n1 {2**64 + 2}\n", "g.txt", None, ":3: .* out of the range"),
        ("3 1\n\n-1 2\n", "g.txt", None, ":3: expected two vertices"),
        ("3 2\n\n1 2\n2", "g.txt", None, ":4: expected two vertices"),
        ("3 1\n\n1 2 3\n", "g.txt", None, ":3: expected two vertices"),
        ("3 200000000\n\n1 2\n", "g.txt", None, ":3: .*truncated"),
        ("3 1\n\n1 2\n2 3\n", "g.txt", None, ":4: .*there are more"),
        ("99999999999 0\n", "g.txt", None, ":1: .*the limits"),
        ("3 99999999999\n", "g.txt", None, ":1: .*the limits"),
        ("", "g.txt", None, ":1: the file is empty"),
        (ARCS.encode("utf-16"), "g.csv", None, ":1: .*save the file as UTF-8"),
        ("from,to\nä,b\n".encode("latin-1"), "g.csv", None, ":2: .*UTF-8"),
        (gzip.compress(THESIS.encode())[:-9], "g.txt.gz", None, ": .*truncated or damaged"),
        ("plain text", "g.txt.xz", None, ": .*truncated or damaged"),
        ("a,b\nb,c\n", "g.csv", None, ":1: .*headerless"),
        ("1,2\n2,3\n4,5\n3,0\n", "g.csv", None, ":4: .*read as a matrix.*headerless"),
        ("from,to\n1,2\n3,3\n", "g.csv", None, ":3: self-loop at vertex 3"),
        ('from,to\n"a\nb",c\nd', "g.csv", None, ":4: expected 2 cells, got 1"),
        ('"","from","to"\n"1","a","b"\n"2"', "g.csv", None, ":3: expected 3 cells"),
        ("from,to\na,b,c\n", "g.csv", None, ":2: expected 2 cells, got 3"),
        ('from,to\na,"b\n', "g.csv", None, ":2: .*never closed"),
        ('from,to\n"a"x,b\n', "g.csv", None, ":2: .*after a closing"),
        ("from,to\n,b\n", "g.csv", None, ":2: the row has no tail"),
        (ARCS + ARCS, "g.csv", None, ":6: the header is repeated"),
        ("from,to,type\na,b,-->\nb,c,<->\n", "g.csv", None, ":3: 1 conflict edge"),
        (TETRAD + "3. c o-> d\n", "g.txt", None, ":7: the mark 'o->'"),
        (TETRAD + "3. c o-o d\n", "g.txt", None, ":7: the mark 'o-o'"),
        (TETRAD + "3. c --> e\n", "g.txt", None, ":7: 'e' is not among"),
        (TETRAD + "3. c --> c\n", "g.txt", None, ":7: self-loop"),
        (TETRAD + "3.", "g.txt", None, ":7: expected an edge"),
        (TETRAD + TETRAD, "g.txt", None, ":7: a second graph"),
        (TETRAD[:20], "g.txt", None, ":2: .*truncated"),
        (MATRIX, "g.csv", None, ": a 0/1 matrix .*ges.*pcalg.*causal-learn"),
        (BARE, "g.txt", None, ": a 0/1 matrix"),
        (npy(np.eye(2, k=1)), "g.npy", None, ": a 0/1 matrix"),
        (npy(np.eye(2, k=1))[:-3], "g.npy", "ges", ": not a .npy file"),
        (npy(np.array([None])), "g.npy", "ges", ": not a .npy file"),
        (BARE[:-8], "g.txt", "ges", ":3: a matrix must be square"),
        (MATRIX[:-10], "g.csv", "ges", ":4: a matrix must be square"),
        (BARE[:-3], "g.txt", "ges", ":4: expected 4 cells"),
        ("0 0.5\n0 0\n", "g.txt", "ges", ":1: the entry '0.5' in column 2"),
        ("0 1\n0 1\n", "g.txt", "ges", ":2: self-loop"),
        ("0 1\n1 0\n", "g.txt", "causal-learn", ": .*<->"),
        (MATRIX.replace("\nc", "\nx"), "g.csv", "ges", ":4: the row label 'x'"),
        ('{"directed": true,\n', "g.json", None, ":2: not valid JSON"),
        ('{"nodes": [], "edges": []}', "g.json", None, ": the key 'directed' is missing"),
        ("[" * 100_000, "g.json", None, ": expected node-link JSON"),
        ("<graphml>\n<graph>", "g.graphml", None, ":2: not valid XML"),
        ("<other/>", "g.graphml", None, ": expected one graph"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_input_is_refused_in_one_line(read, content, name, format, message):
    with pytest.raises(pb.GraphError, match=name + message) as caught:
        read(content, name, format)
    assert "\n" not in str(caught.value)


def test_damaged_files_raise_nothing_but_graph_errors(read):
    rng, refused = random.Random(3), 0
    samples = [THESIS, ARCS, MATRIX, BARE, TETRAD, formats.dumps(NUMBERED, "csv")]
    samples += [
        formats.dumps(ABCD, format) for format in ("json", "graphml", "dot", "dagitty", "gml")
    ]
    for _ in range(800):
        content = list(rng.choice(samples))
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.choice([0, 1, 1, 9])] = rng.choice(["", *'\n\t ,;"019-#a:[]{}>='])
        try:
            read("".join(content), format=rng.choice([None, None, "ges", *formats.FORMATS]))
        except pb.GraphError:
            refused += 1
    assert 300 < refused < 800


def test_size_limits(read, tmp_path, monkeypatch):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(formats.MAX_BYTES + 1)
    with pytest.raises(pb.GraphError, match="larger than the limit"):
        pb.read(tmp_path / "huge.txt")
    (tmp_path / "huge.txt").unlink()
    with pytest.raises(pb.GraphError, match="limited to 20,000 vertices"):
        formats.dumps(pb.PDAG.from_arrays(matrix.MAX_VERTICES + 1), "ges")
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    with pytest.raises(pb.GraphError, match="larger than the limit"):
        read(gzip.compress(bytes(1001)), "g.txt.gz")


def test_the_suffix_chooses_the_format(tmp_path):
    assert formats.output_format(NUMBERED, Path("g.txt.xz"), None).name == "thesis"
    assert formats.output_format(ABCD, Path("g.TXT"), None).name == "tetrad"
    assert list(map(formats.is_graph_file, ["a.txt-p=0.5.txt.xz", "a.md"])) == [True, False]
    for name, format in ("g.doc", None), ("g.npy", None), ("g.npy", "csv"), ("g.csv", "doc"):
        with pytest.raises(pb.GraphError, match="pcalg"):
            pb.write(FROM_ZERO, tmp_path / name, format)


@pytest.mark.parametrize("early", ["", "causal"])
def test_a_mark_far_down_an_arc_list_is_not_overlooked(early, tmp_path):
    rows = "".join(f"v{i},w{i},{early}\n" for i in range(2000))
    (tmp_path / "late.csv").write_text(f"from,to,type\n{rows}x,y,undirected\n")
    with pytest.raises(pb.GraphError, match="is not a PDAG edge"):
        pb.read(tmp_path / "late.csv")


def test_arrows_as_single_characters_are_marks(tmp_path):
    path = tmp_path / "arrows.csv"
    path.write_text("from,to,weight,edge\na,b,0.5,→\nb,c,2,←\n", encoding="utf-8")
    assert pb.read(path).arcs == [("a", "b"), ("c", "b")]
    path.write_text("from,to,edge\na,b,↔\n", encoding="utf-8")
    with pytest.raises(pb.GraphError, match="1 conflict edge"):
        pb.read(path)

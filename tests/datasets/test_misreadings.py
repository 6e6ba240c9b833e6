"""Whatever may say how an edge points is understood or refused by name, in every format."""

import gzip
import json
import tracemalloc
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest

import pdagbench as pb
from pdagbench.datasets import formats

# p → q – r, with and without the isolated vertex s.
PQR = pb.PDAG.from_edges([("p", "q")], [("q", "r")])
PQRS = pb.PDAG.from_edges([("p", "q")], [("q", "r")], "pqrs")
ARCS = pb.PDAG.from_edges([("p", "q"), ("q", "r")])
TETRAD = "Graph Nodes:\np;q;r\n\nGraph Edges:\n1. p --> q\n2. q --- r\n"
NODES = '<node id="p"/><node id="q"/><node id="r"/>'
GML_NODES = 'node [ id 7 label "p" ] node [ id 8 label "q" ] node [ id 9 label "r" ]'


@pytest.fixture
def read(tmp_path):
    def read(content, format=None, name="g.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return pb.read(tmp_path / name, format, **options)

    return read


def graphml(body, keys="", default="directed"):
    return (
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="urn:y">'
        f'{keys}<graph edgedefault="{default}">{body}</graph></graphml>'
    )


def edge(u, v, inside="", more=""):
    return f'<edge source="{u}" target="{v}" {more}>{inside}</edge>'


def yed(source, target):
    arrows = f'<y:Arrows source="{source}" target="{target}"/>'
    return f'<data key="g"><y:BezierEdge>{arrows}</y:BezierEdge></data>'


def node_link(first, second, **more):
    links = [{"source": "p", "target": "q", **first}, {"source": "q", "target": "r", **second}]
    nodes = [{"id": name} for name in "pqr"]
    return json.dumps({"directed": True, "nodes": nodes, "edges": links, **more})


def tetrad_json(*ends):
    links = [
        {"node1": {"name": u}, "node2": {"name": v}, "endpoint1": at_u, "endpoint2": at_v}
        for u, at_u, at_v, v in ends
    ]
    return {"nodes": [{"name": name} for name in "pqr"], "edgesSet": links}


TAIL, ARROW, CIRCLE = ({"ordinal": k} for k in range(3))
UNDERSTOOD = [
    ("node1,Endpoint 1,node2,Endpoint 2\nq,ARROW,p,TAIL\nq,TAIL,r,TAIL\n", PQR),
    ("source,target,source_mark,targetMark\np,q,-,>\nq,r,-,-\n", PQR),
    ("from,to,arrowhead\np,q,normal\nq,r,none\n", PQR),
    ("from,to,text\np,q,q <-- p\nq,r,q --- r\n", PQR),
    ("from,to,is_directed\np,q,1.0\nq,r,0.0\ns,,\n", PQRS),
    ("from,to,undirected\np,q,F\nq,r,T\n", PQR),
    ("from,to,directed,mark\nq,p,true,<--\nq,r,false,---\n", PQR),
    ("from,to,Edge Direction\nq,p,backward\nq,r,none\n", PQR),
    ("from,to,strength,direction\np,q,1,0.9\nq,r,1,0.5\nr,q,1,0.5\n", PQR),
    ("from,to,direction_score,note,remark\np,q,0.1,--,p -> q? see x -> y\nq,r,0.3,ok,\n", ARCS),
    ('"from","to"\n"p","q"\n"q","r"\n"r","q"\n"s",NA\n', PQRS),
    ("from,to\n1,2\n3,NA\n", pb.PDAG.from_edges([(1, 2)], vertices=[1, 2, 3])),
    ("from,to\nNA,p\nq,NA\n", pb.PDAG.from_edges([("NA", "p"), ("q", "NA")])),
    ("from;to\n;\n1;p;q\n;\n2;q;r\n", ARCS),
    ("from;to;directed\np;q;1,0\nq;r;0.0E+00\n", PQR),
    ("from to\n1 p q\n2 q r\n3 r q\n", PQR),
    ('"from"\t"to"\t"why"\n"4"\t"p"\t"q"\t\n"9"\t"q"\t"r"\t\n', ARCS),
    ("from,to\n1,2,\n2,3,\n", pb.PDAG.from_edges([(1, 2), (2, 3)])),
    ("from,to\n# first\np,q\n% second\nq,r\n", ARCS),
    ("log line\n" * 5000 + TETRAD, PQR),
    (TETRAD.replace("p;q", "(p);[q]"), PQR),
    (json.dumps(tetrad_json(("q", ARROW, TAIL, "p"), ("q", TAIL, TAIL, "r"))), PQR),
    (json.dumps({"graph": tetrad_json(("p", "TAIL", "ARROW", "q"), ("q", "TAIL", "TAIL", "r"))}),
     PQR),
    (node_link({}, {"data": {"directed": False}}), PQR),
    (node_link({"dir": "forward"}, {}, graph={"edge": {"dir": "none"}}), PQR),
    (graphml(NODES + edge("p", "q", more='directed="true"') + edge("r", "q"),
             default="undirected"), PQR),
    (graphml(NODES + edge("p", "q", '<data key="k">--&gt;</data>') + edge("q", "r"),
             '<key id="k" for="all" attr.name="m"><default>---</default></key>'), PQR),
    (graphml(NODES + edge("q", "p", yed("delta", "none"))
             + edge("q", "r", yed("none", "none"))), PQR),
    (graphml('<node id="p"/><node id="s"><graph edgedefault="undirected">'
             + '<node id="q"/><node id="r"/>' + edge("q", "r") + "</graph></node>"
             + edge("p", "q")), PQRS),
    (graphml('<node id="n0"><data key="k">p</data></node>'
             '<node id="n1"><data key="k">q</data></node>'
             + edge("n0", "n1"), '<key id="k" for="node" attr.name="name"/>'), PQR.subgraph("pq")),
    ("/* c */ strict Digraph G { p:n -> q // c\n edge [dir=none]\n q -> r; s }", PQRS),
    ("digraph { subgraph cluster { edge [dir=none]; q -> r } p -> q }", PQR),
    ('digraph { edge [arrowhead=vee]; q -> p [dir=back]; "q" -> "" + "r" [dir="none"] }', PQR),
    ("digraph { p -> q; q -> r [arrowhead=none label=<<b>x</b>>]; rank=same; node [a=b] }", PQR),
    ("graph { p -- q [dir=forward]; q -- r }", PQR),
    ("digraph { 0 [label=p]; 1 [label=q]; 0 -> 1 }", PQR.subgraph("pq")),
    ("digraph { 0 [label=p]; 1 [label=p]; 0 -> 1 }", pb.PDAG.from_edges([(0, 1)])),
    ("digraph { p, r -> q }", pb.PDAG.from_edges([("p", "q"), ("r", "q")])),
    ('pdag { bb="0,0,1,1" s [latent,pos="1,1"] r -- q <- p }', PQRS),
    ("dag{node->{p->edge}}", pb.PDAG.from_edges([("node", "p"), ("node", "edge"), ("p", "edge")])),
    (f'Creator "x"\ngraph [ directed 1 {GML_NODES} edge [ source 7 target 8 ] # c\n'
     'edge [ source 8 target 9 type "undirected" ] ]', PQR),
    (f'graph [ directed 1 {GML_NODES} edge [ source 7 target 8'
     ' graphics [ targetArrow "standard" ] ]'
     ' edge [ source 8 target 9 graphics [ type "line" ] ] ]', PQR),
    (f"graph [ {GML_NODES} edge [ source 8 target 9 ] ]",
     pb.PDAG.from_edges((), [("q", "r")], "pqr")),
]  # fmt: skip
REFUSED = [
    ("from,to,edge_type\np,q,1\n", ":2: the mark '1' under 'edge_type'"),
    ("from,to,orientation\np,q,unsure\n", "'unsure' under 'orientation'"),
    ("from,to,reversed\np,q,false\nq,r,true\n", ":3: .*'true' under 'reversed'"),
    ("from,to,x,y\np,q,TAIL,TAIL\n", "'TAIL' under 'x'"),
    ("from,to,mark1,mark2\np,q,circle,arrow\n", "'circle' under 'mark1'"),
    ("from,to,directed,mark\np,q,true,---\n", "'true' under 'directed' and has '---'"),
    ("from,to,weight\n" + "p,q,0.5\n" * 200 + "q,r,undirected\n", "under 'weight'"),
    ("from,to,text\np,q,p o-> q\n", "'p o-> q'"),
    ("from,to,text\n0,1,p --- q\n", "'p --- q'"),
    ("from,to,direction\np,q,1\nq,r,-1\n", "under 'direction'"),
    ("from,to,strength,direction\np,q,1,0.8\nq,p,1,0.2\nq,r,1,1\n", "boot.strength.*no graph yet"),
    ("parent,child,src,dst\np,q,r,s\n", "ambiguous"),
    ("from,to,from\np,q,r\n", "ambiguous: two columns"),
    ("node1,node2,cause\np,q,q\n", "ambiguous: 'cause'"),
    ("from,to\np,q\nr,NA\n", ":3: NA may be a name"),
    ("from,to\np,q\n#q,r\n", ":3: .*may be a comment"),
    ("from,to,\n1,p,q\n2,q,r\n", ":1: the first column seems to count"),
    ("from to\n1 2 0.5\n2 3 0.5\n", "expected 2 cells"),
    ("from,to\np -> q,\n", "has an edge's mark"),
    (TETRAD + "Also:\n3. p --> r\n", ":7: 'Also:' ends the edges"),
    (TETRAD + "# p --> r\n", ":7: "),
    (TETRAD + "3. p --> r --> q\n", ":7: expected one edge"),
    (json.dumps(tetrad_json(("p", CIRCLE, ARROW, "q"))), "'CIRCLE'"),
    (node_link({}, {}, undirected_edges=[["p", "r"]]), "'undirected_edges' seems to list edges"),
    (node_link({"mark": "-->"}, {}, directed=False), "declared undirected"),
    (graphml(NODES + edge("p", "q", yed("circle", "none"))), "'circle'"),
    (graphml(NODES + edge("p", "x")), "'x' is not among"),
    (graphml(NODES + '<edge source="p"/>'), "has no target"),
    (graphml(NODES + "<hyperedge/>"), "hyperedge"),
    (graphml(NODES + edge("p", "q"), default=""), "edgedefault"),
    ("digraph { p -> q [dir=both, arrowtail=odot] }", "'odot'"),
    ("digraph {\np -> q [style=invis] }", ":2: an invisible edge"),
    ("digraph { p-1 -> q }", "not valid DOT"),
    ("digraph { p -> q }\ndigraph { q -> r }", ":2: not valid DOT"),
    ("digraph {\np -> q", ":2: .*truncated"),
    ("pag {\np @-> q }", ":2: the mark '@->'"),
    ("dag {" + "{" * 5000 + "}" * 5001, "nested more than"),
    ("dag { {%s} -> {%s} }" % ((" ".join(map(str, range(3000))),) * 2), "the limit is"),
    (f"graph [ {GML_NODES} edge [ source 7 ] ]", "one source and one target"),
    (b"PK\x03\x04\0\0", "seems to be an Excel workbook"),
    (gzip.compress(b"from,to\n"), "seems to be compressed with gzip"),
    ('<?xml version="1.0"?>\n<gexf/>', "seems to be GEXF"),
    ("network unknown {\n}\nvariable p {\n}", "seems to be a Bayesian network"),
    ("[p][q|p]", "seems to be a model string"),
    ("p,q,r\n" + "0.5,1.5,2\n" * 9, "seems to be a table of data"),
    ("p,q,r\n" + "0,1,0\n" * 9, "seems to be a table of data"),
    ("p -> q\n", "seems to be edges"),
]  # fmt: skip


def short(value):
    return repr(value)[-40:] if isinstance(value, str | bytes) else ""


@pytest.mark.parametrize(("content", "graph"), UNDERSTOOD, ids=short)
def test_it_is_understood(read, content, graph):
    assert read(content) == graph


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=short)
def test_it_is_refused_by_name(read, content, cause):
    with pytest.raises(pb.GraphError, match=cause):
        read(content)


def test_rows_without_a_header(read):
    assert read("# Edges\n#From\tTo\np\tq\nq\tr\n", "headerless") == ARCS
    assert read("q <- p\n# more edges\nq -- r\n", "headerless") == PQR
    for content, cause in {
        "p -> q -> r\n": "one edge in a row",
        "p -> q;\n": "has an edge's mark",
        "1 p q\n2 q r\n": "count the rows",
        "# Undirected graph: roads\n1 2\n": "calls the graph undirected",
    }.items():
        with pytest.raises(pb.GraphError, match=cause):
            read(content, "headerless")


@pytest.mark.parametrize(
    ("content", "format"),
    [
        ("from,to,link\np,q,-->\nq,r,x-x\nr,q,x-x\nr,s,<->\n", None),
        (TETRAD.replace(";r", ";r;s").replace("---", "<->") + "3. r <-> s\n", None),
        ("dag { p -> q <-> r <-> s }", None),
        ("digraph { p -> q; edge [dir=both]; q -> r -> s }", None),
        ("p q r s\np 0 -1 0 0\nq 1 0 1 0\nr 0 1 0 1\ns 0 0 1 0\n", None),
        ("p q r s\np 0 0 0 0\nq 1 0 2 0\nr 0 2 0 2\ns 0 0 2 0\n", "pcalg"),
    ],
)
def test_conflicts_are_counted_and_refused_unless_told(read, content, format):
    with pytest.raises(pb.GraphError, match=r"2 conflict edges.*--conflicts undirected"):
        read(content, format)
    with pytest.warns(UserWarning, match="read 2 conflict edges as undirected"):
        graph = read(content, format, conflicts="undirected")
    assert graph == pb.PDAG.from_edges([("p", "q")], [("q", "r"), ("r", "s")])
    with pytest.warns(UserWarning, match="dropped 2 conflict edges"):
        graph = read(content, format, conflicts="drop")
    assert graph == pb.PDAG.from_edges([("p", "q")], vertices="pqrs")


def test_the_question_for_a_convention_gives_rs_expressions(read):
    with pytest.raises(pb.GraphError, match=r'ges .*fit@graph, "matrix".*pcalg .*fit, "amat"'):
        read("0 1\n0 0\n")


def test_deep_nesting_is_no_trouble(read):
    groups = "".join(f'<node id="{k}"><graph edgedefault="directed">' for k in range(5000))
    assert read(graphml(groups + edge(0, 1) + "</graph></node>" * 5000)).arcs == [(0, 1)]
    assert read("graph [ node [ id 1 " + "a [ " * 5000 + "] " * 5002).vertices == (1,)


@pytest.mark.parametrize("name", ["g.json.gz", "g.txt.gz"])
def test_a_formats_limit_holds_while_it_is_read(read, monkeypatch, name):
    monkeypatch.setitem(formats.FORMATS, "json", replace(formats.FORMATS["json"], max_bytes=1000))
    packed = gzip.compress(b'{"nodes": ' + b" " * 50_000_000, compresslevel=1)
    tracemalloc.start()
    with pytest.raises(pb.GraphError, match="limit of 1,000 bytes for json"):
        read(packed, name=name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 25_000_000


def test_other_libraries_read_what_is_written_and_names_stay_text(read):
    names = ['say "no"', "a & b", "<x>", "Größe", "p -> q", "node"]
    graph = pb.PDAG.from_edges([names[:2], names[3:5]], [names[1:3]], names)
    assert pb.PDAG.from_graph(nx.parse_gml(formats.dumps(graph, "gml"))) == graph
    assert pb.PDAG.from_graph(nx.parse_graphml(formats.dumps(graph, "graphml"))) == graph
    assert read("\n".join(nx.generate_gml(graph.to_networkx()))) == graph
    assert formats.dumps(PQR, "dagitty") == 'pdag {\n"p"\n"q"\n"r"\n"p" -> "q"\n"q" -- "r"\n}\n'
    assert formats.dumps(PQR, "dot").endswith('  "p" -> "q";\n  "q" -> "r" [dir=none];\n}\n')


@pytest.mark.parametrize(
    ("title", "arc", "line"),
    [("is_arc", 1, 0), ("compelled", "true", "false"), ("x", "directed", "undirected")],
)
def test_other_words_for_an_arc_are_understood(title, arc, line, read):
    assert read(f"from,to,{title}\np,q,{arc}\nq,r,{line}\n") == PQR


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("from,to,reversible\np,q,0\nq,r,1\n", "reversible"),
        ("from,to,both_ways\np,q,0\nq,r,1\n", "both_ways"),
        ("from,to,arrow.mode\np,q,2\nq,r,0\n", "arrow.mode"),
        ("from,to,x\np,q,dir\nq,r,undir\n", "under 'x'"),
        ("from,to,x\np,q,arc\nq,r,line\n", "under 'x'"),
        ("from,to,direction\np,q,1\nq,r,0.5\n", "'0.5' under 'direction'"),
        ("# Undirected graph\nfrom,to\np,q\nq,r\n", "calls the graph undirected"),
    ],
)
def test_hints_of_an_undirected_edge_are_refused(content, cause, read):
    with pytest.raises(pb.GraphError, match=cause):
        read(content)


def test_a_multigraphs_keys_and_a_frames_index_are_heeded(tmp_path):
    multigraph = nx.MultiDiGraph([("p", "q", "directed", {}), ("q", "r", "undirected", {})])
    nx.write_graphml(multigraph, tmp_path / "g.graphml")
    frame = pd.DataFrame({"from": ["p", "q"], "to": ["q", "r"], "type": ["-->", "---"]})
    assert pb.PDAG.from_graph(multigraph) == pb.read(tmp_path / "g.graphml") == PQR
    assert pb.PDAG.from_graph(frame.set_index("type")) == PQR

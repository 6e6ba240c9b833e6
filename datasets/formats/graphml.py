"""GraphML, through networkx, which is imported only when such a file is met."""

import io
from xml.etree.ElementTree import ParseError

import numpy as np

from pdagbench.algorithms.errors import GraphError
from pdagbench.algorithms.graph.layout import UNDIRECTED
from pdagbench.algorithms.graph.names import locate
from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.datasets.formats import edges, labels
from pdagbench.datasets.formats.text import LineError

_NOT_XML = r"[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def parse(data: bytes) -> PDAG:
    """Read a directed graph, with an undirected edge as two arcs, or an undirected one."""
    import networkx as nx
    from networkx.readwrite.graphml import GraphMLReader

    try:
        # `read_graphml` would silently drop every graph but the first.
        graphs = list(GraphMLReader(force_multigraph=True)(path=io.BytesIO(data)))
    except ParseError as error:
        raise LineError(error.position[0], f"not valid XML: {error.msg}") from None
    except (nx.NetworkXError, AttributeError, LookupError, ValueError) as error:
        raise GraphError(f"networkx cannot read this GraphML: {error}") from None
    if len(graphs) != 1:
        raise GraphError(f"expected one graph in the GraphML namespace, found {len(graphs)}")
    names, rows = tuple(graphs[0]), list(graphs[0].edges(data=True))
    pairs = locate(names, [end for row in rows for end in row[:2]]).reshape(-1, 2)
    directed = graphs[0].is_directed()
    kinds = np.array([edges.kind_in(row[2]) if directed else UNDIRECTED for row in rows])
    return edges.assemble(labels.from_texts(names), pairs, kinds)


def render(graph: PDAG) -> bytes:
    import networkx as nx

    file, names = io.BytesIO(), labels.to_texts(graph, "GraphML", _NOT_XML)
    nx.write_graphml_xml(labels.renamed(graph, names).to_networkx(), file)
    return file.getvalue()

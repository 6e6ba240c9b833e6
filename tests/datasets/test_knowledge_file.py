import pytest

import pdagbench as pb
from pdagbench.algorithms.errors import InputError
from pdagbench.datasets.knowledge import read_knowledge

GRAPH = pb.PDAG.from_edges(
    edges=[("x1", "x2"), ("x2", "y"), ("x1", "y"), ("y", "z, [w]"), ("x1", "z, [w]")]
)


@pytest.fixture
def read(tmp_path):
    def statements(text):
        (tmp_path / "k.txt").write_bytes(text.encode())
        required, forbidden, tiers = read_knowledge(tmp_path / "k.txt", GRAPH)
        return set(required), set(forbidden), [list(tier) for tier in tiers]

    return statements


@pytest.mark.parametrize(
    "text",
    [
        '/knowledge\naddtemporal\n\n1 x1 x2\n2 y\nforbiddirect\ny "z, [w]"\nrequiredirect\nx1 x2',
        "\ufeff// mine\r\nAddTemporal\r\n10\ty \r\n2 x*\r\nrequiredirect\r\n x1\tx2\r\n"
        "forbiddirect\r\ny *[w]\r\n",
        '/knowledge comma\naddtemporal\n0 x1, x2\n1 y\nforbiddengroup\ny\n"z, [w]"\n'
        "requiredgroup\nx1\nx1, x2\n",
    ],
)
def test_one_meaning_in_many_spellings(read, text):
    assert read(text) == ({("x1", "x2")}, {("y", "z, [w]")}, [["x1", "x2"], ["y"]])


def test_flags_and_wildcards_forbid_only_what_the_graph_has(read):
    assert read("addtemporal\n1* x1 x2")[1] == {("x1", "x2"), ("x2", "x1")}
    assert read("addtemporal\n1- x*\n2 y\n3 z*")[1] == {("x1", "z, [w]")}
    assert read("forbiddirect\n* x2")[1] == {("x1", "x2"), ("y", "x2")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the file is empty"),
        ("x1 x2", ":1: expected one of addtemporal"),
        ("addtemporal\nx1 x2", ":2: a tier starts with its number"),
        ("addtemporal\n1 x*\n\n2 x2", ":4: 'x2' is in tier 1 already"),
        ("addtemporal\n1 X1", ":2: 'X1' is not a vertex"),
        ("forbiddirect\nq* y", r":2: 'q\*' matches no vertex"),
        ("requiredirect\nx1 x2 y", ":2: expected two names"),
        ("forbiddengroup\nx1\nrequiredirect", ":3: a group needs"),
        ("/knowledge\ntierstructure Time", ":2: tierstructure is not supported"),
    ],
)
def test_what_cannot_be_used_is_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)

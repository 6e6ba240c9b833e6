"""What can be measured, as text."""

from pdagbench.datasets.suites import SUITES
from pdagbench.harness.entrants.registry import BUILT_IN, INSTALL_PEERS, installed_version, peers

_HEADINGS = {
    "extend": "Extenders, and the graphs that they accept:",
    "closure": "Closures (without `closure-` in `pdagbench meek`):",
    "enumerate": "Enumerators (without `enum-` in `pdagbench enumerate`):",
}


def catalogue() -> str:
    sections = {
        heading: [(a.name, a.accepts, a.summary) for a in BUILT_IN.values() if a.task == task]
        for task, heading in _HEADINGS.items()
    }
    sections[f"Peers, for `pdagbench bench` (to install: {INSTALL_PEERS}):"] = [
        (peer.name, installed_version(peer.package) or "missing", peer.summary)
        for peer in peers().values()
    ]
    sections["Suites:"] = [(name, "", suite.summary) for name, suite in SUITES.items()]
    return "\n\n".join(
        "\n".join([heading, *(f"  {name:14} {note:11} {text}" for name, note, text in lines)])
        for heading, lines in sections.items()
    )

"""What can be measured, as text."""

from pdagbench.datasets.suites import SUITES
from pdagbench.generators.networks import INSTALL_PEERS
from pdagbench.harness.registry import installed_version, peers
from pdagbench.harness.tasks import TASKS


def catalogue() -> str:
    sections = {
        task.heading: [(name, a.accepts, a.summary) for name, a in task.built_in.items()]
        for task in TASKS.values()
    }
    sections[f"Peers, for `pdagbench bench` (to install: {INSTALL_PEERS})"] = [
        (name, installed_version(peer.package) or "missing", peer.summary)
        for name, peer in peers().items()
    ]
    sections["Suites"] = [(name, "", suite.summary) for name, suite in SUITES.items()]
    width = max(len(name) for lines in sections.values() for name, _, _ in lines)
    return "\n\n".join(
        "\n".join([f"{heading}:", *(f"  {name:{width}} {a:11} {b}" for name, a, b in lines)])
        for heading, lines in sections.items()
    )

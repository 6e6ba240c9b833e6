"""Do several runs of the figures contradict each other on any finding of the thesis?

    python tests/speed/verdicts.py results/reference RUN...

Two verdicts contradict each other if no grade fits both: "reproduced" contradicts "partly", but
not "too close: reproduced or partly". Exits 1 then, or if a run has not measured a finding. It
also says how often the interval of a case holds what another run measured, which should be about
nine times in ten.
"""

import argparse
import sys
from itertools import combinations, permutations

from pdagbench.harness.runs.run import read_run
from pdagbench.plots.measurements import flatten
from pdagbench.plots.thesis.findings import FINDINGS
from pdagbench.plots.thesis.verdicts import NOT_MEASURED, Evidence


def judge(folder):
    run = read_run(folder)
    return Evidence.of(run, flatten(run)).judge_all()


def cases(judgements):
    return {
        (number, rule, case.graph, case.algorithm): case
        for number, judgement in judgements.items()
        for rule, outcome in enumerate(judgement.outcomes["time"])
        for case in (outcome.cases if outcome else ())
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("first", metavar="RUN")
    parser.add_argument("others", metavar="RUN", nargs="+")
    arguments = parser.parse_args()
    runs = [judge(folder) for folder in (arguments.first, *arguments.others)]
    faults = 0
    for number in FINDINGS:
        verdicts = [run[number].verdict("time") for run in runs]
        clash = any(set(a.possible).isdisjoint(b.possible) for a, b in combinations(verdicts, 2))
        absent = any(verdict.measured == NOT_MEASURED for verdict in verdicts)
        faults += clash or absent
        state = "NOT MEASURED" if absent else "CONTRADICTION" if clash else "consistent"
        print(f"{number:2} {state:13} {' | '.join(map(str, verdicts))}")
        print(f"{'':16} {' | '.join(dict.fromkeys(run[number].in_words() for run in runs))}")
    held = [
        one[key].likely.low <= other[key].measured.low <= one[key].likely.high
        for one, other in permutations(map(cases, runs), 2)
        for key in one.keys() & other.keys()
    ]
    print(f"An interval held another run's number in {sum(held):,} of {len(held):,} cases.")
    print(f"{faults} of {len(FINDINGS)} findings are contradicted or not measured.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())

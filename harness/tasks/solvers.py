"""The built-in extenders and closures, as entrants."""

import operator
from dataclasses import replace

from pdagbench.algorithms.graph.pdag import PDAG
from pdagbench.algorithms.solver import Outcome, Solver
from pdagbench.harness.entrants.algorithm import Algorithm, Refusal
from pdagbench.harness.kinds import TaskName


def from_solver(solver: Solver, task: TaskName) -> Algorithm:
    algorithm = Algorithm(
        solver.solve,
        finish=_result,
        steps=lambda outcome: outcome.steps,
        task=task,
        accepts=solver.accepts,
        summary=solver.summary,
    )
    return (
        replace(algorithm, run=operator.call, prepare=solver.bind) if solver.prepare else algorithm
    )


def _result(_: PDAG, outcome: Outcome) -> PDAG | Refusal:
    return Refusal(outcome.stuck) if outcome.graph is None else outcome.graph

"""Stored runs: their files, and what they were measured with."""

from pdagbench.harness.runs.run import read_run

__all__ = ["read_run"]

"""Proofs: that a DAG is an extension, and why a graph has none."""

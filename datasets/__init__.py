"""Suites of instances, manifests and graph file formats."""

"""The graph, and all that is computed from it."""

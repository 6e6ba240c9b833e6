"""The graph, its extenders, Meek closures and enumerators, and the checker."""

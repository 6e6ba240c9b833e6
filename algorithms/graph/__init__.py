"""The graph: its arrays, its names, its conversions, and the adjacency test."""

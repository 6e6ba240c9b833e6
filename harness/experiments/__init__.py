"""Experiments: graphs, algorithms and figures, declared in one TOML file."""

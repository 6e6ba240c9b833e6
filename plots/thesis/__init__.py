"""Figures 4.1 to 4.5 of the thesis, and its findings."""

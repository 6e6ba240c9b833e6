"""Figures, findings and the report, from a results table."""

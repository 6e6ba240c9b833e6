"""Seeded graph models and orientations."""

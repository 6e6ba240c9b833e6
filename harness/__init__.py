"""Timing, worker processes, stored runs, comparison and peer adapters."""

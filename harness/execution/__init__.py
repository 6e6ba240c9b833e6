"""The worker processes, their limits, and the timing of one cell."""

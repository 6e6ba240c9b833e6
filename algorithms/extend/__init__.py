"""The extenders, each of which finds one extension or that there is none."""

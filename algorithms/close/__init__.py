"""The arcs that all extensions share."""

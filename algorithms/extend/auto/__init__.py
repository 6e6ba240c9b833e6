"""Our own extender. `routes` chooses among the others."""

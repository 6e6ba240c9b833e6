"""The enumerators, each of which lists all extensions."""

"""The algorithms that a run can measure: built in, a peer's, or the user's."""

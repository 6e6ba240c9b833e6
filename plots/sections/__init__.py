"""The parts of the report that go beyond the thesis."""

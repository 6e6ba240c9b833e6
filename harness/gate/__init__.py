"""The regression gate: right answers, the baseline's step counts, and a base revision's speed."""

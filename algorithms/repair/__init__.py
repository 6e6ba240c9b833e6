"""The DAG that departs least from a graph without an extension."""

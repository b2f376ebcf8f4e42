"""The graph's state, and one module per node."""

"""The debugger: the algorithm, and one step of it with the real numbers."""

"""The network as a live graph."""

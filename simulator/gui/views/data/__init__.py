"""The data, with what the network makes of it."""

"""Growing and pruning a network while it trains."""

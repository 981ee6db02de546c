"""Growing and pruning: the race of candidates, the trigger, and error against size."""

"""Settings, a run and its timeline, lessons and the saved file."""

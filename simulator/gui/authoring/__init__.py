"""Making a lesson from scenes captured in the window."""

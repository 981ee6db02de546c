"""Views that are tables of numbers."""

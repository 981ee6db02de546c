"""The lessons to choose from, as pictures."""

"""Lessons: saved scenes with a guided text, and claims that are checked on real runs."""

"""Lessons: their format, where they are found, and the way back to one from a lab."""

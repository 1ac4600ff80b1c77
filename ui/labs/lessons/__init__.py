"""The page on which a student takes a lesson."""

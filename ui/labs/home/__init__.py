"""A picture of each lab, for the home page."""

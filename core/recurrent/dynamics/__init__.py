"""Single networks over time, and what the mean field says of their stability."""

"""The published figures and tables, recomputed."""

"""One package for each page: its settings, tasks and panels."""

"""The settings, jobs and figures of the page for a visitor’s own table."""

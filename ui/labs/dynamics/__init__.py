"""The settings, jobs and figures of the dynamics page."""

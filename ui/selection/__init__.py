"""The settings, jobs and figures of the model-selection pages."""

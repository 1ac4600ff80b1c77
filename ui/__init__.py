"""Widgets, figures and server plumbing shared by the pages."""

"""Figures of the model-selection lab."""

"""Backpropagation by hand: /exercise."""

"""A whole training run: /training."""

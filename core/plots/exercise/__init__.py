"""An exercise in backpropagation: the diagram to fill in, and sheets for a class."""

"""One step of backpropagation: its diagram, its formulas and its charts."""

"""The law of one neuron over many random networks."""

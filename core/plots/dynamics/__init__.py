"""The figures of one network over time, and of what the mean field says of its stability."""

"""The backpropagation lab: what its two pages share, and a package for each."""

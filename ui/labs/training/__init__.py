"""/training: a whole run, computed ahead and played in the browser."""

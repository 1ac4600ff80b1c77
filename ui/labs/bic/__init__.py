"""The page on choosing the number of hidden units."""

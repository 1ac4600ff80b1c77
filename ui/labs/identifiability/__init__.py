"""The page on why the consistency theorem needs its hypotheses."""

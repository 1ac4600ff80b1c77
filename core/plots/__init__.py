"""Results as figures and tables, for pages and notebooks alike."""

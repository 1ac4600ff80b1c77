"""The live widgets that all pages share."""

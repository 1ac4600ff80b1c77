"""Controls and figures of the recurrent lab."""

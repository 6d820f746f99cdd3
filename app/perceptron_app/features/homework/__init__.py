"""Setting homework for a whole class."""

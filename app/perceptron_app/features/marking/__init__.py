"""Marking homework: one table, or a whole class."""

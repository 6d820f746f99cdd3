"""Haykin's double moon."""

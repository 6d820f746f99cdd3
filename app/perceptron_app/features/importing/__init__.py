"""Turning a table into points."""

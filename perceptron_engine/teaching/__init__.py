"""Exercises, hints, random shapes and settings made by hand."""

"""Layouts that put panels together."""

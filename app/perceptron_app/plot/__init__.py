"""Figures and charts: described once, then painted on screen or into a file."""

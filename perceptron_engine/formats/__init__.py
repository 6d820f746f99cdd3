"""Saved documents and exports."""

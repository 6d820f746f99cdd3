"""Builds the downloads that need no Python. docs/downloads.md describes them."""

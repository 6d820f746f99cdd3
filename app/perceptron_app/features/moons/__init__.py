"""The Double moon page."""

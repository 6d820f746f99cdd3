"""The Double moon page's panels."""

"""Playing and writing lessons."""

"""The views in three dimensions, and weight space."""

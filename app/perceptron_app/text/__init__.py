"""A run put into words and arithmetic, for the screen and for exports."""

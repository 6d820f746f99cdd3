"""Two set-ups on the same points, side by side."""

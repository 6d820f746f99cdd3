"""Points, and exact arithmetic on many of them at once."""

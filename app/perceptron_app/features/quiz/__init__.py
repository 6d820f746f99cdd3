"""Practice as one web page, for a student with only a phone."""

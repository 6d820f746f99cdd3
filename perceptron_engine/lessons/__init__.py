"""Lessons as Markdown: reading them into scenes, and writing fences. docs/manual/writing.md has the format."""

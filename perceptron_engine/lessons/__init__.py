"""Lessons as Markdown: reading them into scenes, and writing fences. docs/lessons.md has the format."""

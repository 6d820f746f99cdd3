"""Lessons as Markdown: reading them into scenes, and writing fences. See docs/manual/writing.md."""

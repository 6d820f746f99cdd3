"""The Lessons page, and the user's own lesson."""

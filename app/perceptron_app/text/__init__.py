"""Markup that several features use."""

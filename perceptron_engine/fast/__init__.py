"""Loops that make a rule's decisions sooner. Each is tested against its rule."""

"""Laying out and painting a scene as a slide."""

"""Haykin's double moon."""

from .experiment import MoonRun, MoonSetup, draw_moons, run_moons

__all__ = ["MoonRun", "MoonSetup", "draw_moons", "run_moons"]

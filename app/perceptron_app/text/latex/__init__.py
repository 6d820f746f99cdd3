"""Reads LaTeX strictly into MathML, and lays that out as TeX does. `text.formulas` is the way in."""

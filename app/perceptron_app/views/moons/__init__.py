"""The panels of the double-moon laboratory."""

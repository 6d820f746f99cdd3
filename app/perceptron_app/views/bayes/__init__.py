"""The panels of the Bayes view."""

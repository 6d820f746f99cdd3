"""The Bayes page."""

"""The Bayes page's panels."""

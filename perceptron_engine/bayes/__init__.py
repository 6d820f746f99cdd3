"""The Bayes classifier for two Gaussians."""

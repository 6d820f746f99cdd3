"""A presenter for each learner: its worked step and its own marks."""

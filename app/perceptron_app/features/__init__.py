"""Each feature with its own state, words, figures and panels."""

"""A rule in words, and its steps written out. `rules` has what only one rule says."""

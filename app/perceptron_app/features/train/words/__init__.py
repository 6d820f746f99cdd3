"""A run and its proofs in words."""

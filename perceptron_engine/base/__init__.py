"""Numbers, refusals, records, progress and seeded randomness."""

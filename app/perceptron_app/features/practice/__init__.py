"""Working a run by hand."""

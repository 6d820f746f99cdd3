"""What every learner's run has in common, and what is read from one."""

"""What can be proved about the data, whatever the run does."""

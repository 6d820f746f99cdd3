"""What the user has set up."""

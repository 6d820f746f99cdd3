"""What the user has set up and what follows from it. No widgets."""

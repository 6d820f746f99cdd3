"""Pictures in three dimensions, projected in parallel and painted from back to front."""

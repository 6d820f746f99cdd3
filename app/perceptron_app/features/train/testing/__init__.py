"""Test points: choosing them, and how the weights do on them."""

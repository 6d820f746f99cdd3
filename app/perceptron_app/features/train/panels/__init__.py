"""The Train page's panels. None imports another."""

"""Trains any rule, and keeps a record from which every step can be rebuilt."""

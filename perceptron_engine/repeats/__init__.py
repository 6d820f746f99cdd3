"""Repeats one set-up over seeds: with other orders, other starts or fresh points."""

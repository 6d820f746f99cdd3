"""Marks students' tables: `answers` reads one, `checking` follows it, and `results` takes a whole class."""

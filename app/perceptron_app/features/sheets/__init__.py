"""Printed worksheets and their answer keys."""

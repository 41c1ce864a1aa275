"""Whole jobs, from a file to an answer. Each command calls one of them."""

"""Splitting rows, scoring models, and comparing them."""

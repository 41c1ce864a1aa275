"""Vectors that are kept in a file."""

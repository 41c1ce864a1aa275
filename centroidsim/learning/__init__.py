"""Distances that are learned from a table: a map of the rows, followed by a plain metric."""

"""Plumbing: progress, safe text, writing files and seeded random numbers."""

"""Cutting folds, scoring candidates on held-out rows, and choosing one without flattering it."""

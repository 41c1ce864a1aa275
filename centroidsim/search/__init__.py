"""Exact search. Shortcuts only shortlist rows; the metric ranks them."""

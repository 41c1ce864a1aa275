"""Choosing the distance, the model and k, and saying truly how good the choice is."""

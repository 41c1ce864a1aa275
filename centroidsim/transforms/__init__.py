"""Scalers and encoders, which prepare columns for a model."""

"""Classifiers, clusterers and pipelines."""

"""Classifiers, clusterers and the transformers that prepare their columns."""

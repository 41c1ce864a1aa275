"""The public classes. Each keeps its parameters, its `fit`, and any sums that `merge` needs."""

"""A fitted model as source code that runs without centroidsim."""

"""The fitted metrics. Each file has `learn(name, data, target)`, and a line in `catalog.py`."""

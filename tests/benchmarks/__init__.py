"""Speed beside our peers. Run `python -m tests.benchmarks`."""

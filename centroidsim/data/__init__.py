"""Tables in memory: the Dataset, and the checks on what users pass in."""

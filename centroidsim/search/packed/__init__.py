"""Search with big integers that each hold a whole column. docs/search.md explains it."""

"""Reports on models, leaks and clusters."""

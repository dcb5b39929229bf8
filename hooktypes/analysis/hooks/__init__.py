"""Reads the source of hooks, to learn what they do without running them."""

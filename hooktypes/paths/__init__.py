"""Patterns of paths, and whether a tool call reaches a path that they cover."""

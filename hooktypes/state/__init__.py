"""Atoms and their stores. Private: import from `hooktypes`."""

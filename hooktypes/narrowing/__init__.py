"""Narrowing and validation over JSON Schema. Private: import from `hooktypes`."""

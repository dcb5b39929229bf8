"""TEMPORARY: import from `hooktypes.schemas` and `hooktypes.matching`."""

"""TEMPORARY: import from `hooktypes.catalog.pattern`."""

from hooktypes.catalog.pattern import Glob, Negation, Pattern, namespaces

__all__ = ["Glob", "Negation", "Pattern", "namespaces"]

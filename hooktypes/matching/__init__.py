"""Patterns, matchers and regexes over plain JSON. Private: import from `hooktypes`."""

"""Finds dead hooks in modules and projects. Private: its interface is `check` and `explain`."""

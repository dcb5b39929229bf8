"""Reads source without running it: hooks modules, and the scripts of classic handlers."""

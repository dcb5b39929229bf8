"""The rules of `check`. `registry.py` says how to add one."""

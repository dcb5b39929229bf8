"""Reads shell text as Bash does, without running it.

`parser` turns text into the records of `nodes`. `reader` follows them to find the commands that
would run. `fitting` compares those with a spec, and `files` says which paths they use.
"""

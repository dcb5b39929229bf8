"""HT3xx: the shell and Python code that a handler runs, and how it is started."""

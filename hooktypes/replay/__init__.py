"""`hooktypes replay`: gives past events to a hooks module, and reports what it would have done.

Everything here streams: one line, and so one event, is held at a time.
"""

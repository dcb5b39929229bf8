"""Runs the handlers that an event fires, as the engine would, for `explain --run`."""

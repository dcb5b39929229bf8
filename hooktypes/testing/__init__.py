"""The test kit. pytest finds it as a plugin, which brings the `hooks` fixture."""

from hooktypes.testing.clock import ManualClock

__all__ = ["ManualClock"]

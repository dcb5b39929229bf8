"""The test kit. pytest finds it as a plugin, which brings the `hooks` fixture."""

from hooktypes.testing.clock import ManualClock
from hooktypes.testing.drawing import Drawing
from hooktypes.testing.kit import Hooks, event
from hooktypes.testing.outcome import Outcome

__all__ = ["Drawing", "Hooks", "ManualClock", "Outcome", "event"]

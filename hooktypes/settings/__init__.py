"""Classic hook configuration: reading it, checking it, and predicting what the engine does."""

from hooktypes.settings.matchers import matcher_fires
from hooktypes.settings.rules import rule_fires

__all__ = ["matcher_fires", "rule_fires"]

"""TEMPORARY."""

from hooktypes.matching.narrow import *  # noqa: F403

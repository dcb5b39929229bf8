"""TEMPORARY."""

from hooktypes.matching.diagnose import *  # noqa: F403

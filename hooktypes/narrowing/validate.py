"""TEMPORARY."""

from hooktypes.schemas.validate import *  # noqa: F403

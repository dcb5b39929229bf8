"""TEMPORARY."""

from hooktypes.schemas.schema import *  # noqa: F403

"""TEMPORARY."""

from hooktypes.schemas.from_python import *  # noqa: F403

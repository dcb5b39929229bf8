"""A team's whole policy, which uses every matcher on calls."""

from hooktypes.installing.starter import GUARD, starter_files

POLICY = starter_files("main")[GUARD]

"""`make bench`: each figure is a ratio to a peer that was measured in the same run."""

import importlib
import sys

PARTS = (
    "matching",
    "dispatch",
    "startup",
    "path_rules",
    "launcher",
    "serving",
    "checking",
    "check_scaling",
    "mod",
    "redraw",
    "replay",
)

for name in sys.argv[1:] or PARTS:
    for label, ratio, target in importlib.import_module(f"tests.benchmarks.{name}").rows():
        print(f"{label:80} {ratio:7.2f}  {target}", flush=True)

"""`make bench`: each figure is a ratio to a peer that was measured in the same run."""

import importlib
import sys

for name in sys.argv[1:] or ("matching", "dispatch", "startup", "checking", "mod"):
    for label, ratio, target in importlib.import_module(f"tests.benchmarks.{name}").rows():
        print(f"{label:72} {ratio:7.2f}  {target}", flush=True)

"""Static tools see what the runtime exports."""

import os
import subprocess
import sys

from tests.wheel import ROOT

# stubtest's command line would also demand a stub for each private module.
SCRIPT = """
import sys
from mypy import stubtest
stubtest.build_stubs(sys.argv[1:], stubtest.Options())
found = [error for module in sys.argv[1:] for error in stubtest.test_module(module)]
print(*(error.get_description(concise=True) for error in found), sep="\\n", end="")
"""


def test_stubs_agree_with_the_runtime(tmp_path):
    paths = (path.relative_to(ROOT).with_suffix("") for path in ROOT.glob("hooktypes/**/*.pyi"))
    modules = [
        ".".join(p.parts).removesuffix(".__init__") for p in paths if "_types" not in p.parts
    ]
    assert "hooktypes.events.pre_tool_use" in modules
    environment = {**os.environ, "MYPYPATH": str(ROOT)}
    argv = [sys.executable, "-c", SCRIPT, *modules]
    done = subprocess.run(argv, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr, done.returncode) == ("", "", 0)

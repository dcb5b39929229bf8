import compileall
import shutil
import subprocess
import sys

import pytest

from tests.wheel import ROOT

PROBE = """
import inspect
from hooktypes.cli.own_imports import take_over
take_over()
from hooktypes.state import memory
print(type(memory.__loader__).__name__, hasattr(memory, "edited"))
assert "def address" in inspect.getsource(memory.address)
"""


@pytest.fixture
def package(tmp_path):
    shutil.copytree(ROOT / "hooktypes", tmp_path / "hooktypes")
    compileall.compile_dir(tmp_path / "hooktypes" / "state", quiet=1, force=True)
    return tmp_path / "hooktypes"


def probe(package):
    argv = [sys.executable, "-B", "-S", "-c", PROBE]
    return subprocess.check_output(argv, cwd=package.parent, env={}, text=True).split()


def test_current_bytecode_is_used(package):
    assert probe(package) == ["_Bytecode", "False"]


def test_stale_or_missing_bytecode_is_left_to_python(package):
    with (package / "state" / "memory.py").open("a") as source:
        source.write("edited = True\n")
    assert probe(package) == ["SourceFileLoader", "True"]
    shutil.rmtree(package / "state" / "__pycache__")
    assert probe(package) == ["SourceFileLoader", "True"]

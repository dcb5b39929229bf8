import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest

from tests.installing.machine import UV, Machine, write_wheel
from tests.wheel import ROOT, build_wheel


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """The wheel of hooktypes, a folder that stands for the index, and an author's `hooktypes`."""
    root = tmp_path_factory.mktemp("packages")
    index, cache, wheel = root / "index", root / "cache", build_wheel(root)
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", index, *needed]
    subprocess.run(download, check=True)
    write_wheel(index, "teamwords", "1.0", "REFUSAL = 'not that'")
    # A lock file covers Windows too, where tqdm asks for this.
    write_wheel(index, "colorama", "1.0", "")
    # On a real index, anyone may publish a package of this name.
    write_wheel(index, "hooktypes", "99.0", "raise SystemExit('the impostor ran')")
    uv = [UV, "--quiet", "--offline", "--cache-dir", cache]
    subprocess.run([*uv, "venv", "--python", sys.executable, root / "author"], check=True)
    add = ["pip", "install", "--python", root / "author", "--find-links", index]
    subprocess.run([*uv, *add, wheel, "teamwords"], check=True)
    author = root / "author/bin/hooktypes"
    return SimpleNamespace(index=index, cache=cache, hooktypes=wheel, author=author)


@pytest.fixture
def machine(tmp_path, packages):
    return Machine(tmp_path, packages)

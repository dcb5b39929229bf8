"""Builds the wheel and installs it alone, as a user would have it."""

import subprocess
import sys
import sysconfig
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).parent.parent


def build_wheel(folder):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(Path(folder).glob("*.whl"))


def install(folder, requirement=None, borrowed=("regress", "typing_extensions")):
    """Gives the new environment's Python. `borrowed` packages are linked in from this one."""
    folder = Path(folder)
    venv.create(folder / "env", symlinks=True)
    python = folder / "env" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--python", python, "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, requirement or build_wheel(folder)], check=True, capture_output=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": str(folder / "env")}))
    for name in borrowed:
        origin = Path(find_spec(name).origin)
        source = origin.parent if origin.name == "__init__.py" else origin
        (site / source.name).symlink_to(source)
    return python

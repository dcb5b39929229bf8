"""Makes the environment that a launcher runs a module in. Launchers of format 3 start it as:

    python -m hooktypes.requirements.set_up FILE ENVIRONMENT HOOKTYPES PACKAGE...

FILE is a module with a script block, or the pyproject.toml of a uv project. HOOKTYPES is the
requirement that installs hooktypes, and the packages are those that the module imports.

Nothing is ever added to a project's own environment, or changed in it. The launcher's environment
holds hooktypes. It has the project's Python if it can, so that it can borrow the other packages.
"""

import shutil
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from filelock import FileLock

from hooktypes.catalog import find_above
from hooktypes.loading import LoadError
from hooktypes.requirements.providing import requirements_script
from hooktypes.requirements.script_block import normal_name, python_range, script_block
from hooktypes.requirements.sources import source_in_block, source_in_project
from hooktypes.requirements.uv import UvError, run_uv


def set_up(file: Path, environment: Path, hooktypes: str, packages: list[str]) -> None:
    ready = Path(f"{environment}.ready")
    # The entries of one event start together, and the first does the work for all.
    with FileLock(f"{environment}.lock"):
        if ready.exists():
            return
        if file.name == "pyproject.toml":
            _for_project(file.parent, environment, hooktypes, packages)
        else:
            _for_script(file, environment, hooktypes)
        ready.touch()


def _for_script(module: Path, environment: Path, hooktypes: str) -> None:
    block, script = script_block(module), Path(f"{environment}.py")
    text = requirements_script(block.others if block else [], block, str(module.parent), "")
    script.write_text(text, "utf-8")
    options = ("--inexact", "--active", "--python", python_range(block), "--script", script)
    run_uv("sync", *options, folder=module.parent, environment=environment)
    source = source_in_block(block, module.parent) or hooktypes
    _add_hooktypes(environment, source, _versions_in(environment))


def _for_project(project: Path, environment: Path, hooktypes: str, packages: list[str]) -> None:
    theirs, syncing = project / ".venv", Path(f"{environment}.syncing")
    if syncing.exists() or not theirs.exists():
        syncing.touch()
        _make_projects_environment(project)
        syncing.unlink()
    python = _suitable_python(theirs)
    chosen = _versions_in(theirs) if python else {}
    if "hooktypes" in chosen:
        return
    shutil.rmtree(environment, ignore_errors=True)
    run_uv("venv", "--no-project", "--python", python or sys.executable, environment, folder=".")
    if missing := [each for each in packages if normal_name(each) not in chosen]:
        # The project's settings say which index these come from.
        run_uv("pip", "install", "--python", environment, *missing, folder=project)
    try:
        _add_hooktypes(environment, hooktypes, chosen)
    except UvError:
        # The project keeps a version that is too old for hooktypes, which gets its own copy.
        _add_hooktypes(environment, hooktypes, {})


def _make_projects_environment(project: Path) -> None:
    """As `uv sync` does. The module may need nothing of it, so a failure is only reported."""
    has_lock = find_above(str(project), "uv.lock") is not None
    options = ["--frozen"] if has_lock else []
    if not source_in_project(project):
        # hooktypes is on no package index, so a package of that name there must never be used.
        options += ["--no-install-package", "hooktypes", "--no-build-package", "hooktypes"]
    try:
        run_uv("sync", *options, folder=project, environment=project / ".venv")
    except UvError as error:
        print(f"hooktypes: {project} has no environment: {error}", file=sys.stderr)
    finally:
        if not has_lock and (made := find_above(str(project), "uv.lock")):
            Path(made).unlink()


def _add_hooktypes(environment: Path, source: str, keeping: dict[str, str]) -> None:
    constraints = Path(f"{environment}.constraints")
    constraints.write_text("".join(f"{n}=={v}\n" for n, v in keeping.items()), "utf-8")
    # uv splits the value of this option at spaces, and a URL has none.
    options = ("--python", environment, "--constraint", constraints.as_uri())
    run_uv("pip", "install", *options, source, folder=".")


def _suitable_python(environment: Path) -> Path | None:
    """The environment's Python, if it still starts and hooktypes runs on it."""
    python = environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    test = "import sys; sys.exit(sys.version_info < (3, 11))"
    with suppress(OSError):
        return None if subprocess.run([python, "-S", "-c", test]).returncode else python
    return None


def _versions_in(environment: Path) -> dict[str, str]:
    folders = [*environment.glob("lib/*/site-packages"), environment / "Lib/site-packages"]
    found = distributions(path=[str(folders[0])])
    return {normal_name(each.name): each.version for each in found if each.name}


if __name__ == "__main__":
    try:
        set_up(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3], sys.argv[4:])
    except (LoadError, UvError, OSError) as failure:
        sys.exit(f"hooktypes: the environment could not be set up: {failure}")

"""Asks git a question, without changing anything or running what a repository configures."""

import os
import subprocess
from collections.abc import Mapping

MOST_SECONDS = 4.0

# Git would start a program for each of these. Filters have names, so `git status` is also given
# the settings that `without_filters` makes.
_NO_PROGRAMS = {
    "core.fsmonitor": "",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
}
_QUIET = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch what it lacks, by way of the remote's own programs.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",
    "LC_ALL": "C",
}
# The rest of git's variables would make it trace, or point it at another repository.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING")


class GitUnavailable(Exception):
    """Git is missing, failed or was slow. The text says which."""


class GitFailed(GitUnavailable):
    """Git ran, and ended with an error."""


def run_git(
    folder: str,
    *arguments: str,
    stdin: bytes = b"",
    settings: Mapping[str, str] | None = None,
    seconds: float = MOST_SECONDS,
) -> bytes | None:
    """What git prints, or None if it answers "no" by status 1 or finds no repository."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_KEPT_VARIABLES)
    }
    # While hooks run, PATH starts with the project's own tools, which the model can write.
    environment["PATH"] = environment.get("HOOKTYPES_OUTER_PATH") or os.getenv("PATH", os.defpath)
    forced = {**(settings or {}), **_NO_PROGRAMS}
    if odd := next((key for key in forced if "=" in key), None):
        raise GitUnavailable(f"git cannot be told to leave {odd} alone")
    options = [word for key, value in forced.items() for word in ("-c", f"{key}={value}")]
    try:
        done = subprocess.run(
            ["git", "--no-pager", "-C", folder, *options, *arguments],
            input=stdin,
            env=environment | _QUIET,
            capture_output=True,
            timeout=seconds,
        )
    except subprocess.TimeoutExpired:
        raise GitUnavailable(f"git took longer than the limit of {MOST_SECONDS:g} s") from None
    except (OSError, ValueError) as error:
        raise GitUnavailable(f"git cannot be started: {error}") from None
    if done.returncode == 0:
        return done.stdout
    if done.returncode == 1 or b"fatal: not a git repository (or any" in done.stderr:
        return None
    cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    raise GitFailed(f"git failed: {cause or f'exit status {done.returncode}'}")


def without_filters(keys: list[str]) -> dict[str, str]:
    """The settings that switch off each filter among these keys of a repository's configuration."""
    names = {key.rpartition(".")[0] for key in keys if key.startswith("filter.")}
    return {f"{name}.{part}": "" for name in names for part in ("clean", "process", "required")}

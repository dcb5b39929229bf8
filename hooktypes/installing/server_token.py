"""The token of `hooktypes serve`: one for each user, which HTTP entries read from a variable.

Entries are committed, so they only name the variable. Its value goes under `env` in settings that
are the user's alone, where even a running session picks it up.
"""

import ipaddress
import os
import secrets
from pathlib import Path
from urllib.parse import urlsplit

from hooktypes.hosts.classic.module_header import files_around
from hooktypes.hosts.http import TOKEN_VARIABLE
from hooktypes.installing.git_files import is_ignored_by_git, keep_out_of_git
from hooktypes.loading import LoadError
from hooktypes.safe_writing import write_file
from hooktypes.settings.editing import locked, plan_secret
from hooktypes.settings.findings import SettingsError
from hooktypes.settings.loading import load_file
from hooktypes.settings.model import HttpHandler
from hooktypes.settings.places import repository_root, settings_path
from hooktypes.state.sqlite import state_folder

# This tells a token of ours, which may be replaced, from one that the user chose.
_PREFIX = "hooktypes-"
_CHOOSE = f"set {TOKEN_VARIABLE} to one secret for both the server and Claude Code"


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def stored_token(make: bool = False) -> str | None:
    """None until a server has made it."""
    path = Path(state_folder(), "token")
    if make and not _read(path):
        try:
            with locked(path):
                if not _read(path):
                    write_file(path, (_PREFIX + secrets.token_hex(24)).encode(), new_mode=0o600)
        except (OSError, SettingsError):
            cause = "the server's token cannot be stored here"
            raise LoadError(cause, place=str(path), fix=_CHOOSE) from None
    return _read(path)


def _read(path: Path) -> str | None:
    return path.read_text(errors="replace").strip() if os.access(path, os.R_OK) else None


def share_token_around(module: Path, token: str) -> list[str]:
    """Shares it with the entries around the module and the working folder. Returns warnings."""
    files = {*files_around(module.absolute().parent), *files_around(Path.cwd())}
    return [warning for file in sorted(files) for warning in share_token(file, token)]


def share_token(settings: Path, token: str) -> list[str]:
    """Shares it with a settings file's entries, if any would send it to this machine."""
    configuration = load_file(settings)
    if not any(
        isinstance(handler, HttpHandler)
        and TOKEN_VARIABLE in handler.allowed_env_vars
        and is_loopback(urlsplit(handler.url).hostname)
        for handler in configuration.handlers
    ):
        return []
    private, project = settings, configuration.project
    if project is not None:
        # The sessions in a repository's subfolders and worktrees read its root's file too.
        private = settings_path("local", repository_root(project, configuration.home) or project)
    try:
        problem = _put(private, token, is_local=project is not None)
    except (OSError, SettingsError) as error:
        problem = f"cannot be edited ({error})"
    return [f"{private} {problem}, so it got no token for the server; {_CHOOSE}"] if problem else []


def _put(file: Path, token: str, is_local: bool) -> str | None:
    """Returns why the file may not hold the token, if it may not."""
    with locked(file):
        old = load_file(file).env.get(TOKEN_VARIABLE) if file.exists() else None
        if old and not old.startswith(_PREFIX):
            return f"has your own {TOKEN_VARIABLE}"
        edit = plan_secret(file, TOKEN_VARIABLE, token)
        if is_local:
            _hide_from_git(file)
        if is_ignored_by_git(file.resolve()) is False:
            return "could be committed"
        if file.exists():
            file.chmod(file.stat().st_mode & 0o700)
        edit.write()
    return None


def _hide_from_git(file: Path) -> None:
    keep_out_of_git(file)
    if is_ignored_by_git(file) is None:
        # The folder may become a repository later.
        rules = file.with_name(".gitignore")
        lines = rules.read_bytes().splitlines() if rules.exists() else []
        if file.name.encode() not in lines:
            write_file(rules, b"\n".join([*lines, file.name.encode(), b""]))

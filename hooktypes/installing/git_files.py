"""What git makes of the files that `install` writes."""

import os
import re
from pathlib import Path

from hooktypes.checkouts import checkout_around
from hooktypes.git_process import GitUnavailable, run_git
from hooktypes.safe_writing import write_file

# A folder with one of these is a project of its own, where somebody may start a session.
_PROJECT_FILES = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "Gemfile", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "composer.json", "mix.exs", "pubspec.yaml", "deno.json"),
    *("Package.swift", "*.csproj", "requirements.txt", "CLAUDE.md", ".claude/**"),
)
_NO_PROJECTS_IN = re.compile(r"(^|/)(\.[^/]*|node_modules|vendor|tests?|testdata|fixtures)(/|$)")


def is_ignored_by_git(path: Path) -> bool | None:
    """None outside a repository, or without git."""
    folder = str(path.absolute().parent)
    if not checkout_around(folder):
        return None
    try:
        return run_git(folder, "check-ignore", "--quiet", "--", f"./{path.name}") is not None
    except GitUnavailable:
        return None


def keep_out_of_git(path: Path) -> None:
    """Has git ignore a file in this clone, by a rule that is itself no change to commit."""
    if is_ignored_by_git(path) is not False:
        return
    folder = path.absolute().parent
    said = run_git(str(folder), "rev-parse", "--git-path", "info/exclude", "--show-prefix") or b""
    rules, prefix = os.fsdecode(said).split("\n")[:2]
    line = os.fsencode("/" + re.sub(r"[*?[\\]", r"\\\g<0>", prefix + path.name))
    old = (folder / rules).read_bytes() if (folder / rules).exists() else b""
    if line not in old.splitlines():
        write_file(folder / rules, b"\n".join([*old.splitlines(), line, b""]))


def subprojects_in(project: Path) -> list[str]:
    """Their paths from `project`. Git lists the files, so what it ignores is passed over."""
    patterns = [f":(glob)*/**/{name}" for name in _PROJECT_FILES]
    listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns)
    try:
        files = os.fsdecode(run_git(str(project), *listing, seconds=30) or b"").split("\0")
    except GitUnavailable:
        return []
    folders = {
        f.partition("/.claude/")[0] if "/.claude/" in f else os.path.dirname(f) for f in files
    }
    found = (each for each in folders if each and not _NO_PROJECTS_IN.search(each))
    return sorted(each for each in found if (project / each).is_dir())

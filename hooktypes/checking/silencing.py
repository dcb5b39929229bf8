"""Finds what the user has silenced: by a flag, in pyproject.toml or by a comment."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from hooktypes.checking.rules.registry import all_rules
from hooktypes.checking.rules.settings.own_setup import BadConfig
from hooktypes.matching.suggest import nearest
from hooktypes.settings.findings import Finding, SettingsError
from hooktypes.settings.model import CommandHandler, Handler
from hooktypes.settings.reading.document import decode, read_bytes

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_COMMENT = re.compile(r"#\s*hooktypes:\s*ignore(?![\w-])\s*(\[[^]\n]*)?")
_KEYS = ("ignore", "per-file-ignores")
_TABLE = re.compile(rb"^[ \t]*\[?[ \t]*tool[ \t]*\.[ \t]*hooktypes\b", re.MULTILINE)
# The start that all codes share.
_EVERY_CODE = "HT"


@dataclass(frozen=True)
class Ignore:
    """Codes, or starts of codes, in the files under `folder` that `pattern` names, or in all."""

    codes: tuple[str, ...]
    pattern: GitIgnoreSpec | None = None
    folder: Path = Path()

    def covers(self, finding: Finding) -> bool:
        if not finding.code.startswith(self.codes):
            return False
        if self.pattern is None:
            return True
        file, folder = Path(os.path.realpath(finding.file)), self.folder.resolve()
        return file.is_relative_to(folder) and self.pattern.match_file(file.relative_to(folder))


def parse_ignore(written: Iterable[str], pattern: str | None, folder: Path) -> Ignore:
    """Raises ValueError for a code or a pattern that could silence nothing."""
    starts = tuple(code.strip().upper() for code in written)
    for start in starts:
        if not start or not any(code.startswith(start) for code in all_rules()):
            raise ValueError(f"{start!r} is no finding's code, nor the start of one")
    if pattern is None:
        return Ignore(starts)
    from pathspec import GitIgnoreSpec  # It is slow to import, and few projects name a path.

    path = pattern.replace(os.sep, "/")
    path = path[1:] if path.startswith("./") else path
    return Ignore(starts, GitIgnoreSpec.from_lines([path]), folder)


class Silencer:
    """`problems` are the findings in the pyproject.toml files that it has read."""

    def __init__(self, flags: Iterable[Ignore], handlers: Iterable[Handler]) -> None:
        self.problems: list[Finding] = []
        self._flags = list(flags)
        self._configured: dict[Path, list[Ignore] | None] = {}
        self._comments: dict[Path, dict[int, tuple[str, ...]]] = {}
        for handler in handlers:
            if isinstance(handler, CommandHandler):
                self._note_command(handler)

    def _note_command(self, handler: CommandHandler) -> None:
        """JSON has no comments, so one in a command that names codes covers its whole handler."""
        for listed in _COMMENT.findall(handler.label):
            named = _starts(listed)
            others = (handler.line, handler.group.line, *handler.key_lines.values())
            comments = self._comments_in(handler.file)
            for line in (handler.line_of("command"), *(others if listed else ())):
                comments[line] = comments.get(line, ()) + named

    def is_silenced(self, finding: Finding) -> bool:
        # A file with no such table above it, as in the home folder, takes the working folder's.
        configured = self.configured(finding.file.parent)
        ignores = self.configured(Path()) if configured is None else configured
        if any(each.covers(finding) for each in (*self._flags, *(ignores or ()))):
            return True
        return finding.code.startswith(self._comments_in(finding.file).get(finding.line, ()))

    def configured(self, folder: Path) -> list[Ignore] | None:
        """What the nearest pyproject.toml with a `tool.hooktypes` table silences."""
        folder = Path(os.path.abspath(folder))
        if folder not in self._configured:
            found = self._read(folder / "pyproject.toml")
            is_top = folder == folder.parent
            self._configured[folder] = (
                self.configured(folder.parent) if found is None and not is_top else found
            )
        return self._configured[folder]

    def _read(self, file: Path) -> list[Ignore] | None:
        data = _contents(file)
        try:
            text = decode(file, data)
            tools = tomllib.loads(text).get("tool")
        except (SettingsError, tomllib.TOMLDecodeError, RecursionError) as error:
            # A broken file that says nothing to hooktypes is another tool's to report.
            if not _TABLE.search(data.replace(b"\0", b"").replace(b"\r", b"\n")):
                return None
            self.problems.append(_unreadable(file, error))
            return []
        if not isinstance(tools, dict) or "hooktypes" not in tools:
            return None
        return list(self._ignores(file, text, tools["hooktypes"]))

    def _ignores(self, file: Path, text: str, table: object) -> Iterator[Ignore]:
        def report(key: str, message: str, fix: str) -> None:
            at = max(text.find(key, max(text.find("tool.hooktypes"), 0)), 0)
            line = text.count("\n", 0, at) + 1
            self.problems.append(BadConfig(message, fix).at(file, line))

        if not isinstance(table, dict):
            report("hooktypes", "tool.hooktypes is not a table", "write [tool.hooktypes]")
            return
        for key in table.keys() - _KEYS:
            fix = (
                f"write {guess}" if (guess := nearest(key, _KEYS)) else f"use {' or '.join(_KEYS)}"
            )
            report(key, f"tool.hooktypes has no setting {key!r}", fix)
        by_path = table.get("per-file-ignores", {})
        if not isinstance(by_path, dict):
            fix = 'write per-file-ignores = { "legacy/" = ["HT230"] }'
            report("per-file-ignores", "per-file-ignores is not a table", fix)
            by_path = {}
        for pattern, written in ((None, table.get("ignore", [])), *by_path.items()):
            try:
                if not isinstance(written, list) or not all(isinstance(x, str) for x in written):
                    raise ValueError(f"the value of {pattern or 'ignore'!r} is no list of codes")
                yield parse_ignore(written, pattern, file.parent)
            except ValueError as error:
                report(pattern or "ignore", str(error), 'write codes such as ["HT120", "HT3"]')

    def _comments_in(self, file: Path) -> dict[int, tuple[str, ...]]:
        file = Path(os.path.abspath(file))
        if file not in self._comments:
            self._comments[file] = {
                number: tuple(start for listed in found for start in _starts(listed))
                for number, line in enumerate(_contents(file).splitlines(), 1)
                if b"hooktypes:" in line and (found := _COMMENT.findall(line.decode("latin-1")))
            }
        return self._comments[file]


def _starts(listed: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", listed.upper())) if listed else (_EVERY_CODE,)


def _contents(file: Path) -> bytes:
    try:
        return read_bytes(file)
    except SettingsError:
        return b""


def _unreadable(file: Path, error: Exception) -> Finding:
    if isinstance(error, SettingsError):
        found = error.finding
        return BadConfig(found.message, found.fix).at(file, found.line)
    line = re.search(r"at line (\d+)", str(error))
    message, fix = f"invalid TOML: {error}", "correct the syntax there"
    return BadConfig(message, fix).at(file, int(line[1]) if line else 1)

"""Finds the pieces of code that a handler runs, and reads each of them once."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hooktypes.analysis.scripts.behaviour import Behaviour, Command
from hooktypes.analysis.scripts.flow import TooComplex
from hooktypes.analysis.scripts.launching import Language, language_of, launch_of
from hooktypes.analysis.scripts.python_reader import read_python
from hooktypes.analysis.scripts.shell_reader import read_shell
from hooktypes.analysis.scripts.values import PLACEHOLDER, Field, FieldPath
from hooktypes.settings.model import CommandHandler
from hooktypes.settings.variables import exec_argv
from hooktypes.shell.nodes import UNKNOWN

MAX_SCRIPT_BYTES = 500_000
_MAX_NESTING = 4
_MAX_PIECES = 50
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")
_KEY = re.compile(r"""(?:(?<![\w)\]])\.|(?<=tool_input\.)|["'](?=\w+["'](?!:)))(\w+)""")
_SUFFIXES: dict[str, Language] = {".py": "python", ".sh": "shell", ".bash": "shell"}


@dataclass(frozen=True, eq=False)
class Code:
    """An inline command or a script. Handlers that run the same code share one of these."""

    text: str
    language: Language
    behaviour: Behaviour

    @cached_property
    def words(self) -> frozenset[str]:
        """The names in it, outside lines of comment."""
        return frozenset(re.findall(r"\w+", _COMMENT.sub("", self.text)))

    @cached_property
    def _keys(self) -> frozenset[str]:
        """The names that are written as keys are when they are read: `.name` or `"name"`."""
        return frozenset(_KEY.findall(_COMMENT.sub("", self.text)))

    def may_read(self, path: FieldPath, unless_key: str = "") -> bool:
        """Whether it reads this field, or seems to in a way that was not followed.

        The text says nothing where the field's key is `unless_key`, which is known to be in it.
        """
        return Field(path) in self.behaviour.reads or path[-1] in self._keys - {unless_key}


@dataclass(frozen=True)
class Run:
    """A piece of code as one handler runs it."""

    handler: CommandHandler
    code: Code
    # The script that holds the code, and the line before it; None for the handler's own text.
    script: Path | None = None
    line_offset: int = 0
    argument_count: int | None = 0
    gets_event: bool = True
    # Whether its exit status and output are what the engine gets.
    answers: bool = True
    always: bool = True
    follows_cd: bool = False
    # The variables that its callers set, or None if that cannot be told.
    given_variables: frozenset[str] | None = frozenset()
    # The first bytes of the file, if the code is a whole file, and whether it is executed directly.
    head: bytes = b""
    is_executed: bool = False

    def place(self, line: int) -> tuple[Path, int]:
        """Where a line of the code is in the user's files."""
        if self.script is None:
            return self.handler.file, self.handler.line_of("command")
        return self.script, self.line_offset + line


class CodeReader:
    """Remembers what it has read, for the length of one check."""

    def __init__(self) -> None:
        self._files: dict[str, bytes | None] = {}
        self._codes: dict[object, Code] = {}

    def runs(
        self,
        handler: CommandHandler,
        folders: Mapping[str, str],
        project: Path | None,
        given: Iterable[str] = (),
    ) -> list[Run]:
        """The handler's own command first, and then the code that it starts.

        `folders` holds the variables that are known to name folders, and `given` those that the
        settings set.
        """
        if handler.args is None:
            code = self._code(handler.command, "shell", folders)
        else:
            argv = tuple(exec_argv(handler, folders))
            command = Command(argv)
            code = Code("", "shell", Behaviour(commands=[command]))
        runs = level = [Run(handler, code, given_variables=frozenset(given))]
        for _ in range(_MAX_NESTING):
            level = [new for run in level for new in self._started_by(run, folders, project)]
            del level[_MAX_PIECES:]
            runs = runs + level
        return runs

    def _started_by(
        self, caller: Run, folders: Mapping[str, str], project: Path | None
    ) -> Iterator[Run]:
        for command in caller.code.behaviour.commands:
            if not (launch := launch_of(command.argv)):
                continue
            run = _called_by(caller, command, launch.argument_count)
            if launch.file:
                path = os.path.normpath(os.path.join(command.folder or project or "", launch.file))
                if os.path.isabs(path) and (
                    found := self._script(run, path, launch.language, folders)
                ):
                    yield found
            elif launch.language:
                text = command.stdin.text if launch.code is None else launch.code
                code = self._code(text.replace(UNKNOWN, PLACEHOLDER), launch.language, folders)
                offset = caller.line_offset + _offset_of(text, caller.code.text, command.line)
                gets_event = run.gets_event and launch.code is not None
                yield replace(run, code=code, line_offset=offset, gets_event=gets_event)

    def _script(
        self, run: Run, path: str, language: Language | None, folders: Mapping[str, str]
    ) -> Run | None:
        if path not in self._files:
            self._files[path] = _content_of(path)
        if (content := self._files[path]) is None:
            return None
        head, is_executed = content[:200], language is None
        language = language or _language_of_script(path, head)
        if language is None:
            return None
        key = (path, language, *folders.values())
        if key not in self._codes:
            text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
            self._codes[key] = _read(text, language, {**folders, "0": path, "BASH_SOURCE": path})
        script = Path(path)
        # Name the script as the settings file is named: from here, or in full.
        if not run.handler.file.is_absolute() and script.is_relative_to(Path.cwd()):
            script = script.relative_to(Path.cwd())
        code = self._codes[key]
        return replace(
            run, code=code, script=script, line_offset=0, head=head, is_executed=is_executed
        )

    def _code(self, text: str, language: Language, folders: Mapping[str, str]) -> Code:
        key = (language, text, *folders.values())
        if key not in self._codes:
            self._codes[key] = _read(text, language, folders)
        return self._codes[key]


def _called_by(caller: Run, command: Command, argument_count: int) -> Run:
    variables = None
    if caller.given_variables is not None and command.variables is not None:
        set_by_env = {word.partition("=")[0] for word in command.argv if "=" in word}
        variables = caller.given_variables | command.variables | set_by_env
    return replace(
        caller,
        argument_count=argument_count if command.argv_is_complete else None,
        gets_event=caller.gets_event and command.stdin.path == (),
        answers=caller.answers and command.answers_for_caller,
        always=caller.always and command.always,
        follows_cd=caller.follows_cd or command.folder is not None,
        given_variables=variables,
        head=b"",
    )


def _read(text: str, language: Language, variables: Mapping[str, str]) -> Code:
    try:
        behaviour = read_python(text) if language == "python" else read_shell(text, variables)
    except (SyntaxError, ValueError, TooComplex, RecursionError, MemoryError):
        # Nothing is reported about code that cannot be followed to its end.
        behaviour = Behaviour()
    return Code(text, language, behaviour)


def _content_of(path: str) -> bytes | None:
    try:
        if os.path.isfile(path) and os.path.getsize(path) <= MAX_SCRIPT_BYTES:
            return Path(path).read_bytes()
    except OSError:
        pass
    return None


def _language_of_script(path: str, head: bytes) -> Language | None:
    first_line = head.decode("utf-8-sig", "replace").partition("\n")[0]
    if not first_line.startswith("#!"):
        return _SUFFIXES.get(os.path.splitext(path)[1])
    return next(filter(None, map(language_of, first_line[2:].split())), None)


def _offset_of(code: str, outer: str, command_line: int) -> int:
    """The number of lines of `outer` that come before inline code that it holds."""
    ahead = outer.split("\n")[command_line - 1 : command_line + 20]
    for index, line in enumerate(code.split("\n")):
        if start := re.split(r"""[\0"'\\]""", line.strip())[0]:
            found = (at for at, each in enumerate(ahead) if start in each)
            return command_line - 1 + max(next(found, 0) - index, 0)
    return command_line - 1

"""Finds the pieces of code that a handler runs, and reads each of them once."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from hooktypes.analysis.scripts.behaviour import Behaviour, Command, Gap
from hooktypes.analysis.scripts.flow import TooComplex
from hooktypes.analysis.scripts.launching import Language, Launch, language_of, launch_of
from hooktypes.analysis.scripts.python_reader import read_python
from hooktypes.analysis.scripts.shell_reader import read_shell
from hooktypes.analysis.scripts.sources import Sources, content_of, decoded
from hooktypes.analysis.scripts.values import PLACEHOLDER, Field, FieldPath
from hooktypes.settings.model import CommandHandler
from hooktypes.settings.variables import exec_argv
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.programs import program_name

_MAX_NESTING = 4
_MAX_PIECES = 50
_COMMENT = re.compile(r"(?m)^[ \t]*#.*")
_KEY = re.compile(r"""(?:(?<![\w)\]])\.|(?<=tool_input\.)|["'](?=\w+["'](?!:)))(\w+)""")
# What starts a script that has no #! line. The shell that found it reads it itself.
_CALLERS_SHELL = ""


@dataclass(frozen=True, eq=False)
class Code:
    """An inline command or a script. Handlers that run the same code share one of these."""

    sources: Sources
    language: Language
    behaviour: Behaviour

    @property
    def text(self) -> str:
        """Its own text, without the files that it loads."""
        return self.sources.parts[0].text

    @cached_property
    def uncommented(self) -> str:
        """All its text and that of the files that it loads, but for lines of comment."""
        return _COMMENT.sub("", "\n".join(self.sources.lines))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.uncommented))

    @cached_property
    def keys(self) -> frozenset[str]:
        """The names that are written as keys are when they are read: `.name` or `"name"`."""
        return frozenset(_KEY.findall(self.uncommented))

    def may_read(self, path: FieldPath, unless_key: str = "") -> bool:
        """Whether it reads this field, or seems to in a way that was not followed.

        The text says nothing where the field's key is `unless_key`, which is known to be in it.
        """
        return Field(path) in self.behaviour.reads or path[-1] in self.keys - {unless_key}


@dataclass(frozen=True)
class Surroundings:
    """Where a handler runs."""

    # The variables that are known to name folders.
    folders: Mapping[str, str]
    # None for a file that serves every project.
    project: Path | None
    # For a file that is shared, the home folder: what lies there differs between machines.
    private: Path | None = None

    @property
    def roots(self) -> list[str]:
        """The folders that ship with the handler."""
        return [folder for name, folder in self.folders.items() if name != "HOME"]

    def is_private(self, path: str) -> bool:
        if self.private is None or any(map(Path(path).is_relative_to, self.roots)):
            return False
        return Path(path).is_relative_to(self.private) or path.startswith(("/home/", "/Users/"))


@dataclass(frozen=True, eq=False)
class Run:
    """A piece of code as one handler runs it."""

    handler: CommandHandler
    surroundings: Surroundings
    code: Code
    # The programs that it starts, given the arguments that it gets here.
    commands: Sequence[Command]
    # The code and the command that start it; None for the handler's own text.
    caller: Run | None = field(default=None, repr=False)
    command: Command | None = None
    # The name of the program that reads the code, such as `bash` or `python3`.
    interpreter: str = "sh"
    # The script that holds the code, and the line before it; None for the handler's own text.
    script: Path | None = None
    line_offset: int = 0
    argument_count: int | None = 0
    gets_event: bool = True
    # Whether the interpreter gets the code itself on stdin, as with `python3 <<END`.
    is_on_stdin: bool = False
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
        part = self.code.sources.part_at(line)
        if part.path:
            return _named_like(self.handler.file, part.path), line - part.offset
        if self.script is None:
            return self.handler.file, self.handler.line_of("command")
        return self.script, self.line_offset + line

    def path_of(self, word: str, command: Command) -> str | None:
        """The file that a word of `command` names, if that is known and may be read."""
        folder = os.path.join(self.surroundings.project or "", command.folder or "")
        path = os.path.join(folder, word)
        is_known = os.path.isabs(path) and UNKNOWN not in path
        return (
            os.path.normpath(path) if is_known and not self.surroundings.is_private(path) else None
        )


class CodeReader:
    """Remembers what it has read, for the length of one check."""

    def __init__(self) -> None:
        self._content_of = cache(content_of)
        self._codes: dict[object, Code] = {}

    def runs(
        self, handler: CommandHandler, surroundings: Surroundings, given: frozenset[str]
    ) -> list[Run]:
        """The handler's own command first, and then the code that it starts.

        `given` are the variables that the settings set.
        """
        if handler.args is None:
            code = self._code(handler.command, "shell", surroundings)
        else:
            command = Command(tuple(exec_argv(handler, surroundings.folders)))
            code = Code(Sources(""), "shell", Behaviour(commands=[command]))
        own = Run(handler, surroundings, code, code.behaviour.commands, given_variables=given)
        runs = level = [own]
        for _ in range(_MAX_NESTING):
            level = [new for run in level for new in self._started_by(run)][:_MAX_PIECES]
            runs = runs + level
        return runs

    def _started_by(self, caller: Run) -> Iterator[Run]:
        for command in caller.commands:
            if not (launch := _handed_on(caller, command) or launch_of(command.argv)):
                continue
            run = _called_by(caller, command, launch)
            if launch.file:
                path = caller.path_of(launch.file, command)
                if path and (found := self._script(run, path, launch)):
                    yield found
            elif language := language_of(launch.interpreter):
                text = command.stdin.text if launch.code is None else launch.code
                offset = _offset_of(text, caller.code.sources.lines, command.line)
                file, line = caller.place(offset + 1)
                yield replace(
                    self._with_code(run, text.replace(UNKNOWN, PLACEHOLDER), language, launch),
                    script=None if file == caller.handler.file else file,
                    line_offset=line - 1,
                    gets_event=run.gets_event and launch.code is not None,
                    is_on_stdin=launch.code is None,
                )

    def _script(self, run: Run, path: str, launch: Launch) -> Run | None:
        if (content := self._content_of(path)) is None:
            return None
        head = content[:200]
        interpreter = launch.interpreter or _interpreter_of(path, head)
        if interpreter == _CALLERS_SHELL and run.caller:
            interpreter = run.caller.interpreter
        if interpreter is None or not (language := language_of(interpreter)):
            return None
        return replace(
            self._with_code(run, decoded(content), language, launch, path),
            interpreter=interpreter,
            script=_named_like(run.handler.file, path),
            line_offset=0,
            head=head,
            is_executed=not launch.interpreter,
        )

    def _with_code(
        self, run: Run, text: str, language: Language, launch: Launch, path: str | None = None
    ) -> Run:
        code = told = self._code(text, language, run.surroundings, path)
        # A launcher starts what its arguments name, so it is read again with those filled in.
        if launch.arguments and any(map(_may_launch, code.behaviour.commands)):
            told = self._code(text, language, run.surroundings, path, launch.arguments)
        if len(told.sources.parts) > len(code.sources.parts):
            code = told  # Its arguments name a file that it sources.
        return replace(run, code=code, commands=told.behaviour.commands)

    def _code(
        self,
        text: str,
        language: Language,
        surroundings: Surroundings,
        path: str | None = None,
        arguments: tuple[str, ...] | None = None,
    ) -> Code:
        key = (language, path or text, arguments, *surroundings.folders.values())
        if key not in self._codes:
            variables, roots = dict(surroundings.folders), surroundings.roots
            if path:
                variables |= {"0": path, "BASH_SOURCE": path}
                roots.append(os.path.dirname(path))
            sources = Sources(text, path, roots)
            try:
                if language == "python":
                    behaviour = read_python(sources)
                else:
                    behaviour = read_shell(sources, variables, arguments)
            except (ValueError, TooComplex, RecursionError, MemoryError):
                # Nothing is reported about code that cannot be followed to its end.
                behaviour = Behaviour(gap=Gap.TOO_LARGE)
            self._codes[key] = Code(sources, language, behaviour)
        return self._codes[key]


def _may_launch(command: Command) -> bool:
    has_unknown_word = any(UNKNOWN in word for word in command.argv)
    return has_unknown_word and command.stdin.path == () and command.argv[0] != "jq"


def _handed_on(launcher: Run, command: Command) -> Launch | None:
    """A launcher that names Python and ends in a program that cannot be told runs its script."""
    is_unknown = command.argv[0] == "exec" and command.argv[1:2] == (UNKNOWN,)
    if not (is_unknown and launcher.command and launcher.head and "python3" in launcher.code.words):
        return None
    given = launch_of(launcher.command.argv)
    words = given.arguments if given else ()
    at = next((at for at, word in enumerate(words) if word.endswith(".py")), None)
    return None if at is None else Launch("python", words[at], None, words[at + 1 :])


def _called_by(caller: Run, command: Command, launch: Launch) -> Run:
    variables = None
    if caller.given_variables is not None and command.variables is not None:
        set_by_env = {word.partition("=")[0] for word in command.argv if "=" in word}
        variables = caller.given_variables | command.variables | set_by_env
    is_counted = command.argv_is_complete and (
        caller.argument_count is not None or caller.commands is caller.code.behaviour.commands
    )
    return replace(
        caller,
        caller=caller,
        command=command,
        interpreter=launch.interpreter,
        argument_count=len(launch.arguments) if is_counted else None,
        gets_event=caller.gets_event and command.stdin.path == (),
        is_on_stdin=False,
        answers=caller.answers and command.answers_for_caller,
        always=caller.always and command.always,
        follows_cd=caller.follows_cd or command.folder is not None,
        given_variables=variables,
        head=b"",
        is_executed=False,
    )


def _named_like(settings: Path, path: str) -> Path:
    """Name a script as the settings file is named: from here, or in full."""
    if not settings.is_absolute() and Path(path).is_relative_to(Path.cwd()):
        return Path(path).relative_to(Path.cwd())
    return Path(path)


def _interpreter_of(path: str, head: bytes) -> str | None:
    first_line = decoded(head).partition("\n")[0]
    if first_line.startswith("#!"):
        return next((program_name(w) for w in first_line[2:].split() if language_of(w)), None)
    suffix = os.path.splitext(path)[1]
    if suffix in (".sh", ".bash") or (suffix in ("", ".cmd") and b"\0" not in head):
        return _CALLERS_SHELL
    return "python" if suffix == ".py" else None


def _offset_of(code: str, outer: Sequence[str], command_line: int) -> int:
    """The number of lines of `outer` that come before inline code that it holds."""
    ahead = outer[command_line - 1 : command_line + 20]
    for index, line in enumerate(code.split("\n")):
        if start := re.split(r"""[\0"'\\]""", line.strip())[0]:
            found = (at for at, each in enumerate(ahead) if start in each)
            return command_line - 1 + max(next(found, 0) - index, 0)
    return command_line - 1

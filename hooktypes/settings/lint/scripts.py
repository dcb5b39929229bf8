"""Scripts that a command handler names and could not start. In doubt, nothing is reported."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from pathlib import Path

from hooktypes.settings import codes
from hooktypes.settings.findings import Finding
from hooktypes.settings.lint.fault import Fault
from hooktypes.settings.model import CommandHandler, Configuration, Handler
from hooktypes.settings.variables import (
    exec_argv,
    expanded,
    folder_variables,
    unavailable_variable,
)

_LAUNCHER = re.compile(
    r"python[\d.]*|(ba|z|da)?sh|node|bun|deno|tsx|npx|ruby|perl|php|uvx?|poetry|pipx"
    r"|env|exec|run|hooktypes"
)
_SCRIPT_SUFFIXES = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".php")
_HARMLESS_OPTIONS = ("-u", "-B", "-I", "-S", "-x", "-q", "--quiet", "--script", "--no-project")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
_SHELL_ONLY = re.compile(r"~/|\$[A-Za-z_]|\$\{(?!CLAUDE_|user_config\.)")


def check_scripts(handler: Handler, configuration: Configuration) -> Iterator[Finding]:
    if isinstance(handler, CommandHandler) and handler.shell == "bash":
        for fault in _faults(handler, configuration):
            yield fault.at(handler.file, handler.line_of("command"))


def _faults(handler: CommandHandler, configuration: Configuration) -> Iterator[Fault]:
    if name := unavailable_variable(handler):
        message = f"${{{name}}} exists only in a plugin, so the engine refuses this handler"
        yield Fault(codes.UNEXPANDED, message, "use ${CLAUDE_PROJECT_DIR}")
        return
    if not handler.command.strip():
        yield Fault(codes.MISSING_SCRIPT, "the command is empty", "name a program")
        return
    attempts = [
        list(_faults_in(project, handler, configuration.home))
        for project in _possible_projects(handler, configuration)
    ]
    yield from min(attempts, key=len)


def _possible_projects(handler: Handler, configuration: Configuration) -> list[Path | None]:
    """None for a file that serves every project, whose relative paths cannot be judged."""
    origin = handler.origin
    shared = handler.file.absolute().is_relative_to(configuration.home.absolute() / ".claude")
    if origin.plugin or origin.kind in ("user", "managed") or (shared and origin.kind != "flag"):
        return [None]
    if configuration.project:
        return [configuration.project]
    return [Path.cwd(), handler.file.absolute().parent]


def _faults_in(project: Path | None, handler: CommandHandler, home: Path) -> Iterator[Fault]:
    folders = folder_variables(handler.origin, project, home)
    folders.pop("CLAUDE_PLUGIN_DATA", None)  # filled at run time
    if handler.args is None:
        commands = _first_pipeline(handler.command, folders | {"HOME": os.path.abspath(home)})
    else:
        commands = [exec_argv(handler, folders)]
        program = commands[0][0]
        if " " in handler.command and not re.match(r"\S*[/\\]", program):
            message = (
                f'with "args" no shell splits the command, and no program is named "{program}"'
            )
            yield Fault(codes.MISSING_SCRIPT, message, 'move all but the first word into "args"')
            return
    for argv in commands:
        for word, executed in _scripts(argv):
            if handler.args is not None and _SHELL_ONLY.match(word):
                message = f'with "args" no shell runs, so "{word}" is not expanded'
                fix = "write ${CLAUDE_PROJECT_DIR} with its braces, or a full path"
                yield Fault(codes.UNEXPANDED, message, fix)
            elif fault := _file_fault(word, executed, project, handler.origin.plugin):
                yield fault


def _first_pipeline(command: str, variables: Mapping[str, str]) -> list[list[str]]:
    """Only these commands surely run: later ones may follow a test, a `cd` or a build."""
    lexer = shlex.shlex(command.strip().partition("\n")[0], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word == "|":
                commands.append([])
            elif word and not word.strip(lexer.punctuation_chars):
                break
            elif commands[-1] or not _ASSIGNMENT.match(word):
                word = re.sub(r"^~/", "$HOME/", word)
                commands[-1].append(expanded(word, variables))
    except ValueError:
        return []
    return commands


def _scripts(argv: list[str]) -> Iterator[tuple[str, bool]]:
    """The files that `argv` needs in order to start, and whether each is executed directly."""
    if not argv:
        return
    if "/" in argv[0]:
        yield argv[0], True
    if not _LAUNCHER.fullmatch(os.path.basename(argv[0])):
        return
    for word, following in zip(argv[1:], [*argv[2:], ""], strict=False):
        if word.endswith(_SCRIPT_SUFFIXES) and not word.startswith("-"):
            yield word, False
            return
        passed = word in _HARMLESS_OPTIONS or (word, following) == ("-m", "hooktypes")
        if not passed and not _LAUNCHER.fullmatch(word):
            if word.startswith(("/", "./", "$", ".claude/")):
                yield word, False
            return


def _file_fault(
    word: str, executed: bool, project: Path | None, plugin: Path | None
) -> Fault | None:
    if re.search(r"[$`*?{\0]", word):
        return None
    if not os.path.isabs(word) and project is None:
        if plugin and os.path.exists(plugin / word):
            message = f'"{word}" is looked for in the session\'s folder, not in the plugin'
            fix = f"write ${{CLAUDE_PLUGIN_ROOT}}/{word.removeprefix('./')}"
            return Fault(codes.MISSING_SCRIPT, message, fix)
        return None
    path = os.path.normpath(os.path.join(project or "", word))
    if not os.path.exists(path):
        return Fault(
            codes.MISSING_SCRIPT, f"{path} does not exist", "create it or correct the path"
        )
    if executed and not (os.path.isfile(path) and os.access(path, os.X_OK)):
        fix = "run chmod +x on it, or start it through its interpreter"
        return Fault(codes.NOT_EXECUTABLE, f"{path} is not executable", fix)
    return None

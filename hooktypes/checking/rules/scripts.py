"""Scripts that do not start: at all, after `cd`, or on another machine."""

import codecs
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from hooktypes.analysis.scripts.behaviour import Command
from hooktypes.analysis.scripts.launching import needed_files
from hooktypes.analysis.scripts.runs import Run
from hooktypes.checking.rules.fault import Fault
from hooktypes.settings import codes
from hooktypes.settings.events import STARTUP_EVENTS
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler
from hooktypes.settings.variables import unavailable_variable

_SHELL_ONLY = re.compile(r"~/|\$[A-Za-z_]|\$\{(?!CLAUDE_|user_config\.)")
_FOLDER_VARIABLE = re.compile(r"\$(CLAUDE_\w+|\{CLAUDE_[^{}]*\})")


def check_start(run: Run, project: Path | None, home: Path) -> Iterator[Finding]:
    """Check the handler's own command. `project` is None for a file that serves every project."""
    for fault in _start_faults(run, project, home):
        yield fault.in_code(run, 1)


def check_inner_start(run: Run, project: Path | None, home: Path) -> Iterator[Finding]:
    """Check the paths in a command that the handler gives to a shell, as in `bash -c '…'`."""
    if run.script is None and not run.follows_cd:
        for command in run.code.behaviour.commands:
            for word, is_executed in needed_files(command.argv):
                fault = _file_fault(run.handler, command, word, is_executed, project, home)
                if fault and fault.severity == "warning":
                    yield fault.in_code(run, 1)


def _start_faults(run: Run, project: Path | None, home: Path) -> Iterator[Fault]:
    handler, commands = run.handler, run.code.behaviour.commands
    if name := unavailable_variable(handler):
        message = f"${{{name}}} exists only in a plugin, so the engine refuses this handler"
        yield Fault(codes.UNEXPANDED, message, "use ${CLAUDE_PROJECT_DIR}")
    elif not handler.command.strip():
        yield Fault(codes.MISSING_SCRIPT, "the command is empty", "name a program")
    elif handler.args is not None and _is_a_whole_line(handler.command, commands[0].argv[0]):
        program = commands[0].argv[0]
        message = f'with "args" no shell splits the command, and no program is named "{program}"'
        yield Fault(codes.MISSING_SCRIPT, message, 'move all but the first word into "args"')
    else:
        for command in commands:
            for word, is_executed in needed_files(command.argv):
                if fault := _file_fault(handler, command, word, is_executed, project, home):
                    yield fault


def _is_a_whole_line(command: str, expanded: str) -> bool:
    return " " in command and not re.match(r"\S*[/\\]", expanded)


def _file_fault(
    handler: CommandHandler,
    command: Command,
    word: str,
    is_executed: bool,
    project: Path | None,
    home: Path,
) -> Fault | None:
    if handler.args is not None and _SHELL_ONLY.match(word):
        message = f'with "args" no shell runs, so "{word}" is not expanded'
        fix = "write ${CLAUDE_PROJECT_DIR} with its braces, or a full path"
        return Fault(codes.UNEXPANDED, message, fix)
    is_relative = not os.path.isabs(word)
    if re.search(r"[$`*?{\0]", word) or (is_relative and command.folder is not None):
        return None
    plugin = handler.origin.plugin
    if plugin and (fault := _outside_the_plugin(plugin, command, word, home)):
        return fault
    if is_relative and project is None:
        return None
    path = os.path.normpath(os.path.join(project or "", word))
    # Only the first pipeline surely runs. A later command may follow a test or a build.
    if not os.path.exists(path):
        fault = Fault(
            codes.MISSING_SCRIPT, f"{path} does not exist", "create it or correct the path"
        )
        return fault if command.is_first else None
    if command.is_first and is_executed and not (os.path.isfile(path) and os.access(path, os.X_OK)):
        fix = "run chmod +x on it, or start it through its interpreter"
        return Fault(codes.NOT_EXECUTABLE, f"{path} is not executable", fix)
    if is_relative and handler.event not in STARTUP_EVENTS:
        return _relative_fault(handler, word)
    return None


def _outside_the_plugin(plugin: Path, command: Command, word: str, home: Path) -> Fault | None:
    if not os.path.isabs(word):
        if not (command.is_first and os.path.exists(plugin / word)):
            return None
        message = f'"{word}" is looked for in the session\'s folder, not in the plugin'
        fix = f'write `"${{CLAUDE_PLUGIN_ROOT}}"/{shlex.quote(word.removeprefix("./"))}`'
        return Fault(codes.MISSING_SCRIPT, message, fix)
    path = Path(word)
    is_in_a_home = path.is_relative_to(home.absolute()) or word.startswith(("/home/", "/Users/"))
    if not command.always or not is_in_a_home or path.is_relative_to(os.path.abspath(plugin)):
        return None
    shown = (
        f"~/{path.relative_to(home.absolute())}" if path.is_relative_to(home.absolute()) else word
    )
    message = f"{shown} is not part of the plugin, so people who install the plugin do not get it"
    fix = f'move it into the plugin, and write `"${{CLAUDE_PLUGIN_ROOT}}"/{shlex.quote(path.name)}`'
    return Fault(codes.PLUGIN_SCRIPT_IN_HOME, message, fix, "warning")


def _relative_fault(handler: CommandHandler, word: str) -> Fault:
    message = f'"{word}" is not found once the model has run cd, since hooks start where it went'
    path = word.removeprefix("./")
    right = f'"$CLAUDE_PROJECT_DIR"/{shlex.quote(path)}'
    if handler.args is not None:
        right = f"${{CLAUDE_PROJECT_DIR}}/{path}"
    return Fault(codes.RELATIVE_SCRIPT, message, f"write `{right}`", "warning")


def check_quoting(run: Run) -> Iterator[Finding]:
    # zsh does not split the value of a variable.
    if unavailable_variable(run.handler) or b"zsh" in run.head.partition(b"\n")[0]:
        return
    for word, line in run.code.behaviour.unquoted_folders:
        right = _FOLDER_VARIABLE.sub(r'"\g<0>"', word)
        message = f"without quotes, {word} splits in two when the folder's path has a space"
        fault = Fault(codes.UNQUOTED_FOLDER, message, f"write `{right}`", "warning")
        yield fault.in_code(run, line)


def check_encoding(run: Run) -> Iterator[Finding]:
    """Editors on Windows save files in forms that a shell, or the `#!` line, cannot take."""
    first_line = run.head.partition(b"\n")[0]
    is_shell = run.code.language == "shell"
    if run.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        cause = "is saved as UTF-16"
    elif run.head.startswith(codecs.BOM_UTF8 + b"#!") and run.is_executed:
        cause = "has a byte order mark before its #! line"
    elif first_line.endswith(b"\r") and (is_shell or run.is_executed) and os.name != "nt":
        cause = "has Windows line ends"
    else:
        return
    message = f"the script {cause}, so it does not run as written"
    fix = "save it as UTF-8 with LF line ends and no byte order mark"
    yield Fault(codes.WRONG_SCRIPT_ENCODING, message, fix).in_code(run, 1)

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
from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
    file,
    handler_json,
    settings,
    shell,
    shell_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.subjects import Start
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler
from hooktypes.settings.variables import unavailable_variable

_SHELL_ONLY = re.compile(r"~/|\$[A-Za-z_]|\$\{(?!CLAUDE_|user_config\.)")
_FOLDER_VARIABLE = re.compile(r"\$(CLAUDE_\w+|\{CLAUDE_[^{}]*\})")
_LOG = 'cat >> "$HOME/hooks.log"'


class MissingScript(Rule, code="HT230"):
    """The script or program is missing."""

    wrong = shell_entry("PreToolUse")
    right = shell(_LOG)


class NotExecutable(Rule, code="HT231"):
    """The script is not executable. Run `chmod +x` on it, or start it through its interpreter."""

    wrong = entry("PreToolUse", '"$CLAUDE_PROJECT_DIR"/log.sh') | file("log.sh", _LOG)
    right = entry("PreToolUse", 'sh "$CLAUDE_PROJECT_DIR"/log.sh')


class Unexpanded(Rule, code="HT232"):
    """A variable or `~` is not expanded there. With `args`, only the braced folders are."""

    wrong = entry("PreToolUse", "sh", args=["$CLAUDE_PROJECT_DIR/log.sh"]) | file("log.sh", _LOG)
    right = entry("PreToolUse", "sh", args=["${CLAUDE_PROJECT_DIR}/log.sh"])


class RelativeScript(Rule, code="HT330", severity="warning"):
    """A relative path works only until the first `cd`, since a hook starts where the model went."""

    wrong = entry("Stop", ".claude/hook.sh") | shell(_LOG)
    right = shell_entry("Stop")


class PluginScriptInHome(Rule, code="HT332", severity="warning"):
    """A plugin names a script in a home folder, which those who install the plugin do not get."""

    wrong = settings("Stop", handler_json("~/.claude/hook.sh"), path="hooks/hooks.json")
    right = settings(
        "Stop", handler_json('"${CLAUDE_PLUGIN_ROOT}"/log.sh'), path="hooks/hooks.json"
    )
    right |= file("log.sh", "#!/bin/sh", _LOG)


@check(Start)
def _start(start: Start) -> Iterator[Finding]:
    (own, *inner), project, home = start.runs, start.project, start.configuration.home
    for each in _start_faults(own, project, home):
        yield each.in_code(own, 1)
    # The paths in a command that the handler gives to a shell, as in `bash -c '…'`.
    for run in inner:
        for command in () if run.script or run.follows_cd else run.code.behaviour.commands:
            for word, is_executed in needed_files(command.argv):
                fault = _file_fault(run.handler, command, word, is_executed, project, home)
                if fault and fault.severity == "warning":
                    yield fault.in_code(run, 1)


def _start_faults(run: Run, project: Path | None, home: Path) -> Iterator[Rule]:
    handler, commands = run.handler, run.code.behaviour.commands
    if name := unavailable_variable(handler):
        message = f"${{{name}}} exists only in a plugin, so the engine refuses this handler"
        yield Unexpanded(message, "use ${CLAUDE_PROJECT_DIR}")
    elif not handler.command.strip():
        yield MissingScript("the command is empty", "name a program")
    elif handler.args is not None and _is_a_whole_line(handler.command, commands[0].argv[0]):
        program = commands[0].argv[0]
        message = f'with "args" no shell splits the command, and no program is named "{program}"'
        yield MissingScript(message, 'move all but the first word into "args"')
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
) -> Rule | None:
    if handler.args is not None and _SHELL_ONLY.match(word):
        message = f'with "args" no shell runs, so "{word}" is not expanded'
        fix = "write ${CLAUDE_PROJECT_DIR} with its braces, or a full path"
        return Unexpanded(message, fix)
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
        fault = MissingScript(f"{path} does not exist", "create it or correct the path")
        return fault if command.is_first else None
    if command.is_first and is_executed and not (os.path.isfile(path) and os.access(path, os.X_OK)):
        fix = "run chmod +x on it, or start it through its interpreter"
        return NotExecutable(f"{path} is not executable", fix)
    if is_relative and not classic_event(handler.event).is_at_startup:
        return _relative_fault(handler, word)
    return None


def _outside_the_plugin(plugin: Path, command: Command, word: str, home: Path) -> Rule | None:
    if not os.path.isabs(word):
        if not (command.is_first and os.path.exists(plugin / word)):
            return None
        message = f'"{word}" is looked for in the session\'s folder, not in the plugin'
        fix = f'write `"${{CLAUDE_PLUGIN_ROOT}}"/{shlex.quote(word.removeprefix("./"))}`'
        return MissingScript(message, fix)
    path = Path(word)
    is_in_a_home = path.is_relative_to(home.absolute()) or word.startswith(("/home/", "/Users/"))
    if not command.always or not is_in_a_home or path.is_relative_to(os.path.abspath(plugin)):
        return None
    shown = (
        f"~/{path.relative_to(home.absolute())}" if path.is_relative_to(home.absolute()) else word
    )
    message = f"{shown} is not part of the plugin, so people who install the plugin do not get it"
    fix = f'move it into the plugin, and write `"${{CLAUDE_PLUGIN_ROOT}}"/{shlex.quote(path.name)}`'
    return PluginScriptInHome(message, fix)


def _relative_fault(handler: CommandHandler, word: str) -> Rule:
    message = f'"{word}" is not found once the model has run cd, since hooks start where it went'
    path = word.removeprefix("./")
    right = f'"$CLAUDE_PROJECT_DIR"/{shlex.quote(path)}'
    if handler.args is not None:
        right = f"${{CLAUDE_PROJECT_DIR}}/{path}"
    return RelativeScript(message, f"write `{right}`")


class UnquotedFolder(Rule, code="HT331", severity="warning"):
    """Without quotes, `$CLAUDE_PROJECT_DIR` or `${CLAUDE_PLUGIN_ROOT}` splits at a space."""

    wrong = entry("Stop", "make -C $CLAUDE_PROJECT_DIR lint")
    right = entry("Stop", 'make -C "$CLAUDE_PROJECT_DIR" lint')


@check(Run)
def _unquoted_folders(run: Run) -> Iterator[Finding]:
    # zsh does not split the value of a variable.
    if unavailable_variable(run.handler) or b"zsh" in run.head.partition(b"\n")[0]:
        return
    for word, line in run.code.behaviour.unquoted_folders:
        right = _FOLDER_VARIABLE.sub(r'"\g<0>"', word)
        message = f"without quotes, {word} splits in two when the folder's path has a space"
        fault = UnquotedFolder(message, f"write `{right}`")
        yield fault.in_code(run, line)


class WrongScriptEncoding(Rule, code="HT333"):
    """The script has Windows line ends, a byte order mark before `#!`, or is UTF-16.

    A shell then misreads it, and the `#!` line does not work. In the wrong example an invisible
    byte order mark comes first.
    """

    wrong = shell_entry("Stop") | file(".claude/hook.sh", "\ufeff#!/bin/sh", _LOG)
    right = shell(_LOG)


@check(Run)
def _wrong_encoding(run: Run) -> Iterator[Finding]:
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
    yield WrongScriptEncoding(message, fix).in_code(run, 1)

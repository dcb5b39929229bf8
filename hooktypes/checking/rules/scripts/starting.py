"""Scripts that do not start: at all, after `cd`, or on another machine."""

import os
import re
import shlex
from collections.abc import Iterator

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
from hooktypes.checking.rules.scripts.splices import exec_splices, word_splices
from hooktypes.checking.rules.scripts.subjects import Start
from hooktypes.checking.rules.settings.handlers import is_installed
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler
from hooktypes.settings.variables import unavailable_variable
from hooktypes.shell import nodes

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
    """A variable or `~` is not expanded there.

    Nothing is inside single quotes. With `args` no shell runs, and only the braced folders are.
    """

    wrong = entry("PreToolUse", "sh", args=["$CLAUDE_PROJECT_DIR/log.sh"]) | file("log.sh", _LOG)
    right = entry("PreToolUse", "sh", args=["${CLAUDE_PROJECT_DIR}/log.sh"])


class RelativeScript(Rule, code="HT330", severity="warning"):
    """A relative path works only until the first `cd`, since a hook starts where the model went."""

    has_one_cause = True
    wrong = entry("Stop", ".claude/hook.sh") | shell(_LOG)
    right = shell_entry("Stop")


class PluginScriptInHome(Rule, code="HT332", severity="warning"):
    """A plugin names a script in a home folder, which those who install the plugin do not get."""

    has_one_cause = True
    wrong = settings("Stop", handler_json("~/.claude/hook.sh"), path="hooks/hooks.json")
    right = settings(
        "Stop", handler_json('"${CLAUDE_PLUGIN_ROOT}"/log.sh'), path="hooks/hooks.json"
    )
    right |= file("log.sh", "#!/bin/sh", _LOG)


class ScriptInHome(Rule, code="HT337", severity="warning"):
    """Settings that the project shares name a script in a home folder, which teammates do not get.

    `check` neither looks for the script nor reads it, so that its result is the same everywhere.
    """

    has_one_cause = is_reported_once = True
    wrong = entry("Stop", 'sh "$HOME"/.claude/hook.sh')
    right = shell_entry("Stop") | shell(_LOG)


@check(Start)
def _start(start: Start) -> Iterator[Finding]:
    own, *inner = start.runs
    for each in _start_faults(own):
        yield each.in_code(own, 1)
    given = {word for command in own.commands for word in command.argv}
    for run in inner:
        for command in () if run.follows_cd else run.commands:
            for word, is_executed in needed_files(command.argv):
                # The paths in a text for `bash -c`, and those that the handler gives to a launcher.
                if run.script is None:
                    fault = _file_fault(run, command, word, is_executed)
                    if fault and (fault.severity == "warning" or run.always):
                        yield fault.in_code(run, 1)
                elif word in given and (
                    fault := _file_fault(own, command, word, is_executed=False)
                ):
                    yield fault.in_code(own, 1)
                elif _is_missing_behind_launcher(run, command, word):
                    fault = MissingScript(f"{word} does not exist", "create it or correct the path")
                    yield fault.in_code(run, command.line)


def _is_missing_behind_launcher(launcher: Run, command: Command, word: str) -> bool:
    """Whether it surely ends in a script beside it, which is neither there nor built by it."""
    is_sure = launcher.always and command.always and command.answers_for_caller
    is_built = launcher.code.uncommented.count(os.path.basename(word)) > 1
    if not is_sure or is_built or is_installed(launcher.handler) or launcher.script is None:
        return False
    is_beside = os.path.dirname(word) == os.path.dirname(os.path.abspath(launcher.script))
    return is_beside and bool(re.fullmatch(r"[^\0*]+\.(py|sh)", word)) and not os.path.exists(word)


def _start_faults(run: Run) -> Iterator[Rule]:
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
                if fault := _file_fault(run, command, word, is_executed):
                    yield fault


def _is_a_whole_line(command: str, expanded: str) -> bool:
    return " " in command and not re.match(r"\S*[/\\]", expanded)


def _file_fault(run: Run, command: Command, word: str, is_executed: bool) -> Rule | None:
    handler, project = run.handler, run.surroundings.project
    if handler.args is not None and run.caller is None and (fault := _unexpanded(run, word)):
        return fault
    if run.caller is None and (variable := _FOLDER_VARIABLE.match(word)):
        return _in_single_quotes(run, word, variable[0])
    is_relative = not os.path.isabs(word)
    if re.search(r"[$`*?{\0]", word) or (is_relative and command.folder is not None):
        return None
    if run.surroundings.is_private(word):
        return _in_a_home(run, word) if command.always else None
    if is_relative and (plugin := handler.origin.plugin):
        if not (command.is_first and os.path.exists(plugin / word)):
            return None
        message = f'"{word}" is looked for in the session\'s folder, not in the plugin'
        return _anchored(MissingScript, message, run, word, "${CLAUDE_PLUGIN_ROOT}")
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
        message = (
            f'"{word}" is not found once the model has run cd, since hooks start where it went'
        )
        return _anchored(RelativeScript, message, run, word, "$CLAUDE_PROJECT_DIR")
    return None


def _unexpanded(run: Run, word: str) -> Rule | None:
    message = f'with "args" no shell runs, so "{word}" is not expanded'
    if word.startswith("${CLAUDE_SKILL_DIR}"):
        return Unexpanded(message, skill_folder_fix(run.handler))
    if not _SHELL_ONLY.match(word):
        return None
    name, slash, rest = word[1:].partition("/")
    is_folder = word.startswith("$") and name in run.surroundings.folders
    splices = exec_splices(run, word, f"${{{name}}}{slash}{rest}") if is_folder else []
    fix = "write ${CLAUDE_PROJECT_DIR} with its braces, or a full path"
    return Unexpanded(message, fix, splices=splices)


def _in_single_quotes(run: Run, word: str, variable: str) -> Rule | None:
    if variable.strip("${}") not in run.surroundings.folders:
        return None
    right = f'"{variable}"{shlex.quote(word.removeprefix(variable))}'
    splices = word_splices(run, 1, lambda each: each.source == f"'{word}'", right)
    message = f"the shell does not expand {variable} in single quotes, so the script is not found"
    return Unexpanded(message, f"write `{right}`", splices=splices)


def skill_folder_fix(handler: CommandHandler) -> str:
    """In a skill that is part of no plugin, `${CLAUDE_PLUGIN_ROOT}` is the skill's own folder."""
    root = handler.origin.root
    if root is None:
        return "write the path from `${CLAUDE_PROJECT_DIR}`"
    inside = os.path.relpath(handler.file.parent, root) if handler.origin.kind == "skill" else "."
    return f"write `{os.path.normpath(os.path.join('${CLAUDE_PLUGIN_ROOT}', inside))}`"


def _in_a_home(run: Run, word: str) -> Rule | None:
    handler, name = run.handler, shlex.quote(os.path.basename(word))
    if word not in handler.label and not re.search(r"\bHOME\b|~/", handler.label):
        return None
    shown = word.replace(str(run.surroundings.private), "~", 1)
    if handler.origin.plugin:
        message = (
            f"{shown} is not part of the plugin, so people who install the plugin do not get it"
        )
        fix = f'move it into the plugin, and write `"${{CLAUDE_PLUGIN_ROOT}}"/{name}`'
        return PluginScriptInHome(message, fix)
    message = f"{shown} is not part of the project, so the hook fails for whoever does not have it"
    fix = "move the script into the project, or the entry to .claude/settings.local.json"
    return ScriptInHome(message, fix)


def _anchored(kind: type[Rule], message: str, run: Run, word: str, folder: str) -> Rule:
    """A finding whose fix puts the variable `folder` before a relative path."""
    path = word.removeprefix("./")
    if run.handler.args is not None and run.caller is None:
        right = f"${{{folder.strip('${}')}}}/{path}"
        splices = exec_splices(run, word, right)
    else:
        right = f'"{folder}"/{shlex.quote(path)}'
        is_certain = all(_means_the_script(command, word) for command in run.commands)
        splices = word_splices(run, 1, lambda w: w.literal == word, right) if is_certain else []
    return kind(message, f"write `{right}`", splices=splices)


def _means_the_script(command: Command, word: str) -> bool:
    """After a `cd` the same word names another file, and to `grep` it may be a pattern."""
    is_a_file = command.argv[0] == "chmod" or word in dict(needed_files(command.argv))
    return command.folder is None and (is_a_file or word not in command.argv)


class UnquotedFolder(Rule, code="HT331", severity="warning"):
    """Without quotes, `$CLAUDE_PROJECT_DIR` or `${CLAUDE_PLUGIN_ROOT}` splits at a space."""

    has_one_cause = True
    wrong = entry("Stop", "make -C $CLAUDE_PROJECT_DIR lint")
    right = entry("Stop", 'make -C "$CLAUDE_PROJECT_DIR" lint')


@check(Run)
def _unquoted_folders(run: Run) -> Iterator[Finding]:
    # zsh does not split the value of a variable.
    if unavailable_variable(run.handler) or run.interpreter == "zsh":
        return
    for word, line in run.code.behaviour.unquoted_folders:
        yield _unquoted(run, word, line).in_code(run, line)


def _unquoted(run: Run, word: nodes.Word, line: int) -> Rule:
    right = _FOLDER_VARIABLE.sub(r'"\g<0>"', word.source)
    message = f"without quotes, {word.source} splits in two when the folder's path has a space"
    # Next to other quotes or inside a substitution, the new quotes could pair up wrongly.
    named = [part for part in word.parts if isinstance(part, nodes.Parameter) and not part.quoted]
    folders = [part for part in named if part.name.startswith("CLAUDE_")]
    is_plain = len(_FOLDER_VARIABLE.findall(word.source)) == len(folders)
    is_plain &= not re.search(r"""\{[^}]*["'~{]""", word.source)
    splices = (
        word_splices(run, line, lambda each: each.source == word.source, right) if is_plain else []
    )
    return UnquotedFolder(message, f"write `{right}`", splices=splices)

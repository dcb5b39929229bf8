"""Code that looks for its event in variables or arguments, when it comes only on stdin."""

import re
from collections.abc import Iterator

from hooktypes.analysis.scripts.behaviour import Behaviour
from hooktypes.analysis.scripts.runs import Run
from hooktypes.analysis.scripts.values import Argument, Field, FieldPath, Input, Variable
from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
    shell,
    shell_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.payloads import Payload, audience_of, payload_of, reading
from hooktypes.settings.findings import Finding

_ENGINE_PREFIX = re.compile(r"(CLAUDE_CODE|CLAUDE|CC)_(HOOK_)?")
_REAL_VARIABLES = ("CLAUDE_CODE_SESSION_ID",)

# Names that can only mean a part of the event. Others, such as CLAUDE_HOOK_DEBUG, are settings.
_EVENT_DATA = re.compile(
    r"TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|ARGS?|ARGUMENTS|PARAMS?|PARAMETERS|USE|CALL)(_\w+)?"
    r"|TOOL_(NAME|COMMAND|FILE|PATH|FILE_PATHS?|CONTENT|EXIT_CODE|DATA)"
    r"|(HOOK_)?EVENT_(NAME|TYPE|DATA|JSON)|HOOK_(EVENT|INPUT|DATA|PAYLOAD)|STOP_HOOK_ACTIVE"
    r"|(EDITED|CHANGED|MODIFIED)_FILES?|FILE_?PATHS?|USER_(PROMPT|MESSAGE|INPUT)|TRANSCRIPT_PATH"
    r"|ARGUMENTS|NOTIFICATION_(MESSAGE|TITLE|TYPE)",
    re.IGNORECASE,
)
# These mean the event only after the engine's prefix, or as the place where an argument is kept.
_PLAIN_EVENT_DATA = re.compile(
    r"TOOL|FILES?|FILE_?NAME|(BASH_)?COMMAND|CMD|PROMPT|MESSAGE|NOTIFICATION|INPUT|EVENT|PAYLOAD"
    r"|CONTENT|SESSION_ID|TRANSCRIPT|(TARGET|CURRENT)_FILE|JSON_INPUT"
    r"|(TOOL|FILE|EDIT|BASH|COMMAND|PROMPT|LAST)_(\w+_)?"
    r"(STATUS|OUTPUT|RESULT|PATH|COMMAND|CONTENT|TEXT|MESSAGE|TYPE|ID|JSON|SUCCESS|ERROR)",
    re.IGNORECASE,
)
_FOLDERS = {
    r"(PROJECT|WORKSPACE|WORKING|REPO)(_(ROOT|PATH|DIR|DIRECTORY))?|CWD": "CLAUDE_PROJECT_DIR",
    r"PLUGIN_(DIR|PATH)": "CLAUDE_PLUGIN_ROOT",
}


class UnsetVariable(Rule, code="HT301", severity="error or warning"):
    """The engine never sets this variable. The event comes only as JSON on stdin.

    A hook does get `CLAUDE_PROJECT_DIR` and `CLAUDE_CODE_SESSION_ID`; in a plugin,
    `CLAUDE_PLUGIN_ROOT` and `CLAUDE_PLUGIN_DATA`; and on SessionStart, `CLAUDE_ENV_FILE`. A
    variable that the code or the settings' `env` sets is not reported, nor is one that falls back
    on stdin.
    """

    wrong = entry("PostToolUse Edit|Write", 'prettier --write "$CLAUDE_TOOL_FILE_PATH"')
    right = entry("PostToolUse Edit|Write", 'prettier --write "$(jq -r .tool_input.file_path)"')


@check(Run)
def _unset_variables(run: Run) -> Iterator[Finding]:
    behaviour, payload = run.code.behaviour, payload_of(audience_of(run.handler))
    if run.given_variables is None or behaviour.sets_unknown_variables:
        return
    for source, line in behaviour.reads.items():
        if not isinstance(source, Variable) or source.name in _REAL_VARIABLES:
            continue
        if source.name in run.given_variables:
            continue
        fault = _event_variable(run, source, payload) or _folder_variable(run, source)
        if fault:
            yield fault.in_code(run, line)


def _event_variable(run: Run, variable: Variable, payload: Payload) -> Rule | None:
    behaviour, name = run.code.behaviour, variable.name
    prefix = _ENGINE_PREFIX.match(name)
    rest = name[prefix.end() :] if prefix else name
    is_optional = variable in behaviour.checked
    if not (_EVENT_DATA.fullmatch(rest) or (prefix and _PLAIN_EVENT_DATA.fullmatch(rest))):
        # A bare $FILE is the event only in code that has no other way to get it.
        is_bare = rest.upper() in ("FILE", "COMMAND", "PROMPT", "TOOL", "SESSION_ID")
        if not is_bare or is_optional or behaviour.reads_stdin:
            return None
    meant = _fields_meant_by(rest, payload)
    if (not prefix and variable in behaviour.defaulted) or _has_stdin_too(run, variable, meant):
        return None
    message = f"the engine never sets ${name}; a hook gets its event only as JSON on stdin"
    fix = f"use `{reading(meant[0] if meant else (), run.code.language)}`"
    if rest == "SESSION_ID":
        fix = "read `CLAUDE_CODE_SESSION_ID`"
    elif behaviour.reads_stdin:
        fix += ", from the event that the code has already read"
    is_certain = prefix and variable not in behaviour.defaulted
    return UnsetVariable(message, fix, "error" if is_certain else "warning")


def _folder_variable(run: Run, variable: Variable) -> Rule | None:
    name, handler = variable.name, run.handler
    if variable in run.code.behaviour.checked or not name.startswith("CLAUDE_"):
        return None
    if name == "CLAUDE_ENV_FILE" and not classic_event(handler.event).has_env_file:
        message = f"the engine does not set ${name} on {handler.event}"
        return UnsetVariable(message, "do this on SessionStart", "warning")
    real = next((real for guess, real in _FOLDERS.items() if re.fullmatch(guess, name[7:])), name)
    if real == "CLAUDE_PLUGIN_ROOT" and handler.origin.root is None:
        # HT232 reports the braced form, for which the engine refuses the whole handler.
        if handler.origin.kind == "flag" or f"${{{real}}}" in handler.label:
            return None
        message = f"the engine sets ${real} only for the hooks of a plugin"
        return UnsetVariable(message, "write `CLAUDE_PROJECT_DIR`")
    if real == name:
        return None
    return UnsetVariable(f"the engine never sets ${name}", f"write `{real}`")


class MissingArgument(Rule, code="HT302", severity="error or warning"):
    """The code needs an argument that its command does not pass. The engine adds none."""

    wrong = shell_entry("PostToolUse Edit|Write") | shell('prettier --write "$1"')
    right = shell('prettier --write "$(jq -r .tool_input.file_path)"')


@check(Run)
def _missing_arguments(run: Run) -> Iterator[Finding]:
    behaviour, payload = run.code.behaviour, payload_of(audience_of(run.handler))
    if run.argument_count is None or behaviour.has_options:
        return
    numbers = [each.number for each in behaviour.reads if isinstance(each, Argument)]
    # Later arguments are read only where the first that is missing was given.
    argument = Argument(min((n for n in numbers if n > run.argument_count), default=0))
    if argument not in behaviour.reads or argument in behaviour.defaulted:
        return
    aliases = sorted(behaviour.aliases.get(argument, ()))
    names = [n for n in aliases if _EVENT_DATA.fullmatch(n) or _PLAIN_EVENT_DATA.fullmatch(n)]
    meant = _fields_meant_by(names[0], payload) if names else []
    if behaviour.has_modes and not names:
        return
    is_for_event = bool(names or (not aliases and _main_field(payload)))
    if not _is_needed(behaviour, argument, is_for_event):
        return
    if _has_stdin_too(run, argument, meant):
        return
    language = run.code.language
    written = f"argument {argument.number}" if language == "python" else f"${argument.number}"
    message = f"nothing passes {written}; a hook gets its event only as JSON on stdin"
    meant = meant or _main_field(payload)
    fix = f"use `{reading(meant[0] if meant else (), language)}`"
    if len(numbers) > 1:
        fix += "; stdin can be read only once, so keep it in a variable"
    is_certain = argument not in behaviour.checked and not behaviour.reads_stdin
    fault = MissingArgument(message, fix, "error" if is_certain else "warning")
    yield fault.in_code(run, behaviour.reads[argument])


def _is_needed(behaviour: Behaviour, argument: Argument, is_for_event: bool) -> bool:
    """Tell an argument that the code depends on from an optional setting."""
    if behaviour.reads_stdin:
        return is_for_event and argument not in behaviour.checked
    return is_for_event or argument not in behaviour.checked


def _has_stdin_too(run: Run, source: Input, meant: list[FieldPath]) -> bool:
    """Whether the code also gets the same thing from stdin, as code for many tools does."""
    behaviour = run.code.behaviour
    fields = [each for each in behaviour.reads if isinstance(each, Field) and each.path]
    for inputs in behaviour.fallbacks:
        if source in inputs and any(_is_real(each) for each in inputs):
            return True
    if not behaviour.reads_stdin:
        return False
    if source in behaviour.checked and not (fields and meant):
        return True
    return any(run.code.may_read(path) for path in meant)


def _is_real(source: Input) -> bool:
    return isinstance(source, Field) or (
        isinstance(source, Variable) and source.name in _REAL_VARIABLES
    )


def _fields_meant_by(name: str, payload: Payload) -> list[FieldPath]:
    if found := re.fullmatch(
        r"TOOL_(?:(?:INPUT|ARGS?|PARAMS?)_(?!JSON)|(?=FILE|PATH|CO))(\w+)", name
    ):
        key = found[1].lower()
        return payload.meant_by(key, ("tool_input",)) or [("tool_input", key)]
    if re.fullmatch(r"(HOOK_|JSON_)?(INPUT|EVENT|PAYLOAD|DATA)", name, re.IGNORECASE):
        return []
    return payload.meant_by(name)


def _main_field(payload: Payload) -> list[FieldPath]:
    return [path for name in ("command", "file_path", "prompt") for path in payload.meant_by(name)]

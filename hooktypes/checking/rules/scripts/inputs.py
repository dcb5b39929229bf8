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
from hooktypes.checking.rules.scripts.payloads import Payload, audience_of, payload_of, spelled
from hooktypes.checking.rules.scripts.starting import skill_folder_fix
from hooktypes.settings.findings import Finding

_ENGINE_PREFIX = re.compile(r"(CLAUDE_CODE|CLAUDE|CC)_(HOOK_)?")
_REAL_VARIABLES = ("CLAUDE_CODE_SESSION_ID",)

# Names that can only mean a part of the event. Others, such as CLAUDE_HOOK_DEBUG, are settings.
_EVENT_DATA = re.compile(
    r"TOOL_(INPUT|OUTPUT|RESULT|RESPONSE|ARGS?|ARGUMENTS|PARAMS?|PARAMETERS|USE|CALL)(_\w+)?"
    r"|TOOL_(NAME|COMMAND|FILE|PATH|FILE_PATHS?|CONTENT|EXIT_CODE|DATA)"
    r"|(HOOK_)?EVENT_(NAME|TYPE|DATA|JSON)|HOOK_(EVENT|DATA|(INPUT|PAYLOAD)(_FILE)?)"
    r"|STOP_HOOK_ACTIVE"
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
# Names made only of these words mean the event in code that never reads stdin.
_MADE_OF_EVENT_WORDS = re.compile(
    r"((RAW|HOOK|TOOL|EVENT|CALL)_)*(STDIN|INPUT|JSON|PAYLOAD)(_(JSON|DATA|TEXT|INPUT|RAW|STR))*"
    r"|BASH_INPUT|HOOK_(CONTEXT|COMMAND)",
    re.IGNORECASE,
)
_KEYS_OF_EVENTS_ALONE = re.compile(r"tool_(input|name|response)|hook_event_name|stop_hook_active")
# These mean the event in code that never reads stdin, and never asks whether they are set.
_BARE_NAMES = ("FILE", "FILENAME", "COMMAND", "CMD", "PROMPT", "TOOL", "SESSION_ID")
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
    unset, payload = _unset_in(run), payload_of(audience_of(run.handler))
    for_event = [each for each in unset if _stands_for_event(run, each, payload)]
    for variable, line in unset.items():
        if variable in for_event:
            yield _event_variable(run, variable, payload, len(for_event)).in_code(run, line)
        elif fault := _folder_variable(run, variable):
            yield fault.in_code(run, line)


@check(Run)
def _unset_variable_as_stdin(run: Run) -> Iterator[Finding]:
    """As in `echo "$DATA" | hook.py`, where only the script shows that it expects the event."""
    caller, variable = run.caller, run.command and run.command.stdin.variable
    if not caller or not variable or caller.code.behaviour.reads_stdin:
        return
    payload, line = payload_of(audience_of(run.handler)), _unset_in(caller).get(variable)
    expects_event = any(
        _KEYS_OF_EVENTS_ALONE.fullmatch(key)
        for field in run.code.behaviour.fields
        for key in field.path
    )
    if line and expects_event and not _stands_for_event(caller, variable, payload):
        yield _event_variable(caller, variable, payload, 1).in_code(caller, line)


def _unset_in(run: Run) -> dict[Variable, int]:
    """The variables that the code reads and that nothing here sets, each with its line."""
    behaviour = run.code.behaviour
    if run.given_variables is None or behaviour.sets_unknown_variables:
        return {}
    return {
        source: line
        for source, line in behaviour.reads.items()
        if isinstance(source, Variable)
        and source.name not in (*_REAL_VARIABLES, *run.given_variables)
    }


def _without_prefix(name: str) -> str:
    return _ENGINE_PREFIX.sub("", name, count=1) if _ENGINE_PREFIX.match(name) else name


def _stands_for_event(run: Run, variable: Variable, payload: Payload) -> bool:
    behaviour, rest = run.code.behaviour, _without_prefix(variable.name)
    has_prefix = rest != variable.name
    if not has_prefix and variable in behaviour.defaulted:
        return False
    if _has_stdin_too(run, variable, _fields_meant_by(rest, payload)):
        return False
    if _EVENT_DATA.fullmatch(rest) or (has_prefix and _PLAIN_EVENT_DATA.fullmatch(rest)):
        return True
    if _KEYS_OF_EVENTS_ALONE.search(behaviour.parsed.get(variable, "")):
        return True
    # Any other variable is the event only in code that has no other way to get it.
    if behaviour.reads_stdin:
        return False
    if variable in behaviour.parsed:
        keys = set(re.findall(r"\w+", behaviour.parsed[variable])) or run.code.keys
        if keys & _telling_keys(payload) or any(map(_KEYS_OF_EVENTS_ALONE.fullmatch, keys)):
            return True
    is_bare = rest.upper() in _BARE_NAMES and variable not in behaviour.checked
    return is_bare or bool(_MADE_OF_EVENT_WORDS.fullmatch(rest))


def _telling_keys(payload: Payload) -> set[str]:
    """The keys of this event that other JSON, such as a setting, is unlikely to have."""
    keys = set(payload.keys_at(())) - {"model", "effort"}
    return keys | {"command", "file_path"} if "tool_input" in keys else keys


def _event_variable(run: Run, variable: Variable, payload: Payload, count: int) -> Rule:
    """`count` is how many of the code's variables stand for parts of the event."""
    name, rest = variable.name, _without_prefix(variable.name)
    message = f"the engine never sets ${name}; a hook gets its event only as JSON on stdin"
    uses = len(re.findall(rf"""(?:\$\{{?|["']){name}\b""", run.code.uncommented))
    path = next(iter(_fields_meant_by(rest, payload)), ())
    fix = _reading(run, path, is_only_read=count == 1 and uses == 1)
    if rest == "SESSION_ID":
        fix = "read `CLAUDE_CODE_SESSION_ID`"
    elif run.code.language == "shell" and count == 1 < uses and not run.code.behaviour.reads_stdin:
        fix = f"start with `{name}=$(jq -r {spelled(path)});`, as stdin can be read only once"
    is_certain = rest != name and variable not in run.code.behaviour.defaulted
    return UnsetVariable(message, fix, "error" if is_certain else "warning")


def _reading(run: Run, path: FieldPath, is_only_read: bool) -> str:
    """The fix that gets this field from stdin, which can be read only once."""
    is_only_read &= not run.code.behaviour.reads_stdin
    if run.code.language == "python":
        keys = "".join(f'["{key}"]' for key in path)
        if is_only_read:
            return f"use `json.load(sys.stdin){keys}`"
        return f"read stdin once, with `event = json.load(sys.stdin)`, and use `event{keys}`"
    if is_only_read:
        return f"use `$(jq -r {spelled(path)})`" if path else "use `$(cat)`"
    use = f'$(printf %s "$event" | jq -r {spelled(path)})'
    return f"read stdin once, with `event=$(cat);`, and use `{use}`"


def _folder_variable(run: Run, variable: Variable) -> Rule | None:
    name, handler = variable.name, run.handler
    if variable in run.code.behaviour.defaulted:
        return None
    if re.fullmatch(r"(CLAUDE_)?SKILL_(DIR|ROOT|PATH)", name) and (
        name.startswith("CLAUDE_") or (handler.origin.kind == "skill" and run.script is None)
    ):
        return UnsetVariable(
            f"the engine does not set ${name} for a hook", skill_folder_fix(handler)
        )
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
    uses = len(re.findall(r"\$\{?[1-9@]|argv\[", run.code.uncommented))
    fix = _reading(run, meant[0] if meant else (), is_only_read=len(numbers) == 1 and uses <= 1)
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
    fields = [each for each in behaviour.fields if each.path]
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

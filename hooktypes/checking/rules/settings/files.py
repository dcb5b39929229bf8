"""Files that the engine refuses, in whole or in part. `settings/reading/` notes most of these."""

from collections.abc import Iterator

from hooktypes.checking.rules.examples import entry, file, handler_json, module, settings
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings import findings
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import Configuration
from hooktypes.settings.switches import disabler_of

_SETTINGS = ".claude/settings.json"
_GROUPS = '[{"hooks": [{"type": "command", "command": "true"}]}]'


class Unreadable(Rule, code=findings.UNREADABLE):
    """The file is missing, is not UTF-8, or is invalid JSON or YAML.

    It is also reported where a plugin or a marketplace names a file or a folder that is missing.
    """

    wrong = file(_SETTINGS, '{"hooks": {},}')
    right = file(_SETTINGS, '{"hooks": {}}')


class OverLimit(Rule, code=findings.OVER_LIMIT):
    """The file is over a limit of size or nesting, which the message names."""

    wrong = file(_SETTINGS, '{"notes":', "[" * 65, "]" * 65 + "}")
    right = file(_SETTINGS, '{"notes": []}')


class Voided(Rule, code=findings.VOIDED):
    """A malformed entry under PreToolUse or PermissionRequest voids the whole file.

    So does `"strict": false` in the marketplace entry of a plugin that has a manifest, if the
    entry lists hooks, commands, agents or skills.
    """

    wrong = entry("PreToolUse", timeout="5")
    right = entry("PreToolUse", timeout=5)


class SkippedEntry(Rule, code=findings.SKIPPED_ENTRY):
    """The engine skips this malformed entry, and keeps the rest of the file."""

    wrong = settings("Stop", {"command": "true"})
    right = entry("Stop")


class UnknownEvent(Rule, code=findings.UNKNOWN_EVENT):
    """There is no such event."""

    wrong = entry("PostToolCall")
    right = entry("PostToolUse")


class Misplaced(Rule, code=findings.MISPLACED, severity="error or warning"):
    """Hooks stand where the engine does not look, or a marketplace's entry replaces them.

    The warning is for a misplaced key.
    """

    wrong = settings("PreToolUse", handler_json(matcher="Bash"))
    right = entry("PreToolUse Bash")


class RepeatedKey(Rule, code=findings.REPEATED_KEY):
    """A repeated key hides the earlier one."""

    wrong = file(_SETTINGS, '{"hooks": {', f'  "Stop": {_GROUPS},', '  "Stop": []', "}}")
    right = entry("Stop")


class NotEdited(Rule, code=findings.NOT_EDITED):
    """`hooktypes install` left the file unchanged, because editing it was unsafe or failed."""

    wrong = module('on(Bash).deny("no shell")') | file(_SETTINGS, '{"hooks": {"PreToolUse": {}}}')
    right = file(_SETTINGS, '{"hooks": {"PreToolUse": []}}')


@check(Configuration)
def _noted_while_reading(configuration: Configuration) -> Iterator[Finding]:
    for source in configuration.sources:
        yield from source.problems


class Disabled(Rule, code="HT208", severity="warning"):
    """A setting turns these hooks off."""

    wrong = file(_SETTINGS, '{"disableAllHooks": true,', f' "hooks": {{"Stop": {_GROUPS}}}}}')
    right = entry("Stop")


@check(Configuration)
def _disabled(configuration: Configuration) -> Iterator[Finding]:
    for source in configuration.sources:
        if source.handlers and (switch := disabler_of(source, configuration)):
            message = f'"{switch.key}" turns off the hooks in {source.origin.file}'
            yield Disabled(message, "remove it to run them").at(switch.file, switch.line)

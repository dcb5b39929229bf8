"""Handlers and options that the engine accepts and then does not honour."""

import re
from collections.abc import Hashable, Iterator

from hooktypes.catalog.classic import classic_event
from hooktypes.checking.rules.examples import (
    entry,
    handler_json,
    settings,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings.duplicates import identity
from hooktypes.settings.findings import Finding, Splice
from hooktypes.settings.model import (
    SETTINGS_KINDS,
    BaseHandler,
    CommandHandler,
    Configuration,
    Handler,
    HttpHandler,
)
from hooktypes.settings.variables import header_variables

_SECONDS_IN_A_DAY = 86_400
_URL = "http://127.0.0.1:8765/"


def is_installed(handler: BaseHandler) -> bool:
    """Whether `hooktypes install` wrote this entry."""
    return isinstance(handler.raw.get("hooktypes"), dict)


class UnsupportedHandler(Rule, code="HT233", severity="error or warning"):
    """The URL is not HTTP, or a handler on SessionStart or Setup is not a command.

    It is a warning for `mcp_tool`.
    """

    wrong = entry("SessionStart", url=_URL)
    right = entry("SessionStart")


@check(BaseHandler)
def _unsupported(handler: BaseHandler) -> Iterator[Finding]:
    event, fix = handler.event, "use a command handler"
    if handler.type == "mcp_tool" and classic_event(event).is_at_startup:
        message = f"no MCP server is connected yet when {event} fires at launch"
        yield UnsupportedHandler(message, fix, "warning").at_key(handler, "type")
    elif handler.type != "command" and classic_event(event).is_at_startup:
        message = f"{event} does not run {handler.type} handlers"
        yield UnsupportedHandler(message, fix).at_key(handler, "type")
    if isinstance(handler, HttpHandler) and not re.match("(?i)https?://", handler.url):
        message = f'"{handler.url}" is not an HTTP address, so every request fails'
        yield UnsupportedHandler(message, "start it with http:// or https://").at_key(
            handler, "url"
        )


class IgnoredOption(Rule, code="HT234", severity="warning"):
    """`once` or `onFailure` has no effect there."""

    wrong = entry("PreToolUse", once=True)
    right = entry("PreToolUse")


@check(BaseHandler)
def _ignored_options(handler: BaseHandler) -> Iterator[Finding]:
    def ignored(key: str, message: str, fix: str) -> Finding:
        return IgnoredOption(message, fix).at_key(handler, key)

    if handler.once and handler.origin.kind != "skill":
        yield ignored("once", '"once" works only in a skill', "remove it")
    elif handler.once and handler.matcher is None:
        yield ignored("once", '"once" works only in a group with a matcher', "add a matcher")
    if handler.on_failure == "block":
        if isinstance(handler, CommandHandler) and handler.async_:
            yield ignored("async", "an async handler cannot block", 'remove "async"')
        elif classic_event(handler.event).refusal_prolongs:
            message = f'{handler.event} ignores "onFailure"'
            yield ignored("onFailure", message, "exit with 2 to block")


class TimeoutInMilliseconds(Rule, code="HT340", severity="warning"):
    """`timeout` is in seconds, and this one looks like milliseconds.

    People who mean seconds write whole minutes or hours, such as 1200 or 3600. So a multiple of
    500 from 1,000 up, or anything over a day, is taken for milliseconds.
    """

    has_one_cause = True
    wrong = entry("Stop", timeout=30000)
    right = entry("Stop", timeout=30)


@check(BaseHandler)
def _timeout_in_milliseconds(handler: BaseHandler) -> Iterator[Finding]:
    seconds = handler.timeout or 0
    if _looks_like_milliseconds(seconds) and not is_installed(handler):
        message = (
            f'"timeout" is in seconds, so a hung handler is waited for {seconds / 60:,.0f} minutes'
        )
        old, new = f"{seconds:.15g}", f"{seconds / 1000:.15g}"
        # A number such as 999999 may simply stand for "never".
        is_certain = seconds % 500 == 0 and not _looks_like_milliseconds(seconds / 1000)
        splice = Splice(handler.line_of("timeout"), "timeout", old, 0, len(old), new)
        fix, splices = f'write `"timeout": {new}`', [splice] if is_certain else []
        yield TimeoutInMilliseconds(message, fix, splices=splices).at_key(handler, "timeout")


def _looks_like_milliseconds(timeout: float) -> bool:
    return timeout > _SECONDS_IN_A_DAY or (timeout >= 1000 and timeout % 500 == 0)


class PluginTimeoutIgnored(Rule, code="HT237", severity="warning"):
    """A plugin's `timeout` does not raise the 1.5 seconds that SessionEnd handlers get.

    Only a `timeout` in a settings file does. Start longer work in the background, and return.
    """

    wrong = settings("SessionEnd", handler_json("make backup", timeout=30), path="hooks/hooks.json")
    right = settings(
        "SessionEnd", handler_json("nohup make backup >/dev/null 2>&1 &"), path="hooks/hooks.json"
    )


@check(Configuration)
def _plugin_timeouts(configuration: Configuration) -> Iterator[Finding]:
    ending = [each for each in configuration.handlers if each.event == "SessionEnd"]
    raised = [each.timeout or 0 for each in ending if each.origin.kind in SETTINGS_KINDS]
    limit = max([classic_event("SessionEnd").timeout, *raised])
    for each in ending:
        is_awaited = not (isinstance(each, CommandHandler) and each.async_)
        if each.origin.kind == "plugin" and is_awaited and (each.timeout or 0) > limit:
            message = f'in a plugin, this handler is stopped after {limit:g} s despite "timeout"'
            fix = 'remove "timeout", and start longer work in the background'
            yield PluginTimeoutIgnored(message, fix).at_key(each, "timeout")


class EmptyHeader(Rule, code="HT235"):
    """A header's variable is missing from `allowedEnvVars`, so it is sent empty."""

    wrong = entry("PreToolUse", url=_URL, headers={"X-Key": "$KEY"})
    right = entry("PreToolUse", url=_URL, headers={"X-Key": "$KEY"}, allowedEnvVars=["KEY"])


@check(HttpHandler)
def _empty_headers(handler: HttpHandler) -> Iterator[Finding]:
    for header, value in handler.headers.items():
        for name in header_variables(value):
            if name not in handler.allowed_env_vars:
                message = f"${name} is sent as empty text in the {header} header"
                fix = f'add "{name}" to "allowedEnvVars"'
                yield EmptyHeader(message, fix).at_key(handler, "headers")


class ReplacedDuplicate(Rule, code="HT236", severity="warning"):
    """A duplicate with other options runs in place of this handler.

    Of equal handlers the engine runs only the last, so the options of the others are lost.
    """

    wrong = settings("PreToolUse", handler_json(timeout=5), handler_json())
    right = entry("PreToolUse", timeout=5)


@check(Configuration)
def _duplicates(configuration: Configuration) -> Iterator[Finding]:
    last: dict[Hashable, Handler] = {}
    live = [h for source in configuration.sources if not source.voided_by for h in source.handlers]
    for each in reversed(live):
        kept = last.setdefault((identity(each), each.matcher or "*"), each)
        keys = ("timeout", "onFailure", "async", "headers")
        if lost := [key for key in keys if key in each.raw and each.raw[key] != kept.raw.get(key)]:
            message = f'its duplicate at {kept.place} runs instead, without this "{lost[0]}"'
            yield ReplacedDuplicate(message, "keep one of the two").at(each.file, each.line)

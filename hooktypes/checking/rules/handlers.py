"""Handlers and options that the engine accepts and then does not honour."""

from collections.abc import Hashable, Iterator

from hooktypes.checking.rules.fault import Fault
from hooktypes.settings import codes
from hooktypes.settings.duplicates import identity
from hooktypes.settings.events import EVENTS_IGNORING_ON_FAILURE, STARTUP_EVENTS
from hooktypes.settings.findings import Finding
from hooktypes.settings.model import CommandHandler, Configuration, Handler, HttpHandler
from hooktypes.settings.switches import disabler_of
from hooktypes.settings.variables import header_variables

_SECONDS_IN_A_DAY = 86_400


def check_options(handler: Handler) -> Iterator[Finding]:
    for key, fault in _faults(handler):
        yield fault.at(handler.file, handler.line_of(key))


def _faults(handler: Handler) -> Iterator[tuple[str, Fault]]:
    event = handler.event
    if handler.type == "mcp_tool" and event in STARTUP_EVENTS:
        message = f"no MCP server is connected yet when {event} fires at launch"
        yield "type", Fault(codes.UNSUPPORTED_HANDLER, message, "use a command handler", "warning")
    elif handler.type != "command" and event in STARTUP_EVENTS:
        message = f"{event} does not run {handler.type} handlers"
        yield "type", Fault(codes.UNSUPPORTED_HANDLER, message, "use a command handler")
    if handler.once and handler.origin.kind != "skill":
        yield "once", _ignored('"once" works only in a skill', "remove it")
    elif handler.once and handler.matcher is None:
        yield "once", _ignored('"once" works only in a group with a matcher', "add a matcher")
    if handler.on_failure == "block":
        if isinstance(handler, CommandHandler) and handler.async_:
            yield "async", _ignored("an async handler cannot block", 'remove "async"')
        elif event in EVENTS_IGNORING_ON_FAILURE:
            yield "onFailure", _ignored(f'{event} ignores "onFailure"', "exit with 2 to block")
    if handler.timeout and _looks_like_milliseconds(handler.timeout) and not is_installed(handler):
        seconds = handler.timeout
        message = (
            f'"timeout" is in seconds, so a hung handler is waited for {seconds / 60:,.0f} minutes'
        )
        fix = f'write `"timeout": {seconds / 1000:g}`'
        yield "timeout", Fault(codes.TIMEOUT_IN_MILLISECONDS, message, fix, "warning")
    if isinstance(handler, HttpHandler):
        yield from _http_faults(handler)


def is_installed(handler: Handler) -> bool:
    """Whether `hooktypes install` wrote this entry."""
    return isinstance(handler.raw.get("hooktypes"), dict)


def _looks_like_milliseconds(timeout: float) -> bool:
    """People who mean seconds write whole minutes or hours, such as 1200 or 3600."""
    return timeout > _SECONDS_IN_A_DAY or (timeout >= 1000 and timeout % 500 == 0)


def _ignored(message: str, fix: str) -> Fault:
    return Fault(codes.IGNORED_OPTION, message, fix, "warning")


def _http_faults(handler: HttpHandler) -> Iterator[tuple[str, Fault]]:
    if not handler.url.lower().startswith(("http://", "https://")):
        message = f'"{handler.url}" is not an HTTP address, so every request fails'
        yield "url", Fault(codes.UNSUPPORTED_HANDLER, message, "start it with http:// or https://")
    for header, value in handler.headers.items():
        for name in header_variables(value):
            if name not in handler.allowed_env_vars:
                message = f"${name} is sent as empty text in the {header} header"
                fix = f'add "{name}" to "allowedEnvVars"'
                yield "headers", Fault(codes.EMPTY_HEADER, message, fix)


def check_duplicates(configuration: Configuration) -> Iterator[Finding]:
    """The engine runs only the last of equal handlers, so the options of the others are lost."""
    last: dict[Hashable, Handler] = {}
    live = [h for source in configuration.sources if not source.voided_by for h in source.handlers]
    for handler in reversed(live):
        kept = last.setdefault((identity(handler), handler.matcher or "*"), handler)
        keys = ("timeout", "onFailure", "async", "headers")
        if lost := [
            key for key in keys if key in handler.raw and handler.raw[key] != kept.raw.get(key)
        ]:
            message = f'its duplicate at {kept.place} runs instead, without this "{lost[0]}"'
            fault = Fault(codes.REPLACED_DUPLICATE, message, "keep one of the two", "warning")
            yield fault.at(handler.file, handler.line)


def check_disabled(configuration: Configuration) -> Iterator[Finding]:
    for source in configuration.sources:
        if source.handlers and (switch := disabler_of(source, configuration)):
            message = f'"{switch.key}" turns off the hooks in {source.origin.file}'
            fault = Fault(codes.DISABLED, message, "remove it to run them", "warning")
            yield fault.at(switch.file, switch.line)

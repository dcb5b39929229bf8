"""The `matcher` of a settings group: a list of exact names, or else a regex."""

import os
import re
from collections.abc import Mapping

from hooktypes.catalog.classic import classic_event
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.regexp import RegExp
from hooktypes.settings.aliases import all_names, current_name

MATCH_ALL = (None, "", "*")

_NAME_LIST = re.compile(r"[A-Za-z0-9_|, -]+")
_STRICT_NAME_LIST = re.compile(r"[A-Za-z0-9_|]+")


def matcher_field(event: str) -> str | None:
    """The payload field that matchers read on `event`, or None where they are ignored."""
    return classic_event(event).matcher_field


def matcher_value(payload: Mapping[str, object]) -> str | None:
    """The text that matchers are compared with for this wire payload."""
    field = matcher_field(str(payload.get("hook_event_name")))
    value = payload.get(field) if field else None
    if not isinstance(value, str):
        return None
    return os.path.basename(value) if field == "file_path" else value


def listed_names(event: str, matcher: str) -> list[str] | None:
    """The exact names that `matcher` lists, or None if the engine reads it as a regex."""
    syntax = _STRICT_NAME_LIST if classic_event(event).has_strict_matcher else _NAME_LIST
    if not syntax.fullmatch(matcher):
        return None
    return [name for part in re.split(r"[|,]", matcher) if (name := part.strip())]


def matcher_fires(event: str, matcher: str | None, value: str | None) -> bool:
    """Whether a group with this `matcher` fires when the event's matched field holds `value`."""
    return matcher_miss(event, matcher, value) is None


def matcher_miss(event: str, matcher: str | None, value: str | None) -> str | None:
    """Why the matcher does not fire, or None if it does."""
    field = matcher_field(event)
    if matcher is None or matcher in MATCH_ALL or field is None or value is None:
        return None
    of_tool = classic_event(event).carries_call
    subject = f'{"the file name" if field == "file_path" else field} "{value}"'
    names = listed_names(event, matcher)
    if names is not None:
        if value in (map(current_name, names) if of_tool else names):
            return None
        return f'matcher "{matcher}" is a list of exact names, and {subject} is not among them'
    try:
        regex = RegExp(matcher)
    except MatcherError:
        return f'matcher "{matcher}" is not a valid JavaScript regex, so it never fires'
    if any(map(regex.search, all_names(value) if of_tool else [value])):
        return None
    return f'matcher "{matcher}" is a regex, and it finds nothing in {subject}'

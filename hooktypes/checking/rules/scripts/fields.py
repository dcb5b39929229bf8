"""Fields that a handler's code reads, and that its event never has."""

from collections.abc import Callable, Iterator, Sequence

from hooktypes.analysis.scripts.runs import Code
from hooktypes.analysis.scripts.values import Field, FieldPath
from hooktypes.catalog import current
from hooktypes.catalog.classic import CLASSIC_EVENTS, classic_event
from hooktypes.checking.rules.examples import (
    python,
    python_entry,
)
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checking.rules.scripts.payloads import (
    Audience,
    Payload,
    audience_of,
    payload_of,
    spelled,
)
from hooktypes.checking.rules.scripts.subjects import SharedCode
from hooktypes.checking.rules.settings.tool_names import RETIRED_TOOLS
from hooktypes.settings.findings import Finding

# A loaded file that reads more fields than this is taken for a library.
_FIELDS_OF_ONE_PURPOSE = 3


class MissingField(Rule, code="HT303", severity="error or warning"):
    """No payload that reaches the handler has this field.

    The catalogue is narrowed by the entry's event, `matcher` and `if`; a tool that it does not
    know may have any input. A field with a real fallback, as in `.tool_response // .tool_result`,
    is not reported, nor is one that another handler of the same script gets.
    """

    wrong = python_entry("UserPromptSubmit") | python('print(json.load(sys.stdin).get("input"))')
    right = python('print(json.load(sys.stdin)["prompt"])')


@check(SharedCode)
def _missing_fields(shared: SharedCode) -> Iterator[Finding]:
    runs = [run for run in shared.runs if run.gets_event]
    paths = {
        source.path: line
        for run in runs[:1]
        for source, line in run.code.behaviour.reads.items()
        if isinstance(source, Field) and source.path
    }
    if not paths:
        return
    code = runs[0].code
    audiences = list(dict.fromkeys(audience_of(run.handler) for run in runs))
    payloads = [payload_of(each) for each in (*audiences, *_also_served(code, audiences))]

    def is_live(path: FieldPath) -> bool:
        return any(payload.missing_part(path) is None for payload in payloads)

    excused = _with_live_fallback(code, is_live)
    for path, line in paths.items():
        # A longer path is wrong in the same way as its start, which is reported instead.
        if is_live(path) or not is_live(path[:-1]) or path in excused:
            continue
        if any(path[: len(added)] == added for added in code.behaviour.added_fields):
            continue
        if _serves_others(path, line, shared, is_live):
            continue
        at = next(at for at, each in enumerate(payloads) if not each.missing_part(path[:-1]))
        meant = payloads[at].meant_by(path[-1], path[:-1])
        likeliest = [each for each in meant if each[:-1] == meant[0][:-1]]
        is_read_too = any(code.may_read(each, unless_key=path[-1]) for each in likeliest)
        if at < len(audiences) and not is_read_too:
            fault = _fault(path, audiences[at], payloads[at], meant, code)
            yield fault.in_code(runs[0], line)


def _serves_others(
    path: FieldPath, line: int, shared: SharedCode, is_live: Callable[[FieldPath], bool]
) -> bool:
    """A file that scripts load may read fields for events and tools that this one never gets."""
    run, code = shared.runs[0], shared.runs[0].code
    if run.caller and run.command and not run.head:
        # Inline code, such as `python3 -c`, belongs to the file that holds it.
        is_loaded = run.caller.code.sources.part_at(run.command.line).path
        return bool(is_loaded) and _is_in_any(path, _all_events(None))
    if not (file := code.sources.part_at(line).path):
        return False
    audiences = list(map(audience_of, shared.loaders[file]))
    behaviour, part_at = code.behaviour, code.sources.part_at
    paths = [each.path for each in behaviour.fields if part_at(behaviour.reads[each]).path == file]
    if len(paths) > _FIELDS_OF_ONE_PURPOSE:
        audiences += _all_events(None)
    elif any(is_live(each) for each in paths if each != path[: len(each)]):
        audiences += _all_events(tuple(current().tool_names))
    return _is_in_any(path, audiences)


def _all_events(tools: tuple[str, ...] | None) -> list[Audience]:
    return [Audience(e, tools if classic_event(e).carries_call else None) for e in CLASSIC_EVENTS]


def _is_in_any(path: FieldPath, audiences: Sequence[Audience]) -> bool:
    return any(payload_of(each).missing_part(path) is None for each in audiences)


def _also_served(code: Code, audiences: Sequence[Audience]) -> Iterator[Audience]:
    """Code that asks which event or tool it has may have branches for those that it names."""
    reads = code.behaviour.reads
    if Field(("hook_event_name",)) in reads or code.behaviour.has_modes:
        others = code.words.intersection(CLASSIC_EVENTS) - {each.event for each in audiences}
        yield from (Audience(event, None) for event in sorted(others))
    if Field(("tool_name",)) in reads:
        tools = code.words.intersection((*current().tool_names, *RETIRED_TOOLS))
        tools |= {word for word in code.words if word.startswith("mcp_")}
        for event in dict.fromkeys(each.event for each in audiences):
            if tools and classic_event(event).carries_call:
                yield Audience(event, tuple(sorted(tools)))


def _with_live_fallback(code: Code, is_live: Callable[[FieldPath], bool]) -> set[FieldPath]:
    """The fields beside which a real one is tried, as in `.tool_response // .tool_result`."""
    excused = set()
    for inputs in code.behaviour.fallbacks:
        paths = [each.path for each in inputs if isinstance(each, Field)]
        if any(map(is_live, paths)):
            excused |= {path[:length] for path in paths for length in range(len(path) + 1)}
    return excused


def _fault(
    path: FieldPath, audience: Audience, payload: Payload, meant: Sequence[FieldPath], code: Code
) -> Rule:
    where = audience.event if len(path) == 1 else audience
    message = f"{where} has no {spelled(path)}, so this never gets a value"
    if not meant:
        keys = payload.keys_at(path[:-1])
        # The fields that are particular to an event come after its name.
        keys = keys[keys.index("hook_event_name") + 1 :] if "hook_event_name" in keys[:-1] else keys
        fix = f"read a field that is there, such as {', '.join(keys[:5])}" if keys else "remove it"
    elif code.language == "python" and meant[0][:-1] == path[:-1]:
        fix = f'write `"{meant[0][-1]}"`'
    elif code.language == "python":
        fix = "read `" + "".join(f'["{key}"]' for key in meant[0]) + "` of the event"
    else:
        fix = f"write `{spelled(meant[0])}`"
    # A tool's result may hold more than the engine declares.
    is_certain = len(path) == 1 or (audience.is_exact and path[0] != "tool_response")
    # With nothing to put in its place, it may be one of many fields that a logger tries.
    is_certain &= bool(meant) or len(code.behaviour.fields) <= 2
    return MissingField(message, fix, "error" if is_certain else "warning")

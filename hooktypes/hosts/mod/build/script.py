"""`hooks/register.js`: every `on`, `$` call and tier that the plugin uses, spelt out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from hooktypes.analysis.call_sites import refuses_on_failure
from hooktypes.events.refusals import only_decides, refusal
from hooktypes.hosts.mod.build.sites import sites_of
from hooktypes.hosts.mod.build.survey import attributes_read, tiers_of, wants_envelope
from hooktypes.loading import LoadError
from hooktypes.matching import nodes

if TYPE_CHECKING:
    from hooktypes.chain.registration import Registration
    from hooktypes.hosts.mod.build.survey import Calls
    from hooktypes.hosts.mod.build.variants import BuiltHook
    from hooktypes.matching.nodes import Node

_TEMPLATE = """\
// Written by `hooktypes build`; do not edit. The hooks themselves are in ../python.

import {{ Bridge }} from "./bridge.js"

const settings = {settings}

const hooks = [
{hooks}
]

function host($) {{
  return {{
    root: () => $.plugin.root,
    chosenPython: () => $.env.get("HOOKTYPES_PYTHON"),
    open: (request) => $.process.open(request),
    send: (request) => $.process.send(request),
    read: (request) => $.process.read(request),
    close: (request) => $.process.close(request),
    log: (text, options) => $.ui.log(text.slice(0, 2000) || " ", options),
{envelope}{at_exit}\
    api: {{
{calls}\
    }},
  }}
}}

export function register(on, options) {{
  const python = new Bridge(settings, options)
{registrations}
}}
"""
_ENVELOPE = """\
    envelope: async () => ({ cwd: await $.session.cwd(), session_id: await $.session.id() }),
"""
_AT_EXIT = """\
    spawn: (request) => $.process.spawn(request),
    write: (path, text) => $.fs.write(path, text),
"""
_EXIT_EVENTS = ("session.end", "classic.SessionEnd", "session.state")


def register_js(settings: Mapping[str, object], hooks: list[BuiltHook], calls: Calls) -> str:
    described = [_described(hook) for hook in hooks]
    patterns = [clause.pattern for hook in hooks for clause in hook.clauses]
    bare: set[str] = set()
    return _TEMPLATE.format(
        settings=json.dumps(settings),
        hooks="\n".join(f"  {json.dumps(each)}," for each in described),
        envelope=_ENVELOPE * any("envelope" in each for each in described),
        at_exit=_AT_EXIT * any(one.selects(name) for one in patterns for name in _EXIT_EVENTS),
        calls="".join(
            f"      {line}\n" for name in sorted(calls.names) for line in _call(name, calls)
        ),
        registrations="\n".join(
            line for number, hook in enumerate(hooks) for line in _registrations(number, hook, bare)
        ),
    )


def _described(hook: BuiltHook) -> dict[str, object]:
    first = hook.forms[0]
    is_plain_refusal = all(form._refuses_on_failure for form in hook.forms)
    facts = {
        "id": hook.id,
        "name": first._name,
        "trace": any("trace" in attributes_read(form) for form in hook.forms),
        "envelope": any([wants_envelope(form) for form in hook.forms]),
        "catch": is_plain_refusal and "refuse",
        "reason": first._refusal_reason,
        "refusals": any(map(refuses_on_failure, hook.forms)) and _refusals(hook),
    }
    return {key: value for key, value in facts.items() if value}


def _refusals(hook: BuiltHook) -> list[dict[str, Any]]:
    """Each way that its events are refused, with null where the reason goes."""
    events: dict[tuple[str, bool], list[str]] = {}
    for name in dict.fromkeys(name for clause in hook.clauses for name in clause.names()):
        if result := refusal(hook.forms[0]._catalog, name, None):
            events.setdefault((json.dumps(result), only_decides(name)), []).append(name)
    return [
        {"events": names, "result": json.loads(result), "evenAfterNext": is_never_late}
        for (result, is_never_late), names in events.items()
    ]


def _call(name: str, calls: Calls) -> Iterator[str]:
    if not re.fullmatch(r"[A-Za-z]\w*\.[A-Za-z]\w*", name, re.ASCII):
        raise LoadError(f"the catalogue's api call {name!r} is no JavaScript name")
    key = json.dumps(name)
    if name not in calls.literals:
        # Python has one None, and the engine wants undefined for "no status".
        arguments = "text ?? undefined, ...rest" if name == "ui.status" else "...rest"
        yield f"{key}: ({arguments.replace(' ?? undefined', '')}) => $.{name}({arguments}),"
        return
    yield f"{key}: (first, ...rest) => {{"
    for literal in sorted(calls.literals[name]):
        texts = [json.dumps(part) for part in literal]
        test, spelt = f"first === {texts[0]}", texts[0]
        if name.startswith("state."):
            test = f"first.plugin === {texts[0]} && first.key === {texts[1]}"
            spelt = f"{{ plugin: {texts[0]}, key: {texts[1]} }}"
        rest = {"state.set": ", rest[0], rest[1]", "env.set": ", rest[0] ?? undefined"}.get(
            name, ""
        )
        yield f"  if ({test}) return $.{name}({spelt}{rest})"
    yield "  throw new Error(`${JSON.stringify(first)} was not seen when the plugin was built`)"
    yield "},"


def _registrations(number: int, hook: BuiltHook, bare: set[str]) -> Iterator[str]:
    first = hook.forms[0]
    handlers = [form._handler for form in hook.forms if form._handler]
    for pattern, matcher in sites_of(first._catalog, hook.clauses, hook.varying):
        arguments = [json.dumps(pattern)]
        # The engine refuses a pattern that is hooked twice with no matcher.
        if matcher[1] or pattern in bare:
            arguments.append(_literal(matcher))
        else:
            bare.add(pattern)
        arguments.append(_function(number, first, [form.hook for form in hook.forms]))
        caught = f"\n    .catch({_function(number, first, handlers)})" if handlers else ""
        yield f"  on({', '.join(arguments)}){caught}"


def _function(number: int, hook: Registration, functions: list[Any]) -> str:
    tiers = sorted({tier for function in functions for tier in tiers_of(function)})
    ways = ", ".join(f"{tier}: (e) => next.to(e, {json.dumps(tier)})" for tier in tiers)
    arguments = f"host($), hooks[{number}], e, next" + f", {{ {ways} }}" * bool(tiers)
    if hook._streams:
        return f"async function* ($, e, next) {{ return yield* python.stream({arguments}) }}"
    return f"($, e, next) => python.hook({arguments})"


def _literal(node: Node) -> str:
    kind, value = node
    if kind == nodes.OBJECT:
        return f"{{{', '.join(f'{json.dumps(key)}: {_literal(inner)}' for key, inner in value)}}}"
    if kind == nodes.ANY_OF:
        return f"[{', '.join(map(_literal, value))}]"
    if kind == nodes.REGEX:
        return f"new RegExp({json.dumps(value.source)}, {json.dumps(value.flags)})"
    return json.dumps(value)

"""`hooks/register.js`: every `on`, `$` call and tier that the plugin uses, spelt out."""

import json
import re
from collections.abc import Iterator, Mapping

from hooktypes.analysis.hooks.scan import scan
from hooktypes.catalog.names import short
from hooktypes.chain.failure_policy import refusal_rule
from hooktypes.chain.hook import SKILL_COMMAND, Hook
from hooktypes.hosts.classic.needs import judges_skills
from hooktypes.installing.mods.build.sites import sites_of
from hooktypes.installing.mods.build.survey import Calls, tiers_named, wants_envelope
from hooktypes.installing.mods.build.variants import BuiltHook
from hooktypes.loading import LoadError
from hooktypes.matching import nodes
from hooktypes.ui.callbacks import TIMER_CALLS, draws

_TEMPLATE = """\
// Written by `hooktypes build`; do not edit. The hooks themselves are Python functions.

import {{ Bridge }} from "./bridge.js"

const settings = {settings}

const hooks = [
{hooks}
]

function host($) {{
  return {{
    root: () => $.plugin.root,
    chosenPython: () => $.env.get("HOOKTYPES_PYTHON"),
    hookEnv: () => $.process.hookEnv(),
    projectRoot: () => $.session.root(),
    open: (request) => $.process.open(request),
    send: (request) => $.process.send(request),
    read: (request) => $.process.read(request),
    close: (request) => $.process.close(request),
    log: (text, options) => $.ui.log(text.slice(0, 2000) || " ", options),
{envelope}{drawing}{at_exit}{sleep}\
    api: {{
{calls}\
    }},
  }}
}}

export function register(on, options) {{
  const python = new Bridge(settings, hooks, options)
{registrations}
}}
"""
_ENVELOPE = """\
    envelope: async () => ({ cwd: await $.session.cwd(), session_id: await $.session.id() }),
"""
_DRAWING = """\
    elements: (e) => $.ui.resolve(e),
    redraw: () => $.ui.invalidate("ui.render"),
"""
_AT_EXIT = """\
    spawn: (request) => $.process.spawn(request),
    write: (path, text) => $.fs.write(path, text),
"""
# children.js explains these two.
_SLEEP = """\
    sleep: (ms, options) => $.clock.sleep(ms, options),
"""
_CARRIER = '  on("clock.sleep", {"ms": 0.0625}, ($, e, next) => python.carry(e, next))'
# An older engine would not load a plugin that names this event, and no guard could then say so.
_SKILLS_GLOB, _SKILLS_MATCHER = "classic.*", json.dumps({"hook_event_name": short(SKILL_COMMAND)})
_EXIT_EVENTS = ("session.end", "classic.SessionEnd", "session.state")
_IS_ATOM = "first.plugin === {0} && first.key === {1}"
_ATOM = "{{ plugin: {0}, key: {1}, id: first.id }}"
# The calls that must name something by a literal: how to test for one, and the call's arguments.
_LITERAL_CALLS = {
    "env.get": ("first === {0}", "{0}"),
    "env.set": ("first === {0}", "{0}, rest[0] ?? undefined"),
    "state.get": (_IS_ATOM, _ATOM),
    "state.set": (_IS_ATOM, _ATOM + ", rest[0], rest[1]"),
    "ui.render": (
        "first.plugin === {0} && first.component === {1}",
        "{{ plugin: {0}, component: {1}, props: first.props, requestId: first.requestId }}",
    ),
}


def register_js(settings: Mapping[str, object], hooks: list[BuiltHook], calls: Calls) -> str:
    described = [_described(hook) for hook in hooks]
    if any("envelope" in each and "refusals" in each for each in described):
        # Any function may rewrite a call, which the guards then judge within its own run.
        described = [each | {"envelope": True} for each in described]
    patterns = [clause.pattern for hook in hooks for clause in hook.clauses]
    runs_programs = "process.run" in calls.names
    hears_exit = any(one.selects(name) for one in patterns for name in _EXIT_EVENTS)
    lines = [_CARRIER] if runs_programs else []
    lines += _registrations(hooks)
    return _TEMPLATE.format(
        settings=json.dumps(settings),
        hooks="\n".join(f"  {json.dumps(each)}," for each in described),
        envelope=_ENVELOPE if any("envelope" in each for each in described) else "",
        drawing=_DRAWING if any("draws" in each for each in described) else "",
        at_exit=_AT_EXIT if hears_exit else "",
        sleep=_SLEEP if runs_programs else "",
        calls="".join(
            f"      {line}\n"
            for name in sorted(calls.names - TIMER_CALLS.keys())
            for line in _call(name, calls)
        ),
        registrations="\n".join(lines),
    )


def _described(hook: BuiltHook) -> dict[str, object]:
    """What the bridge must know of a hook, under any of the options."""
    first, scans = hook.forms[0], [scan(form) for form in hook.forms]
    calls = {call.name for found in scans for call in (*found.api_calls, *found.api_guesses)}
    facts = {
        "id": hook.id,
        "name": first.name,
        "budgetMs": max(form.budget_ms or 0 for form in hook.forms),
        "draws": any(map(draws, hook.forms)),
        "setsTimers": not calls.isdisjoint(TIMER_CALLS),
        "trace": any("trace" in found.attributes for found in scans),
        # `Touches` and `Writes` read the working folder.
        "envelope": any([wants_envelope(form) for form in hook.forms])
        or any(clause.node.conditions for clause in hook.clauses),
        "hasHandler": any(form.catch_handler for form in hook.forms),
        "reason": first.refusal_reason,
        "refusals": any(found.fails_closed for found in scans) and _refusals(hook),
    }
    return {key: value for key, value in facts.items() if value}


def _refusals(hook: BuiltHook) -> list[dict[str, object]]:
    """The failure policy for each of its events. Events with the same rule share one item."""
    events: dict[str, list[str]] = {}
    names = [name for form in hook.forms for name in form.event_names]
    if any(map(judges_skills, hook.forms)):
        names.append(SKILL_COMMAND)
    for name in dict.fromkeys(names):
        if rule := refusal_rule(hook.forms[0], name):
            events.setdefault(json.dumps(rule), []).append(name)
    return [{"events": names, **json.loads(rule)} for rule, names in events.items()]


def _call(name: str, calls: Calls) -> Iterator[str]:
    if not re.fullmatch(r"[A-Za-z]\w*\.[A-Za-z]\w*", name, re.ASCII):
        raise LoadError(f"the catalogue's api call {name!r} is no JavaScript name")
    key = json.dumps(name)
    if name not in calls.literals:
        # Python has only None, where the engine wants undefined, as in `ui.status(undefined)`.
        arguments = "rest.map((one) => one ?? undefined)" if name.startswith("ui.") else "rest"
        yield f"{key}: (...rest) => $.{name}(...{arguments}),"
        return
    yield f"{key}: (first, ...rest) => {{"
    for literal in sorted(calls.literals[name]):
        test, arguments = _LITERAL_CALLS[name]
        texts = [json.dumps(part) for part in literal]
        yield f"  if ({test.format(*texts)}) return $.{name}({arguments.format(*texts)})"
    yield "  throw new Error(`${JSON.stringify(first)} was not seen when the plugin was built`)"
    yield "},"


def _registrations(hooks: list[BuiltHook]) -> Iterator[str]:
    """The engine loads no plugin that hooks a glob twice, or an event twice with no matcher."""
    used: set[str] = set()
    guards = [at for at, hook in enumerate(hooks) if any(map(judges_skills, hook.forms))]
    for number, hook in enumerate(hooks):
        function = _function([number], hooks)
        for pattern, matcher in sites_of(hook.forms[0].catalog, hook.clauses, hook.varying, used):
            _refuse_named_stream(hook.forms[0], pattern)
            has_matcher = matcher.fields or pattern in used
            used.add(pattern)
            yield _on(function, json.dumps(pattern), *([_literal(matcher)] if has_matcher else []))
        if number in guards[:1]:
            pattern = SKILL_COMMAND if _SKILLS_GLOB in used else _SKILLS_GLOB
            used.add(pattern)
            yield _on(_function(guards, hooks), json.dumps(pattern), _SKILLS_MATCHER)


def _refuse_named_stream(hook: Hook, pattern: str) -> None:
    """A plain hook hears a streaming event only through a glob, which then cannot be spelt out."""
    catalog = hook.catalog
    if not hook.streams and pattern in catalog.event_names and "chunk" in catalog.event(pattern):
        cause = f"a mod can hook a glob that covers {pattern!r} only once, and by itself"
        fix = "merge the hooks on that glob, or name their events"
        raise LoadError(cause, place=hook.place, fix=fix)


def _on(function: str, *arguments: str) -> str:
    # Every hook has a catch, since only that hears of an answer that the engine refuses.
    return f"  on({', '.join(arguments)}, {function})\n    .catch({function})"


def _function(numbers: list[int], hooks: list[BuiltHook]) -> str:
    """Runs these hooks, each above the next."""
    forms = [form for number in numbers for form in hooks[number].forms]
    tiers = sorted({tier for form in forms for tier in tiers_named(form)})
    ways = ", ".join(f"{tier}: (e) => next.to(e, {json.dumps(tier)})" for tier in tiers)
    listed = ", ".join(f"hooks[{number}]" for number in numbers)
    rest = f"e, next, {{ {ways} }}" if tiers else "e, next"
    if forms[0].streams:
        call = f"python.stream(host($), {listed}, {rest})"
        return f"async function* ($, e, next) {{ return yield* {call} }}"
    return f"($, e, next) => python.hook(host($), [{listed}], {rest})"


def _literal(node: nodes.Node) -> str:
    if isinstance(node, nodes.Object):
        fields = (f"{json.dumps(key)}: {_literal(inner)}" for key, inner in node.fields.items())
        return f"{{{', '.join(fields)}}}"
    if isinstance(node, nodes.AnyOf):
        return f"[{', '.join(map(_literal, node.items))}]"
    if isinstance(node, nodes.Regex):
        return f"new RegExp({json.dumps(node.source)}, {json.dumps(node.flags)})"
    return json.dumps(node.written())

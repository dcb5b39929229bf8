"""`Drawing`: a component as a test sees it on the screen, with its controls."""

from collections.abc import Callable, Mapping
from typing import Any

from hooktypes.chain.hook import Hook
from hooktypes.events.classes import Event, info_of, make_event
from hooktypes.events.frozen import data_of, thaw, view_of
from hooktypes.events.samples import sample_event
from hooktypes.matching.suggest import hint
from hooktypes.testing.outcome import Outcome
from hooktypes.ui.callbacks import EVENTS, draws
from hooktypes.ui.elements import Element
from hooktypes.ui.plain_text import plain_text
from hooktypes.ui.rules import Node, walk

# A made-up event has 0 for each number, which would leave a hook no room to draw in.
_ROOM = {"bodyColumns": 80, "maxColumns": 80, "columns": 80, "maxRows": 24, "rows": 24}
_HEARD_BY_NAME = ("Ask", "CommandRow", "AbovePromptList", "BesidePromptList", "UnderlayList")


def component_event(component: type[Event], plugin: str, fields: Mapping[str, object]) -> Event:
    """The event that asks a plugin to draw. Unlike the other fields, `props` may be partial."""
    if info_of(component).pattern != "ui.render":
        raise TypeError("render takes a class of hooktypes.events.ui_render, such as AbovePrompt")
    usual = data_of(sample_event(component, {k: v for k, v in fields.items() if k != "props"}))
    props = {
        k: _ROOM.get(k, 0) if v == 0 and v is not False else v for k, v in usual["props"].items()
    }
    if "scroll" in props:
        props["scroll"] = {"offset": 0, "bodyRows": 24}
    own = {"plugin": plugin} if "plugin" in info_of(component).fields else {}
    given = {**fields, "props": props | thaw(fields.get("props", {}))}
    return sample_event(component, {"viewport": {"columns": 80, "rows": 24}, **own, **given})


def is_asked(e: Event, hook: Hook) -> bool:
    """Whether the engine would offer this `ui.render` to a hook, whatever its matcher then says."""
    named = {key for clause in hook.clauses for key in clause.written.fields}
    is_foreign = data_of(e).get("plugin") not in (None, hook.plugin.name) and "plugin" not in named
    is_unnamed = e["component"] in _HEARD_BY_NAME and "component" not in named
    return draws(hook) and not is_foreign and not is_unnamed


class Drawing:
    """What `Hooks.render` gives. As on a screen, it is drawn again when an atom that it read
    changes, or after `api.ui.invalidate("ui.render")`.
    """

    def __init__(
        self,
        e: Event,
        draw: Callable[[], Outcome],
        inputs_of: Callable[[Outcome], object],
        use: Callable[..., Outcome],
    ) -> None:
        __tracebackhide__ = True
        self._e, self._draw, self._inputs_of, self._use = e, draw, inputs_of, use
        self._redraw()

    def _redraw(self) -> None:
        __tracebackhide__ = True
        self._outcome = self._draw()
        self._inputs = self._inputs_of(self._outcome)

    @property
    def outcome(self) -> Outcome:
        """The latest dispatch of `ui.render`. Its `reached` has the props that the engine got."""
        __tracebackhide__ = True
        if self._inputs_of(self._outcome) != self._inputs:
            self._redraw()
        return self._outcome

    @property
    def tree(self) -> Element:
        """What the hooks drew. What they left to the engine is an element of type "engine"."""
        return view_of(Element, data_of(self.outcome.result))

    @property
    def text(self) -> str:
        """The tree's words, in rows and columns as a terminal has them."""
        return plain_text(data_of(self.tree))

    def find(self, key: str, /) -> Element | None:
        """The first element with this key."""
        nodes = (node for node in walk(data_of(self.tree)) if _key_of(node) == key)
        return next((view_of(Element, node) for node in nodes), None)

    def press(self, key: str, /, *, link: str | None = None, **settings: Any) -> Outcome:
        """Presses a Button, or a link in a Markdown. It takes the keywords of `dispatch`."""
        __tracebackhide__ = True
        if link is None:
            return self._act(self._control("Button", key), "onPress", {}, settings)
        node = self._control("Markdown", key)
        return self._act(node, "onLinkPress", {"link": {"href": link}}, settings)

    def type(self, key: str, text: str, /, **settings: Any) -> Outcome:
        """Changes the text of an Input, without Enter."""
        __tracebackhide__ = True
        fields = {"kind": "change", "value": text}
        return self._act(self._control("Input", key), "onInput", fields, settings)

    def submit(self, key: str, text: str, /, **settings: Any) -> Outcome:
        """Presses Enter in an Input that holds `text`."""
        __tracebackhide__ = True
        fields = {"kind": "submit", "value": text}
        return self._act(self._control("Input", key), "onSubmit", fields, settings)

    def select(self, key: str, value: str, /, **settings: Any) -> Outcome:
        """Picks the option of a Select that has this value."""
        __tracebackhide__ = True
        node = self._control("Select", key)
        values = [option["value"] for option in node["props"]["options"]]
        if value not in values:
            raise AssertionError(f"Select {key!r} has no option {value!r}.{hint(value, values)}")
        return self._act(node, "onSelect", {"value": value}, settings)

    def _control(self, kind: str, key: str) -> Node:
        __tracebackhide__ = True
        nodes = [n for n in walk(data_of(self.tree)) if n["type"] == kind and "press" in n]
        found = [node for node in nodes if _key_of(node) == key]
        if len(found) > 1:
            raise AssertionError(f"{len(found)} {kind}s have the key {key!r}; give each its own")
        if not found:
            advice = hint(key, map(_key_of, nodes))
            raise AssertionError(f"no {kind} has the key {key!r}.{advice} Drawn:\n{self.text}")
        return found[0]

    def _act(self, node: Node, prop: str, fields: Node, settings: Mapping[str, object]) -> Outcome:
        __tracebackhide__ = True
        place = {name: self._e[name] for name in ("component", "requestId", "surface")}
        data = {"plugin": node["press"]["plugin"], "element": _key_of(node), **place, **fields}
        e = make_event(info_of(self._e).catalog, EVENTS[prop][0], data)
        return self._use(e, node["press"]["handle"], prop, **settings)

    def __repr__(self) -> str:
        return f"Drawing({plain_text(data_of(self._outcome.result))!r})"


def _key_of(node: Node) -> str:
    return str(node.get("props", {}).get("key", ""))

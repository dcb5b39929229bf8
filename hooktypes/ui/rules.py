"""The engine's rules for a tree that its types do not state.

The engine has more, for rare props. A mod reports those refusals too, with its hook's line.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hooktypes.matching.values import Json

# One element, as JSON.
Node = dict[str, "Json"]

MAX_DEPTH = 32
MAX_NODES = 20_000

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_COLOR = re.compile(r"[\w#(),.% -]{1,40}", re.ASCII)
_HOTKEY = re.compile(r"[!-@\[-~]")
_PERCENTAGE = re.compile(r"[0-9]{1,3}%")
_INLINE = ("Text", "Link")
_IN_BUTTON = ("Text", "Box", "Image", "Svg")


class TreeError(TypeError):
    """The engine would refuse this element or tree."""


def check_text(text: str, what: str) -> str:
    if not text.isprintable() and (found := _CONTROL.search(text)):
        raise TreeError(
            f"{what} holds the control character {found[0]!r}; take it out, "
            "and style text with props such as color"
        )
    return text


def walk(node: Node) -> Iterator[Node]:
    """The element and all beneath it, in the order written."""
    yield node
    for child in node.get("children") or ():
        if not isinstance(child, str):
            yield from walk(child)


def complete(node: Node) -> None:
    """Checks a new element, and fills in what the engine's own constructors would."""
    kind, props = node["type"], node["props"]
    for name, value in props.items():
        if (rule := _PROP_RULES.get(name)) and (wanted := rule(value)):
            raise TreeError(f"{kind}'s {name} must be {wanted}, but found {value!r}")
    if kind in _INLINE:
        for child in node["children"]:
            if not isinstance(child, str) and child["type"] not in _INLINE:
                name = "what next drew" if child["type"] == "engine" else child["type"]
                raise TreeError(f"{kind} holds only texts, Text and Link; put {name} in a Box")
    elif kind == "Button":
        _complete_button(node)
    elif kind in ("Raster", "Image"):
        node[kind.lower()] = {"plugin": ""}  # The engine writes the plugin's name here.
    elif kind == "Progress" and not props["label"].strip():
        raise TreeError("Progress needs a label that is not blank")
    elif kind == "Markdown" and "pressableLinks" in props and "callbacks" not in node:
        raise TreeError("Markdown with pressableLinks needs onLinkPress")
    if "callbacks" in node and not props.get("key"):
        raise TreeError(f"this {kind} needs a key, by which the engine finds it after a redraw")


def _complete_button(node: Node) -> None:
    props, children = node["props"], node["children"]
    inside = [*walk(node)][1:]
    for each in inside:
        if each["type"] not in _IN_BUTTON:
            raise TreeError(f"Button holds only texts, {', '.join(_IN_BUTTON)}; not {each['type']}")
    if "label" not in props and len(children) == 1 and isinstance(children[0], str):
        props["label"] = children.pop()
    if "label" in props:
        props.setdefault("key", props["label"])
    else:
        is_card = any(each["type"] != "Text" for each in inside)
        props["label"] = (" " if is_card else "").join(_words(node))
        if not props["label"]:
            raise TreeError("Button needs a label, or children that hold a text")
    if not children:
        del node["children"]


def _words(node: Node) -> Iterator[str]:
    if alt := node.get("props", {}).get("alt"):
        yield alt
    for child in node.get("children") or ():
        yield from [child] if isinstance(child, str) else _words(child)


def _color(value: str) -> str | None:
    return None if _COLOR.fullmatch(value) else "a theme key, a colour's name or a hex value"


def _size(value: float | str) -> str | None:
    fits = _PERCENTAGE.fullmatch(value) if isinstance(value, str) else 0 <= value <= 10_000
    return None if fits else 'a number from 0 to 10000, or a percentage such as "50%"'


def _count(value: float) -> str | None:
    return None if value >= 1 and value % 1 == 0 else "a whole number, 1 or more"


def _hotkey(value: str) -> str | None:
    return None if _HOTKEY.fullmatch(value) else "one digit, lowercase letter or punctuation mark"


def _options(value: list[Node]) -> str | None:
    values = {option["value"] for option in value}
    return None if 0 < len(value) == len(values) else "one or more, each with a value of its own"


# Each gives what its prop should have been, or None if the value will do.
_PROP_RULES: dict[str, Callable[[Json], str | None]] = {
    **dict.fromkeys(("color", "backgroundColor", "borderColor"), _color),
    **dict.fromkeys(("width", "height", "minWidth", "minHeight"), _size),
    **dict.fromkeys(("maxLines", "startLine", "rows", "columns"), _count),
    "hotkey": _hotkey,
    "options": _options,
}


class WholeTree:
    """Checks the rules that span elements. Give it each element of one tree, parents first."""

    def __init__(self) -> None:
        self._nodes = 0
        self._fields: set[tuple[str, str]] = set()

    def add(self, node: Node, depth: int, is_in_keyed_box: bool) -> None:
        kind = node["type"]
        self._nodes += len(node.get("children") or ())
        if self._nodes >= MAX_NODES:
            raise TreeError(
                f"the tree has over {MAX_NODES} elements and texts; draw what is in view"
            )
        if depth > MAX_DEPTH and node.get("children"):
            raise TreeError(f"the tree is nested more than {MAX_DEPTH} elements deep")
        if "hover" in node and not is_in_keyed_box and "scope" not in node["hover"]:
            raise TreeError(f"{kind}'s hover needs a Box with a key around it, or a scope")
        if kind in ("Input", "Select") and "callbacks" in node:
            field = (kind, node["props"]["key"])
            if field in self._fields:
                raise TreeError(f"{kind} {field[1]!r} is drawn twice; give each its own key")
            self._fields.add(field)

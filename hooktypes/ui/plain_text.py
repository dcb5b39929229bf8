"""A tree as the words that a terminal shows: its rows, columns and gaps, without styles."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest

from hooktypes.ui.rules import Node

_CELLS_ACROSS = {"xs": 1, "sm": 1, "md": 2, "lg": 3, "xl": 4}
_CELLS_DOWN = {"xs": 0, "sm": 0, "md": 1, "lg": 1, "xl": 2}


def plain_text(tree: Node) -> str:
    return "\n".join(line.rstrip() for line in _lines(tree))


def _lines(node: Node | str) -> list[str]:
    if not isinstance(node, str) and node["type"] == "Box":
        return _box(node)
    text = _text(node)
    return text.split("\n") if text else []


def _text(node: Node | str) -> str:
    if isinstance(node, str):
        return node
    if node["type"] == "Box":
        return plain_text(node)
    inner = "".join(map(_text, node.get("children") or ()))
    spell = _SPELLINGS.get(node["type"])
    return spell(node.get("props", {}), inner) if spell else inner


def _box(node: Node) -> list[str]:
    props = node.get("props", {})
    if props.get("display") == "none":
        return []
    direction = props.get("flexDirection", "row")
    blocks = [lines for child in node.get("children") or () if (lines := _lines(child))]
    if direction.endswith("-reverse"):
        blocks.reverse()
    if direction.startswith("column"):
        gap = props.get("rowGap", props.get("gap", 0))
        space = [""] * int(_CELLS_DOWN.get(gap, gap))
        return [line for block in blocks for line in space + block][len(space) :]
    gap = props.get("columnGap", props.get("gap", 0))
    widths = [max(map(len, block)) for block in blocks]
    return [
        (" " * int(_CELLS_ACROSS.get(gap, gap))).join(map(str.ljust, row, widths))
        for row in zip_longest(*blocks, fillvalue="")
    ]


def _labelled(props: Node, shown: str) -> str:
    return f"{props['label']}: {shown}" if props.get("label") else shown


def _button(props: Node, inner: str) -> str:
    label: str = inner or props["label"]
    if not props.get("plain"):
        return f"[ {label} ]"
    return f"{props['hotkey']}: {label}" if "hotkey" in props else label


def _select(props: Node, _: str) -> str:
    chosen = [each for each in props["options"] if each["value"] == props.get("value")]
    return _labelled(props, chosen[0].get("label", chosen[0]["value"]) if chosen else "")


def _progress(props: Node, _: str) -> str:
    has_share = "value" in props and props.get("max", 1) > 0
    share = f"{min(max(props['value'] / props.get('max', 1), 0), 1):.0%}" if has_share else ""
    return f"{props['label']} {props.get('valueText', share)}".rstrip()


# Each is given an element's props and the text of its children.
_SPELLINGS: dict[str, Callable[[Node, str], str]] = {
    "Button": _button,
    "Input": lambda props, _: _labelled(props, props.get("value") or props.get("placeholder", "")),
    "Select": _select,
    "Progress": _progress,
    "Link": lambda props, inner: inner or props.get("label") or props["href"],
    "Code": lambda props, _: props["source"],
    "Markdown": lambda props, _: props["text"],
    "Image": lambda props, _: props["alt"],
    "Svg": lambda props, _: props["alt"],
}

"""Changes to JSON text that leave every other character where it was."""

import json
import re

from hooktypes.settings.reading.document import KeyPath
from hooktypes.settings.reading.json_text import Span, locate


class JsonText:
    """JSON text that is being edited. A path is the keys and indexes that lead to a value."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = locate(text)[0]
        self._newline = "\r\n" if "\r\n" in text else "\n"
        members = self._children(())
        self._indent = self._margin(members[0]) if members else "  "

    def remove(self, path: KeyPath) -> None:
        """Takes out a member or an element, with its comma."""
        span, parent = self._spans[path], self._spans[path[:-1]]
        siblings = self._children(path[:-1])
        index = siblings.index(span)
        if index:
            self._splice(siblings[index - 1].end, span.end, "")
        elif len(siblings) > 1:
            self._splice(span.start, siblings[1].start, "")
        else:
            self._splice(parent.value_start + 1, parent.end - 1, "")

    def append(self, path: KeyPath, value: object, key: str | None = None) -> None:
        """Adds a last element to the list at `path` or, with `key`, a last member to the object."""
        parent, siblings = self._spans[path], self._children(path)
        label = "" if key is None else f"{json.dumps(key)}: "
        if siblings:
            margin, end = self._margin(siblings[-1]), siblings[-1].end
            gap = " " if margin is None else self._newline + margin
            self._splice(end, end, f",{gap}{label}{self._render(value, margin)}")
            return
        outer = self._margin(parent)
        if outer is None or self._indent is None:
            inside = label + self._render(value, None)
        else:
            margin = outer + self._indent
            item = margin + label + self._render(value, margin)
            inside = self._newline.join(["", item, outer])
        self._splice(parent.value_start + 1, parent.end - 1, inside)

    def _children(self, path: KeyPath) -> list[Span]:
        return [span for child, span in self._spans.items() if child and child[:-1] == path]

    def _margin(self, span: Span) -> str | None:
        """The indentation of an item that starts its line, or None if it shares the line."""
        before = self.text[self.text.rfind("\n", 0, span.start) + 1 : span.start]
        return None if before.strip() else before

    def _render(self, value: object, margin: str | None) -> str:
        text = json.dumps(
            value, indent=None if margin is None else self._indent, ensure_ascii=False
        )
        text = re.sub("[\ud800-\udfff]", lambda lone: f"\\u{ord(lone[0]):04x}", text)
        return text.replace("\n", self._newline + (margin or ""))

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]
        self._spans = locate(self.text)[0]

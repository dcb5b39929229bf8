"""Finds the exact places in a handler's shell code at which `--fix` changes a word."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from hooktypes.analysis.scripts.runs import Run
from hooktypes.checking.rules.settings.handlers import is_installed
from hooktypes.settings.findings import Splice
from hooktypes.shell import nodes
from hooktypes.shell.limits import Unreadable
from hooktypes.shell.parser import parse

_MARK = re.compile("\ue000(\\d+)\ue000")


def word_splices(
    run: Run, line: int, is_meant: Callable[[nodes.Word], bool], new: str
) -> list[Splice]:
    """Puts `new` in place of each command word that `is_meant`. In a file, only on this line."""
    part, handler = run.code.sources.part_at(line), run.handler
    words = {word.source for word in _parsed_words(part.text) if is_meant(word)}
    spans = [span for word in sorted(words) for span in _spans_of(part.text, word)]
    if is_installed(handler):
        return []
    if part.path or run.head:
        return list(_in_line(part.text, line - part.offset, spans, new))
    if run.caller is None:
        return [Splice(handler.line_of("command"), "command", part.text, *at, new) for at in spans]
    if run.caller.caller is not None:
        return []
    # The handler gives this text to a shell, as in `bash -c '…'`.
    if handler.args is not None:
        return [Splice(handler.line_of("args"), "args", part.text, *at, new) for at in spans]
    quote = '"' if f'"{part.text}"' in handler.command else "'"
    starts = _spans_of(handler.command, f"{quote}{part.text}{quote}")
    if quote == '"':
        new = re.sub(r'["$`\\]', r"\\\g<0>", new)
    elif "'" in new:
        return []
    return [
        Splice(handler.line_of("command"), "command", handler.command, at + a, at + b, new)
        for at in (start + 1 for start, _ in starts)
        for a, b in spans
    ]


def exec_splices(run: Run, word: str, new: str) -> list[Splice]:
    """Puts `new` in place of a whole word of a handler with `args`."""
    key = "command" if word == run.handler.command else "args"
    return [Splice(run.handler.line_of(key), key, word, 0, len(word), new)]


def _in_line(text: str, line: int, spans: list[tuple[int, int]], new: str) -> Iterator[Splice]:
    *before, own = text.split("\n", line)[:line]
    offset = sum(len(each) + 1 for each in before)
    for start, end in spans:
        if offset <= start and end <= offset + len(own):
            yield Splice(line, "", own, start - offset, end - offset, new)


@lru_cache(maxsize=256)
def _spans_of(text: str, source: str) -> list[tuple[int, int]]:
    """Where `source` is a whole word of a command, and not part of a comment or of a string.

    The tree has no offsets. So each place is marked with its own, and the text is parsed again.
    """
    marked = re.sub(re.escape(source), lambda at: f"{source}\ue000{at.start()}\ue000", text)
    tails = (word.source.removeprefix(source) for word in _parsed_words(marked))
    starts = {int(mark[1]) for tail in tails if (mark := _MARK.fullmatch(tail))}
    return [(start, start + len(source)) for start in sorted(starts)]


@lru_cache(maxsize=8)
def _parsed_words(text: str) -> list[nodes.Word]:
    try:
        return list(_words_in(parse(text)))
    except Unreadable:
        return []


def _words_in(node: object) -> Iterator[nodes.Word]:
    """Those of `echo` are left out, since they are only shown."""
    if isinstance(node, nodes.SimpleCommand) and node.words and node.words[0].source != "echo":
        yield from node.words
    if isinstance(node, nodes.For):
        yield from node.values
    if isinstance(node, nodes.Redirect):
        yield from _words_in(node.target)
    elif isinstance(node, tuple):
        for child in node:
            yield from _words_in(child)

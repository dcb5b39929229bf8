"""Patterns of paths that do not cover what they seem to."""

import os
from collections.abc import Iterator
from itertools import takewhile

from hooktypes.chain.hook import Hook
from hooktypes.checking.rules.examples import module
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.checkouts import checkout_around
from hooktypes.guards.touches import PathMatcher
from hooktypes.matching.nodes import walk
from hooktypes.paths import PathPattern
from hooktypes.settings.findings import Finding
from hooktypes.shell import has_glob

# A project seldom has one of these at its root, and Linux or macOS does.
_SYSTEM_FOLDERS = (
    "etc usr var opt home root proc sys dev boot mnt srv Users Library Volumes private"
)


class AbsolutePathInProject(Rule, code="HT150", severity="warning"):
    """A pattern looks like an absolute path, and the project has no such path.

    As in `.gitignore`, one `/` starts from the project's root, so `/etc/passwd` never covers the
    system's file. Start an absolute path with `//`, and one in the home folder with `~/`.
    """

    wrong = module('on(Touches("/etc/passwd")).deny()')
    right = module('on(Touches("//etc/passwd")).deny()')


@check(Hook)
def _absolute_path_in_project(hook: Hook) -> Iterator[Finding]:
    nodes = (node for clause in hook.clauses for node in walk(clause.node))
    items = {item for node in nodes if isinstance(node, PathMatcher) for item in node.items}
    patterns = [each for each in items if isinstance(each, PathPattern) and each.base == "project"]
    for pattern in sorted(patterns, key=lambda each: each.text):
        sign, slash, rest = pattern.text.partition("/")
        names = list(takewhile(lambda name: not has_glob(name), pattern.names))
        if sign in ("", "!") and names and _is_meant_as_absolute(names, _roots(hook)):
            message = f"{pattern.text!r} starts from the project's root, which has no such path"
            fix = f"for the absolute path, write {sign + slash + slash + rest!r}"
            yield AbsolutePathInProject(message, fix).at_place(hook.place)


def _roots(hook: Hook) -> list[str]:
    """The folders that may be the project: the current one, and those around the module."""
    folder = os.path.dirname(os.path.abspath(hook.place.rpartition(":")[0]))
    beside = folder.partition(f"{os.sep}.claude")[0]
    return [os.getcwd(), beside, checkout_around(folder) or beside]


def _is_meant_as_absolute(names: list[str], roots: list[str]) -> bool:
    def is_in(root: str, count: int) -> bool:
        return os.path.lexists(os.path.join(root, *names[:count]))

    roots = [root for root in roots if root != os.sep]
    if any(is_in(root, len(names)) for root in roots):
        return False
    is_system = names[0] in _SYSTEM_FOLDERS.split()
    if is_system and not any(is_in(root, 1) for root in roots):
        return True
    return len(names) > 1 and is_in(os.sep, len(names))

"""Whether the effects of a call fall on the paths that a rule covers."""

import os
from collections.abc import Iterator

from hooktypes.guards.call_effects import CallEffects, Cause
from hooktypes.guards.reached import Reach, Reached
from hooktypes.guards.tool_calls import Call
from hooktypes.matching.verdict import Verdict
from hooktypes.paths import Folders
from hooktypes.paths.scope import Scope
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.limits import Budget, Unreadable
from hooktypes.shell.nodes import UNFOLLOWED, UNKNOWN
from hooktypes.shell.reading import Unread, shown

_VERBS = {"read": "reads", "write": "writes", "remove": "removes", "open": "opens"}
_NO_PATHS = {
    ("read",): "no path that is read",
    ("write", "remove"): "no path that is written",
    ("remove",): "no path that is removed",
}
# A walk ends this long before the hook's budget does, so that the rule can still give its reason.
_SPARE_SECONDS = 0.25


class Judge:
    """One rule's look at one call. It counts the effects of these `kinds`."""

    def __init__(self, call: Call, folders: Folders, scope: Scope, kinds: tuple[str, ...]) -> None:
        self._call, self._folders, self._scope, self._kinds = call, folders, scope, kinds
        self._reached = call.shared(Reached, lambda: Reached(CallEffects(call, folders)))
        self._budget = Budget(call.deadline - _SPARE_SECONDS, call.shared)
        # The first reason why it cannot tell.
        self._doubt: str | None = None

    def any_is_covered(self) -> Verdict:
        try:
            found = next(self._matches(), None)
        except Unreadable as error:
            found, self._doubt = None, f"a call that could reach any path, since {error}"
        if found:
            return Verdict(True, found)
        if doubt := self._doubt or next(self._computed_paths(), None):
            return Verdict(None, doubt)
        return Verdict(False, self._call.shared((Judge, self._kinds), self._other_paths))

    def all_are_covered(self) -> Verdict:
        """For an approval, a link must be covered both where it lies and where it leads."""
        reached = self._reached
        indexes = [reached.named, *(reached.within(each, self._budget) for each in reached.folders)]
        if obstacle := next(filter(None, (index.obstacle for index in indexes)), None):
            return Verdict(None, f"a call that could reach any path, since {obstacle}")
        for reach in (each for index in indexes for each in index.reaches):
            kind = reach.effect.kind
            ends = (reach.spellings[:1], reach.spellings[-1:])
            if kind not in (*self._kinds, "open") or not all(map(self._scope.covered, ends)):
                return Verdict(False, f"that the call {_VERBS[kind]} {reach.spellings[-1]}")
        paths = [reach.spellings[-1] for reach in reached.named.reaches]
        return Verdict(
            bool(paths), f"that the call reaches only {_some(paths)}" if paths else "no path"
        )

    def _counts(self, effect: Effect) -> bool:
        return effect.kind in self._kinds or bool(effect.moves_to and "read" in self._kinds)

    def _matches(self) -> Iterator[str]:
        reached, scope, clues = self._reached, self._scope, self._scope.clues
        if reached.named.obstacle:
            self._doubt = f"text that could reach any path, since {reached.named.obstacle}"
        for reach in reached.named.having(clues):
            if self._counts(reach.effect):
                yield from self._if_covered(reach)
        for folder in (each for each in reached.folders if self._counts(each.effect)):
            effect = folder.effect
            self._budget.spend_on_files(1)
            if not effect.contents and (effect.remote or not os.path.exists(folder.path)):
                # The disk cannot say what it holds, so the patterns must.
                if scope.is_on_the_way(folder.spellings) and not effect.remote:
                    yield _sentence(folder, folder.spellings[0])
            elif effect.follows_links or scope.may_be_beneath(folder.spellings):
                index = reached.within(folder, self._budget)
                if index.obstacle:
                    self._note(folder.cause, index.obstacle)
                for reach in index.having(clues):
                    yield from self._if_covered(reach)

    def _if_covered(self, reach: Reach) -> Iterator[str]:
        effect = reach.effect
        self._budget.spend_on_files(1)
        if reach.spellings[0].startswith(f"{os.sep}…") and self._scope.has_outside:
            # It starts from an unknown folder, which may well be the project.
            path = self._scope.covered(reach.spellings, is_remote=True)
        else:
            path = self._scope.covered(reach.spellings, effect.remote)
        if path is None or (effect.kind not in self._kinds and self._stays_covered(reach)):
            return
        is_named = (
            reach.path == effect.path and os.path.basename(reach.path) in self._reached.call.text
        )
        try:
            if effect.shows and not is_named and not effect.shows(reach.path, self._budget):
                return
        except Unreadable as error:
            self._note(reach.cause, f"it searches {path}, and {error}")
            return
        if isinstance(reach.cause, Unread):
            self._doubt = f"text that is not parsed ({reach.cause.reason}), and that names {path}"
        else:
            yield _sentence(reach, path)

    def _stays_covered(self, reach: Reach) -> bool:
        """A move hands a file over, unless the rule still covers it in the project afterwards."""
        effect = reach.effect
        moved = self._reached.spellings(
            effect.moves_to + reach.path[len(effect.path.rstrip("/")) :]
        )
        is_inside = moved[-1].startswith(os.path.realpath(self._folders.project) + os.sep)
        return is_inside and self._scope.covered(moved) is not None

    def _note(self, cause: Cause, obstacle: str) -> None:
        self._doubt = self._doubt or f"that {_subject(cause)} could reach such a path: {obstacle}"

    def _computed_paths(self) -> Iterator[str]:
        bound = self._reached.call.bound
        for effect, cause in self._reached.computed:
            if not self._counts(effect):
                continue
            if bound and UNFOLLOWED in effect.path:
                yield f"that {_subject(cause)} could reach any path, since {bound}"
            changes = effect.kind in ("write", "remove") and effect.kind in self._kinds
            is_anywhere = effect.path.startswith(UNKNOWN) and not effect.remote
            if changes and is_anywhere and self._scope.has_outside:
                verb = _VERBS[effect.kind]
                yield f"that {_subject(cause)} {verb} a path that is known only at run time"

    def _other_paths(self) -> str:
        inside = os.path.join(self._folders.working, "")
        effects = (effect for effect, _ in self._reached.call.effects if self._counts(effect))
        paths = [effect.path.removeprefix(inside) or "." for effect in effects]
        return f"only {_some(paths)}" if paths else _NO_PATHS.get(self._kinds, "no path")


def _some(paths: list[str]) -> str:
    distinct = list(dict.fromkeys(paths))
    return ", ".join(shown(path[:80]) for path in distinct[:5]) + (
        " and more" if distinct[5:] else ""
    )


def _subject(cause: Cause) -> str:
    return "the call" if cause is None else f"`{cause}`"


def _sentence(reach: Reach, path: str) -> str:
    verb = "moves" if reach.effect.moves_to else _VERBS[reach.effect.kind]
    return f"that {_subject(reach.cause)} {verb} {path}"

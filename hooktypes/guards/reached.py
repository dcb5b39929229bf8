"""The paths that a call reaches, laid out once so that each rule finds its own quickly.

A rule does not test every path. It searches their joined text for the plain pieces of its
patterns, and tests only the paths that have them.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

from hooktypes.guards.call_effects import CallEffects, Cause
from hooktypes.paths.disk import Links
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.limits import Budget, Unreadable
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.records import NamedTuple

# No system opens a longer path.
_LONGEST_PATH = 32_767


class Reach(NamedTuple):
    """One path of an effect: as the command has it, and in each of its spellings."""

    effect: Effect
    cause: Cause
    path: str
    spellings: Sequence[str]


class Index:
    def __init__(self, reaches: list[Reach], obstacle: str | None = None) -> None:
        """`obstacle` says why there may be more."""
        self.reaches, self.obstacle = reaches, obstacle
        self._texts = ["\n".join(each.spellings).lower() for each in reaches]
        self._joined = "\n".join(self._texts)

    def having(self, clue_lists: Iterable[list[str]]) -> list[Reach]:
        """The paths that may have all the pieces of one of the lists."""
        places: set[int] = set()
        for clues in clue_lists:
            if not clues:
                return self.reaches
            # The last piece is the one most often absent.
            if all(clue in self._joined for clue in reversed(clues)):
                rarest = min(clues, key=self._joined.count) if clues[1:] else clues[0]
                places.update(place for place, text in enumerate(self._texts) if rarest in text)
        return [self.reaches[place] for place in sorted(places)]


class Reached:
    """`named` holds the paths that the call spells, and `folders` those that it goes into."""

    def __init__(self, call: CallEffects) -> None:
        self.call, self._links = call, Links()
        self.folders: list[Reach] = []
        # The effects on a path that is known only at run time, in whole or in part.
        self.computed: list[tuple[Effect, Cause]] = []
        self._contents: dict[int, Index] = {}
        named: list[Reach] = []
        obstacle = call.obstacle
        try:
            named.extend(self._named())
        except Unreadable as error:
            obstacle = obstacle or str(error)
        self.named = Index(named, obstacle)

    def _named(self) -> Iterator[Reach]:
        budget, seen = Budget(), set()
        for effect, cause in self.call.effects:
            if effect in seen or len(effect.path) > _LONGEST_PATH:
                continue
            seen.add(effect)
            if UNKNOWN in effect.path:
                self.computed.append((effect, cause))
                if not effect.path.strip(UNKNOWN):
                    continue
                effect = effect._replace(path=known_part(effect.path))
            depth = effect.path.count("/")
            budget.spend(depth * depth // 1000)
            spellings = self._links.spellings(effect.path, follows_last=effect.kind != "remove")
            reach = Reach(effect, cause, effect.path, spellings)
            if effect.contents or (effect.recursive and _may_be_folder(spellings[-1])):
                self.folders.append(reach)
            if not effect.contents:
                yield reach
            if effect.link_to:
                self._links.add(effect.path, effect.link_to.replace(UNKNOWN, "…"))
                seen.clear()

    def within(self, folder: Reach, budget: Budget) -> Index:
        """What an effect reaches in one of `folders`."""
        if id(folder) not in self._contents:
            reaches, obstacle, effect = [], None, folder.effect
            follows = effect.kind == "write" or (effect.follows_links and effect.kind != "remove")
            try:
                for path in effect.files(budget):
                    reaches.append(
                        Reach(effect, folder.cause, path, self._links.spellings(path, follows))
                    )
            except Unreadable as error:
                obstacle = str(error)
            self._contents[id(folder)] = Index(reaches, obstacle)
        return self._contents[id(folder)]

    def spellings(self, path: str) -> list[str]:
        return self._links.spellings(known_part(path), follows_last=False)


def _may_be_folder(path: str) -> bool:
    return not os.path.isfile(path) and not os.path.islink(path)


def known_part(path: str) -> str:
    """A name that is wholly unknown stands as `…`, and other unknown text is read as empty."""
    names = os.path.join(os.sep, path).split("/")
    return "/".join(name.replace(UNKNOWN, "") or name[:1].replace(UNKNOWN, "…") for name in names)

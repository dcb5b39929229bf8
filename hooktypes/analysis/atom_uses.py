"""Which atoms a plugin declares, reads and writes."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hooktypes.analysis.call_sites import call_sites
from hooktypes.analysis.usage import entry_points
from hooktypes.state.atoms import Atom, Derived, read, update

if TYPE_CHECKING:
    from hooktypes.chain.registration import Plugin


@dataclass
class AtomUse:
    atom: Atom
    owner: str
    is_own: bool
    is_read: bool = False
    is_written: bool = False
    # The place of a call that surely writes it.
    written_at: str | None = None

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.atom.key}"

    @property
    def verbs(self) -> list[str]:
        facts = {"declares": self.is_own, "reads": self.is_read, "writes": self.is_written}
        return [verb for verb, holds in facts.items() if holds]


def atoms_alive() -> list[Atom]:
    """Every atom in the process, wherever it is kept. For a tool that has loaded one module."""
    return [each for each in gc.get_objects() if type(each) is Atom]


def _atoms_in(source: object) -> Iterator[Atom]:
    if isinstance(source, Atom):
        yield source
    elif isinstance(source, Derived):
        for each in source._sources:
            yield from _atoms_in(each)


def atom_uses(plugin: Plugin, atoms: Iterable[Atom]) -> list[AtomUse]:
    """A call whose atom is known only at run time counts for every atom that it could be."""
    uses: dict[str, AtomUse] = {}

    def use_of(atom: Atom) -> AtomUse:
        use = AtomUse(atom, atom.plugin or plugin.name, atom.plugin in (None, plugin.name))
        return uses.setdefault(use.name, use)

    declared = [use_of(atom) for atom in atoms]
    for site in call_sites(entry_points(plugin.hooks)):
        if site.callee is read or site.callee is update:
            named = [use_of(atom) for each in site.arguments[1:2] for atom in _atoms_in(each)]
            for use in named or declared:
                use.is_read = True
                if site.callee is update and (named or use.is_own):
                    use.is_written, use.written_at = True, site.place if named else use.written_at
    return sorted(uses.values(), key=lambda use: use.name)

"""Which atoms a plugin declares, reads and writes."""

from __future__ import annotations

from dataclasses import dataclass

from hooktypes.analysis.hooks.scan import scan
from hooktypes.chain.hook import Plugin
from hooktypes.state.atoms import Atom, atoms_alive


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


def atom_uses(plugin: Plugin) -> list[AtomUse]:
    """A call whose atom is known only at run time counts for every atom that it could be."""
    uses: dict[str, AtomUse] = {}

    def use_of(atom: Atom) -> AtomUse:
        use = AtomUse(atom, atom.plugin or plugin.name, atom.plugin in (None, plugin.name))
        return uses.setdefault(use.name, use)

    # The scan comes first, since it imports the modules that hooks import as they run.
    scans = [scan(hook) for hook in plugin.hooks]
    declared = [use_of(atom) for atom in atoms_alive()]
    for found in scans:
        for access in found.atoms_read:
            for use in [use_of(access.atom)] if access.atom else declared:
                use.is_read = True
        for access in found.atoms_written:
            if access.atom:
                use = use_of(access.atom)
                use.is_written, use.written_at = True, access.place
            for use in () if access.atom else declared:
                use.is_written = use.is_written or use.is_own
    return sorted(uses.values(), key=lambda use: use.name)

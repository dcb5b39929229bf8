"""Atoms that cannot hold what they are given."""

from collections.abc import Iterator

from hooktypes.analysis.hooks.atom_uses import AtomUse
from hooktypes.checking.rules.examples import module
from hooktypes.checking.rules.registry import Rule, check
from hooktypes.settings.findings import Finding
from hooktypes.state.atoms import AtomTypeError

_COUNT = "on(Stop).observe(lambda api, e: update(api, turns, lambda n: n + 1))"


class BadAtom(Rule, code="HT115"):
    """An atom's type or initial value is wrong, or a plugin updates another's atom."""

    wrong = module(_COUNT, top='turns = Atom[int]("turns", "0")')
    right = module(_COUNT, top='turns = Atom[int]("turns", 0)')


@check(AtomUse)
def _bad_atom(use: AtomUse) -> Iterator[Finding]:
    if use.written_at and not use.is_own:
        message = f"only its owner may update the atom {use.name}"
        yield BadAtom(message, "keep an atom of your own").at_place(use.written_at)
    try:
        use.atom.check(use.atom.initial)
    except AtomTypeError as error:
        yield BadAtom(error.cause, "correct its type or its initial value").at_place(error.place)

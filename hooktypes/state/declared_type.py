"""Finds an atom's `T` at run time, and holds written values to it."""

from __future__ import annotations

import types
import typing
from typing import TYPE_CHECKING, Any

from hooktypes.catalog.from_python import schema_for
from hooktypes.catalog.reach import local_lookup
from hooktypes.narrowing.validate import misfit

if TYPE_CHECKING:
    from hooktypes.narrowing.schema import Schema
    from hooktypes.state.atoms import Atom


def schema_of(atom: Atom) -> Schema:
    try:
        return schema_for(_declared(atom), atom._scope)
    except (TypeError, NameError) as error:
        raise TypeError(f"{atom._place}: atom {atom.name!r}: {error}") from None


def _declared(atom: Atom) -> Any:
    """`Atom[T](…)`, else `name: Atom[T] = …`, else what the initial value's type suggests."""
    written = getattr(atom, "__orig_class__", None)
    module = atom._scope
    annotate = module.get("__annotate__")
    for name, annotation in (
        annotate(1) if annotate else module.get("__annotations__", {})
    ).items():
        if written is None and module.get(name) is atom:
            holder = types.SimpleNamespace(__annotations__={name: annotation})
            written = typing.get_type_hints(holder, module)[name]
    if arguments := typing.get_args(written):
        return arguments[0]
    return object if atom.initial is None else type(atom.initial)


def check_value(atom: Atom, value: object) -> None:
    if wrong := misfit(atom._schema, value, local_lookup(atom._schema)):
        from hooktypes.narrowing.diagnose import misfit_text

        raise TypeError(f"atom {atom.name!r}: {misfit_text(wrong)}")

"""Finds an atom's `T` at run time, and checks values against it."""

from __future__ import annotations

import sys

from hooktypes.schemas import hints
from hooktypes.schemas.from_python import lookup_in, schema_for
from hooktypes.schemas.validate import misfit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hooktypes.schemas.hints import Hint
    from hooktypes.schemas.schema import Schema


def declared_schema(atom: object, module: dict[str, Any], initial: object) -> Schema:
    """Raises TypeError if JSON cannot hold `T`, and NameError if `T` names what is not there."""
    return schema_for(_declared_type(atom, module, initial), module)


def why_unfit(schema: Schema, value: object) -> str | None:
    """Where a value does not fit an atom's schema, in words; None if it fits."""
    wrong = misfit(schema, value, lookup_in(schema.get("$defs", {})))
    if wrong is None:
        return None
    from hooktypes.matching.diagnose import misfit_text

    return misfit_text(wrong)


def _declared_type(atom: object, module: dict[str, Any], initial: object) -> Hint:
    """From `Atom[T](…)`, else from `name: Atom[T] = …`, else the type of the initial value."""
    written = getattr(atom, "__orig_class__", None)
    if written is None:
        named = (hint for name, hint in _annotations(module).items() if module.get(name) is atom)
        written = hints.unwrapped(next(named, None), hints.Scope(module))[0]
    if arguments := hints.parts(written)[1]:
        return arguments[0]
    return object if initial is None else type(initial)


def _annotations(module: dict[str, Any]) -> dict[str, Hint]:
    if sys.version_info >= (3, 14) and (annotate := module.get("__annotate__")):
        import annotationlib

        # Another variable's annotation may name what is imported only for type checking.
        return annotationlib.call_annotate_function(annotate, annotationlib.Format.FORWARDREF)
    return dict(module.get("__annotations__", {}))

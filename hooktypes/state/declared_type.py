"""Finds an atom's `T` at run time, and checks values against it."""

from __future__ import annotations

import sys

from hooktypes.schemas import hints
from hooktypes.schemas.from_python import lookup_in, schema_for
from hooktypes.schemas.schema import admits, branches, field, items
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


def with_floats_as(kind: type[float], schema: Schema, value: object) -> Any:
    """The value with `kind` applied to each whole number where the schema has only a float."""
    if "'number'" not in repr(schema):
        return value
    lookup = lookup_in(schema.get("$defs", {}))

    def converted(part: Any, declared: Schema | bool) -> Any:
        if part is None or isinstance(part, str | bool):
            return part
        options = [each for each in branches(declared, lookup) if admits(each, part)]
        if isinstance(part, list):
            inner: Schema = {"anyOf": [items(each) for each in options]}
            return [converted(item, inner) for item in part]
        if isinstance(part, dict):
            return {
                key: converted(item, {"anyOf": [field(each, key) for each in options]})
                for key, item in part.items()
            }
        is_float = {each.get("type") for each in options} == {"number"}
        return kind(part) if is_float and part % 1 == 0 and abs(part) <= 2**53 else part

    return converted(value, schema)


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

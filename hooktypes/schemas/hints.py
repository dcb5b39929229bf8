"""Takes annotations apart: forward references, type variables, aliases and inherited fields.

`typing` is slow to import, so it is imported only for an annotation that already uses it.
"""

from __future__ import annotations

import sys
from collections import ChainMap
from functools import cached_property
from types import GenericAlias, UnionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, MutableMapping
    from typing import Any

    # An annotation as a user wrote it, or one of the user's classes.
    Hint = Any

# Forms that say something about a type, and leave its values as they are.
_QUALIFIERS = ("Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required")


class Scope:
    """Where an annotation was written: the names it can use, and what its type variables are."""

    def __init__(
        self,
        names: MutableMapping[str, object],
        variables: Mapping[object, tuple[Hint, Scope]] | None = None,
        outermost: Scope | None = None,
    ) -> None:
        self.names, self.variables = names, variables or {}
        self.outermost: Scope = outermost or self

    def inside(self, definition: Hint, arguments: tuple[Hint, ...] = ()) -> Scope:
        """The scope of the body of a class or an alias, which was given `arguments` here."""
        own = {each.__name__: each for each in getattr(definition, "__type_params__", ())}
        if isinstance(definition, type):
            own |= {name: v for name, v in vars(definition).items() if _is_nested(v, definition)}
        own[definition.__name__] = definition
        # A class inside a function may name its neighbours, which only the caller can see.
        places = [module_names(definition.__module__), self.outermost.names]
        if "<locals>" in getattr(definition, "__qualname__", ""):
            places.reverse()
        parameters = getattr(definition, "__parameters__", ())
        variables = {
            each: (given, self) for each, given in zip(parameters, arguments, strict=False)
        }
        return Scope(ChainMap(own, *places), variables, self.outermost)

    def evaluated(self, hint: Hint) -> Hint:
        """What a string or a ForwardRef names. Raises what its evaluation raises."""
        home = module_names(getattr(hint, "__forward_module__", None))
        text = hint if isinstance(hint, str) else hint.__forward_arg__
        return eval(text, {}, ChainMap(self.names, home))


def _is_nested(value: object, owner: type) -> bool:
    return isinstance(value, type) and value.__qualname__.startswith(owner.__qualname__ + ".")


def module_names(module: str | None) -> MutableMapping[str, object]:
    return getattr(sys.modules.get(module or ""), "__dict__", {})


def callers_scope() -> Scope:
    """The names that the nearest caller outside the toolkit can see."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("hooktypes."):
        frame = frame.f_back
    return Scope({**frame.f_globals, **frame.f_locals})


def parts(hint: Hint) -> tuple[Hint, tuple[Hint, ...]]:
    """`list[int]` as `(list, (int,))`. The origin of every union is `UnionType`."""
    if isinstance(hint, GenericAlias):
        return hint.__origin__, hint.__args__
    if isinstance(hint, UnionType):
        return UnionType, hint.__args__
    if hint is None or isinstance(hint, type):
        return hint or type(None), ()
    import typing

    origin: object = typing.get_origin(hint) or hint
    return UnionType if origin is typing.Union else origin, typing.get_args(hint)


def form_name(origin: object) -> str | None:
    """The name of a form such as `Literal`, whether from `typing` or `typing_extensions`."""
    is_form = getattr(origin, "__module__", None) in ("typing", "typing_extensions")
    return getattr(origin, "__name__", None) if is_form else None


def is_reference(hint: Hint) -> bool:
    return isinstance(hint, str) or hasattr(hint, "__forward_arg__")


def is_alias(origin: object) -> bool:
    return type(origin).__name__ == "TypeAliasType"


def is_typed_dict(origin: object) -> bool:
    return isinstance(origin, type) and hasattr(origin, "__required_keys__")


def layers(hint: Hint, scope: Scope) -> Iterator[tuple[Hint, Scope]]:
    """The annotation, and then what is left as each reference, variable or qualifier is opened."""
    opened = set()
    while (id(hint), id(scope)) not in opened:
        yield hint, scope
        if is_reference(hint):
            opened.add((id(hint), id(scope)))
            hint = scope.evaluated(hint)
            continue
        origin, arguments = parts(hint)
        if form_name(origin) in _QUALIFIERS and arguments:
            hint = arguments[0]
        elif hasattr(origin, "__supertype__"):
            hint = origin.__supertype__
        elif type(origin).__name__ == "TypeVar" and origin in scope.variables:
            hint, scope = scope.variables[origin]
        else:
            return


def unwrapped(hint: Hint, scope: Scope) -> tuple[Hint, Scope]:
    """The type that an annotation comes down to, and the scope of its arguments."""
    *_, last = layers(hint, scope)
    return last


def field_hints(cls: type, scope: Scope) -> dict[str, tuple[Hint, Scope]]:
    """The annotation of each attribute or key, inherited ones too. `scope` is the class's own."""
    found: dict[str, tuple[Hint, Scope]] = {}
    for written in reversed(vars(cls).get("__orig_bases__", cls.__bases__)):
        base, arguments = parts(written)
        if isinstance(base, type) and not base.__module__.startswith("pydantic."):
            found |= field_hints(base, scope.inside(base, arguments))
    for name, value in vars(cls).items():
        # A property has the type that it returns. Any other value leaves the inherited type.
        if isinstance(value, property | cached_property):
            getter = value.fget if isinstance(value, property) else value.func
            found[name] = _own_annotations(getter).get("return", object), scope
    for name, hint in _own_annotations(cls).items():
        # A TypedDict lists the keys of its bases as its own, but their scope is the base's.
        if not (is_typed_dict(cls) and name in found and found[name][0] == hint):
            found[name] = hint, scope
    # pydantic has put in the type arguments, of which `__orig_bases__` knows nothing.
    for name, field in vars(cls).get("__pydantic_fields__", {}).items():
        found[name] = field.annotation, scope
    return found


def _own_annotations(definition: Hint) -> dict[str, Hint]:
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(definition, format=annotationlib.Format.FORWARDREF)
    if isinstance(definition, type):
        return dict(vars(definition).get("__annotations__", {}))
    return dict(getattr(definition, "__annotations__", {}))

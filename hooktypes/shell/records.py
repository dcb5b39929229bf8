"""The two names of `typing` that reading a command needs when it runs.

To import `typing` takes a fifth as long as to start Python, so only type checkers do it.
"""

from collections import namedtuple

__all__ = ["NamedTuple", "dataclass_transform"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple, dataclass_transform
else:

    class _MakesNamedTuples(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = type(name, (), body).__annotations__
            defaults = [body[field] for field in fields if field in body]
            made = namedtuple(name, fields, defaults=defaults)
            for key in body.keys() - fields.keys():
                setattr(made, key, body[key])
            return made

    class NamedTuple(metaclass=_MakesNamedTuples):
        """A subclass becomes a named tuple of its annotated fields, and keeps its methods."""

    def dataclass_transform():
        return lambda marked: marked

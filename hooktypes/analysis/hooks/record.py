"""What a scan says of one hook. Each place is a `file:line` of the user's."""

from collections.abc import Mapping
from dataclasses import dataclass

from hooktypes.analysis.hooks.returned_values import Certainty, ReturnedValue
from hooktypes.state.atoms import Atom


@dataclass(frozen=True)
class ScannedCall:
    """A call with one choice of its arguments. Keywords are the last argument, as a dict."""

    name: str
    arguments: tuple[object, ...]
    place: str


@dataclass(frozen=True)
class Read:
    """The attributes that are read off `e` in a row, such as `effort` and `level`."""

    names: tuple[str, ...]
    place: str


@dataclass(frozen=True)
class AtomAccess:
    """`atom` is None where only running the hook could tell which it is."""

    atom: Atom | None
    place: str


@dataclass(frozen=True)
class Scan:
    """What a hook's function and its catch handler may do, with all that they call."""

    # A name with no dot is a noun, such as `api.ui`, that went into code that cannot be read.
    api_calls: tuple[ScannedCall, ...]
    # Where `api` itself went into such code, which may then make any call.
    api_lost_at: tuple[str, ...]
    # Chains such as `context.ui.toast` on an object that cannot be told, which may be `api`.
    api_guesses: tuple[ScannedCall, ...]
    # `next.to`, `next.is_` and the like, and `next` itself under the name "".
    next_calls: tuple[ScannedCall, ...]
    # The methods of `e` that are called, such as `with_`.
    event_calls: tuple[ScannedCall, ...]
    event_reads: tuple[Read, ...]
    # Each `isinstance(e, …)` or `case …():`, with the classes as its one argument.
    class_tests: tuple[ScannedCall, ...]
    # Each string that `next.event` is compared with, and a place.
    compared_names: Mapping[str, str]
    # The types that the function and the handler declare for `e`, where they can be evaluated.
    event_annotations: tuple[object, ...]
    # Attributes that are read off `next(e)` with no `await`.
    unawaited_reads: tuple[Read, ...]
    has_branches: bool
    # Whether a branch may depend on which event or tool it is.
    tells_events_apart: bool
    # Whether it looks into what `next` gave, and so may respect a refusal from beneath.
    examines_result: bool
    attributes: frozenset[str]
    # Each string that the code holds or names, with a place.
    texts: Mapping[str, str]
    atoms_read: tuple[AtomAccess, ...]
    atoms_written: tuple[AtomAccess, ...]
    # What the function returns, other than None and what `next` gave.
    answers: tuple[ReturnedValue, ...]
    refuses: Certainty
    allows: Certainty
    catch_refuses: Certainty
    # Whether a failure must block the event. Where that cannot be told, it must.
    fails_closed: bool

"""What the scanner notes on its way through a hook's code."""

from dataclasses import dataclass, field

from hooktypes.analysis.hooks.values import Arguments, Given


@dataclass
class Notes:
    """What one pass over a hook's code saw, each with its place."""

    # Calls on `api`, `e` and `next`, and of `read`, `update` and `isinstance`.
    calls: list[tuple[Given | str, Arguments, str]] = field(default_factory=list)
    reads: list[tuple[Given, str]] = field(default_factory=list)
    # Parts of `api`, `e` and `next` that went into code that cannot be read.
    lost: list[tuple[Given, str]] = field(default_factory=list)
    attributes: set[str] = field(default_factory=set)
    # The last two names of each chain of attributes on something that cannot be told.
    endings: dict[str, str] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    # Attributes that are read off what `next` gave, before it is awaited.
    unawaited: list[tuple[Given, str]] = field(default_factory=list)
    # Parts of `api`, `e` and `next` that are compared or indexed.
    examined: set[Given] = field(default_factory=set)
    # Those that are compared with a string, and that string.
    compared: list[tuple[Given, str, str]] = field(default_factory=list)
    has_branches: bool = False

"""What a `ui.render` hook draws with: one constructor for each of the engine's elements."""

from hooktypes.ui.elements import Child, Element, constructor, constructor_names
from hooktypes.ui.timers import Timer

__all__ = ["Child", "Element", "Timer"]
__all__ += constructor_names()


def __getattr__(name: str) -> object:
    made = globals()[name] = constructor(name)
    return made


def __dir__() -> list[str]:
    return __all__

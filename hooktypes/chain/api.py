"""`api`: a hook's way to its host, the engine's `$`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.chain.link import Link


class Api:
    """`api.noun.method(...)` calls the host. The hook's clock stops while a call is out."""

    __slots__ = ("_link",)
    _link: Link

    def __getattr__(self, noun: str) -> object:
        if noun.startswith("_"):
            raise AttributeError(noun)
        from hooktypes.chain.calls import noun_of

        return noun_of(self._link, noun)

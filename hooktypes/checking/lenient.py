"""A chain that notes each refused registration and goes on, so that one run reports them all."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from hooktypes.chain.chain import Chain
from hooktypes.chain.registration import Hooking, RegistrationError


class LenientChain(Chain):
    def __init__(self, refusals: list[RegistrationError]) -> None:
        super().__init__()
        self._refusals = refusals

    def load(self, register: Callable[..., object], **settings: Any) -> Chain:
        @functools.wraps(register)
        def leniently(on: Callable[..., object], *rest: object) -> object:
            return register(_Lenient(on, self._refusals), *rest)

        return super().load(leniently, **settings)


class _Lenient:
    """Stands for `on`, for what it gives, or for one of the short forms."""

    def __init__(self, target: Callable[..., object], refusals: list[RegistrationError]) -> None:
        self._target, self._refusals = target, refusals

    def __call__(self, *arguments: object, **keywords: object) -> object:
        if any(isinstance(each, _Refused) for each in arguments):
            return _Refused()
        try:
            made = self._target(*arguments, **keywords)
        except RegistrationError as error:
            self._refusals.append(error)
            return _Refused()
        return _Lenient(made, self._refusals) if isinstance(made, Hooking) else made

    def __getattr__(self, name: str) -> _Lenient:
        return _Lenient(getattr(self._target, name), self._refusals)


class _Refused:
    """Stands for a registration that was refused, and takes whatever is done with it."""

    def __call__(self, *arguments: object, **keywords: object) -> _Refused:
        return self

    def __getattr__(self, name: str) -> _Refused:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

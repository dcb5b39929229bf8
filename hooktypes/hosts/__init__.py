"""Ways of running a hooks module other than as a command."""

_HOMES = {
    "CallbackError": "sdk_registry",
    "LoadError": "loader",
    "SdkRegistry": "sdk_registry",
    "asgi_app": "asgi",
    "sdk_hooks": "sdk",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)

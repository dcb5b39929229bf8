"""Ways of running a hooks module other than as a command."""

_HOMES = {
    "CallbackError": "hosts.sdk_registry",
    "LoadError": "loading",
    "SdkRegistry": "hosts.sdk_registry",
    "asgi_app": "hosts.http",
    "sdk_hooks": "hosts.sdk",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(__import__(f"hooktypes.{_HOMES[name]}", fromlist=[name]), name)

"""A class for each event (`ToolCall`, `PromptSubmit`, …) and each glob (`AnyEvent`, …)."""


def __getattr__(name: str) -> object:
    # Importing a sibling module asks this package for it first, and must not load the classes.
    if name != "__all__" and not name[:1].isupper():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hooktypes.events.exports import exports

    return exports(__name__)[0](name)


def __dir__() -> list[str]:
    from hooktypes.events.exports import exports

    return exports(__name__)[1]()

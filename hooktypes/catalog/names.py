"""Python names for events, variants and their modules."""

PRE_TOOL_USE = "classic.PreToolUse"


def pascal(text: str) -> str:
    """A class name that holds only ASCII letters and digits, whatever the text holds."""
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in text).split()
    name = "".join(word[0].upper() + word[1:] for word in words)
    return name if name[:1].isalpha() and name not in ("None", "True", "False") else f"X{name}"


def short(event: str) -> str:
    """An event's name as settings files spell it."""
    return event.removeprefix("classic.")


def class_name(event: str) -> str:
    """The name of an event's class: `ToolCall` for "tool.call"."""
    return pascal(short(event))


def glob_name(namespace: str) -> str:
    """The name of a glob's class: `AnyTool` for "tool", and `AnyEvent` for ""."""
    return "Any" + pascal(namespace or "event")


def home_module(event: str) -> str:
    """The module that exports an event's class."""
    return "hooktypes.events.classic" if event.startswith("classic.") else "hooktypes.events"


def variants_module(event: str) -> str:
    """The module that exports the classes of an event's variants."""
    snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in class_name(event))
    return "hooktypes.events." + snake.removeprefix("_")

"""Python names for events, variants and their modules."""


def pascal(text: str) -> str:
    """A class name that holds only ASCII letters and digits, whatever the text holds."""
    words = "".join(c if c.isascii() and c.isalnum() else " " for c in text).split()
    name = "".join(word[0].upper() + word[1:] for word in words)
    return name if name[:1].isalpha() and name not in ("None", "True", "False") else f"X{name}"


def short(event: str) -> str:
    return event.removeprefix("classic.")


def class_name(event: str) -> str:
    return pascal(short(event))


def glob_name(namespace: str) -> str:
    return "Any" + pascal(namespace or "event")


def home_module(event: str) -> str:
    return "hooktypes.events.classic" if event.startswith("classic.") else "hooktypes.events"


def variants_module(event: str) -> str:
    snake = "".join(f"_{c.lower()}" if c.isupper() else c for c in class_name(event))
    return "hooktypes.events." + snake.removeprefix("_")

"""A spec such as `git push -f|--force`: the commands that a rule is about."""

from hooktypes.shell.shortcut import has_glob, literal_piece, plain_text

# One word of a spec: the choices between its `|` signs.
Choices = tuple[str, ...]

_MOST_WORDS = 12
_SHELL_SYNTAX = ("'", '"', "`", "$", ";", "&&", "<", ">", "(", ")", "\\", "^", "\0")


class BadSpec(ValueError):
    """Its two arguments are the cause and the fix."""


class Spec:
    """`operands` come next, in order. Each of `anywhere` is an option or a glob."""

    __slots__ = ("anywhere", "operands", "programs", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.programs, *rest = _words(text)
        self.operands = [word for word in rest if all(map(_is_plain, word))]
        self.anywhere = [word for word in rest if not all(map(_is_plain, word))]

    def cannot_be_in(self, text: str, computed: bool) -> bool:
        """Whether `text` plainly runs no such command. False only means that it must be read."""
        plain = plain_text(text)
        # `curl … | sh` may run anything, though it spells nothing.
        if plain is None or (computed and any(mark in plain for mark in "|<>")):
            return False
        if any(all(each.lower() not in plain for each in word) for word in self.operands):
            return True
        if has_glob(plain) and "/" in plain:
            return False
        names = (each.rpartition("/")[2].removesuffix(".exe") for each in self.programs)
        return all(literal_piece(name) not in plain for name in names)


def _is_plain(choice: str) -> bool:
    return "*" not in choice and (choice == "-" or not choice.startswith("-"))


def _words(text: str) -> list[Choices]:
    example = 'as in "git push -f|--force"'
    if not isinstance(text, str):
        raise BadSpec(f"a spec is text, not {type(text).__name__}", f"write words, {example}")
    words = [tuple(word.split("|")) for word in text.split()]
    if not words or any(each.startswith("-") or each.endswith("/") for each in words[0]):
        raise BadSpec(f"the spec {text!r} names no program", f"start with one, {example}")
    if any("=" in each for each in words[0]):
        raise BadSpec(f"the spec {text!r} starts with an assignment", "start with the program")
    if mark := next((mark for mark in _SHELL_SYNTAX if mark in text), None):
        cause = f"the spec {text!r} has {mark!r}, but a spec is neither shell text nor a regex"
        raise BadSpec(cause, f"write the plain words of one command, {example}")
    if any("" in word for word in words):
        cause = f"the spec {text!r} has a `|` with nothing on one side"
        raise BadSpec(cause, f"`|` separates choices for one word and is no pipe, {example}")
    if any("--" in word for word in words):
        raise BadSpec(f"the spec {text!r} has `--`, which is no option or operand", "leave it out")
    if len(words) > _MOST_WORDS:
        cause = f"the spec {text!r} has more than {_MOST_WORDS} words"
        raise BadSpec(cause, "keep the words that tell the command apart")
    return words

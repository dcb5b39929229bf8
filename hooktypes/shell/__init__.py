"""Reads shell text as Bash does, without running it.

`parser` turns text into the records of `nodes`, and `reader` follows them to the commands that may
run. `fitting` compares those with a spec, and `effects` says what they do to files.

Most commands have nothing to do with a given rule, and loading the reader takes longer than the
rest of a hook. So this file holds all that such a command needs: the spec,
and the test that a text cannot spell it. When the reader learns a new way to build a word from
pieces, `plain_text` must learn to decline it.
"""

from hooktypes.shell.program_names import BUILD_WORDS

# One word of a spec: the choices between its `|` signs.
Choices = tuple[str, ...]

_MOST_WORDS = 12
_SHELL_SYNTAX = ("'", '"', "`", "$", ";", "&&", "<", ">", "(", ")", "\\", "^", "\0")

# Longer text could be past a limit of the reader, where every rule matches.
_LONGEST_PLAIN, _MOST_PLAIN_WORDS = 2000, 50
_BUILDS_WORDS = ("$", "`", "\\", "{", "(", "~", "\0", *BUILD_WORDS)


class BadSpec(ValueError):
    """Its two arguments are the cause and the fix."""


class Spec:
    """`operands` come next, in order. Each of `anywhere` is an option or a glob."""

    __slots__ = ("anywhere", "operands", "programs", "text", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self.programs, *self.words = _words(text)
        self.operands = [word for word in self.words if all(map(is_plain, word))]
        self.anywhere = [word for word in self.words if not all(map(is_plain, word))]

    def cannot_be_in(self, text: str, computed: bool) -> bool:
        """Whether `text` plainly runs no such command. False only means that it must be read."""
        plain = plain_text(text)
        # `curl … | sh` may run anything, though it spells nothing.
        if plain is None or (computed and any(mark in plain for mark in "|<>")):
            return False
        if any(
            all(each.lower().rstrip("/") not in plain for each in word) for word in self.operands
        ):
            return True
        if has_glob(plain) and "/" in plain:
            return False
        names = (each.rpartition("/")[2].removesuffix(".exe") for each in self.programs)
        return all(literal_piece(name) not in plain for name in names)


def is_plain(choice: str) -> bool:
    """Whether a choice of a spec is an operand, and neither an option nor a glob."""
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
    if ".*" in text.split()[0].removesuffix(".*").replace(".*|", "|") or ".*-" in text:
        raise BadSpec(f"the spec {text!r} looks like a regex", f"write plain words, {example}")
    # After `run`, as in `npm run test:*`, it is a glob over the names of scripts.
    if text.endswith(":*") and text[-3:-2].isalnum() and "run " not in text:
        fix = "write plain words and leave `:*` out, since any arguments may follow"
        raise BadSpec(f"the spec {text!r} is spelt as a permission rule", fix)
    if any("" in word for word in words):
        cause = f"the spec {text!r} has a `|` with nothing on one side"
        raise BadSpec(cause, f"`|` separates choices for one word and is no pipe, {example}")
    if any("--" in word for word in words):
        raise BadSpec(f"the spec {text!r} has `--`, which is no option or operand", "leave it out")
    if len(words) > _MOST_WORDS:
        cause = f"the spec {text!r} has more than {_MOST_WORDS} words"
        raise BadSpec(cause, "keep the words that tell the command apart")
    return words


def plain_text(text: str) -> str | None:
    """The text in lower case without its quotes, if every word that it can make is in there."""
    if len(text) > _LONGEST_PLAIN or len(text.split()) > _MOST_PLAIN_WORDS or not text.isascii():
        return None
    plain = text.replace("'", "").replace('"', "").lower()
    if any(mark in plain for mark in _BUILDS_WORDS):
        return None
    # `echo -n` leaves its line open, so what is printed next can finish a word.
    if "echo" in plain and ("-n" in plain or "-e" in plain):
        return None
    return plain


def has_glob(text: str) -> bool:
    return "*" in text or "?" in text or "[" in text


def literal_piece(glob: str) -> str:
    """The longest text, in lower case, that is part of everything that fits `glob`."""
    before_class = glob.partition("[")[0].partition("(")[0]
    pieces = before_class.replace("?", "*").replace("\\", "*").split("*")
    return max(pieces, key=len).lower()

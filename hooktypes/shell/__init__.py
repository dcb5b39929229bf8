"""Reads shell text as Bash does, without running it.

`parser` turns text into the records of `nodes`, and `reader` follows them to the commands that may
run. `fitting` compares those with a spec, and `effects` says what they do to files.

Most commands have nothing to do with a given rule, and loading the reader takes longer than the
rest of a hook. So this file holds all that such a command needs: the spec,
and the test that a text cannot spell it. When the reader learns a new way to build a word from
pieces, `plain_text` must learn to decline it.
"""

from hooktypes.shell.program_names import BUILD_WORDS, WITH_SUBCOMMANDS

# One word of a spec: the choices between its `|` signs.
Choices = tuple[str, ...]

_MOST_WORDS = 12
_SHELL_SYNTAX = ("'", '"', "`", "$", ";", "&&", "<", ">", "(", ")", "\\", "^", "\0")

# Longer text could be past a limit of the reader, where every rule matches.
_LONGEST_PLAIN, _MOST_PLAIN_WORDS = 2000, 50
_BUILDS_WORDS = ("$", "`", "\\", "{", "(", "~", "\0", *BUILD_WORDS)
_STORES_TEXT = (">", "tee", "/dev/", "/proc/")


class BadSpec(ValueError):
    """Its two arguments are the cause and the fix."""


class Spec:
    """`operands` come next, in order. Each of `anywhere` is an option or a glob.

    Each of `exceptions` is this spec with the words of one `unless` after it.
    """

    __slots__ = ("anywhere", "exceptions", "operands", "programs", "text", "unless", "words")

    def __init__(self, text: str, unless: tuple[str, ...] = ()) -> None:
        self.text, self.unless = text, unless
        self.programs, *self.words = _words(text)
        self.operands = [word for word in self.words if all(map(is_plain, word))]
        self.anywhere = [word for word in self.words if not all(map(is_plain, word))]
        self.exceptions = [self._exception(each) for each in unless]

    def _exception(self, words: str) -> "Spec":
        if not isinstance(words, str) or not words.split():
            fix = 'give it words, as in unless="--dry-run", or a list of such'
            raise BadSpec(f"`unless` has {words!r}, which is no word of a spec", fix)
        # `unless="git stash list"` says the same as `unless="list"`.
        own = words.split()
        for choices in (self.programs, *self.words):
            if own[1:] and set(own[0].split("|")) == set(choices):
                del own[0]
        return Spec(" ".join([self.text, *own]))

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
    if slip := _slip(text, words):
        raise BadSpec(f"the spec {text!r} {slip[0]}", slip[1])
    return words


def _slip(text: str, words: list[Choices]) -> tuple[str, str] | None:
    """The cause and the fix, for a spec that cannot mean what it seems to."""
    one_each = 'give each command its own spec, as in Runs("git stash drop") | Runs("git clean -f")'
    if "\n" in text.strip():
        return "has more than one line", one_each
    for index, word in enumerate(words):
        last, is_inner = word[-1], 0 < index < len(words) - 1
        is_new_program = last in words[0] or (last in WITH_SUBCOMMANDS and is_inner)
        is_new_verb = is_inner and word[0].startswith("-") and last[0].isalpha() and is_plain(last)
        if (
            index
            and word[1:]
            and word[0] not in WITH_SUBCOMMANDS
            and (is_new_program or is_new_verb)
        ):
            return "joins two commands with `|`, which gives choices for one word", one_each
        if word[1:] and "*" in word:
            return "has `*` as a choice, which any word fits", "leave it out; `|` is no pipe"
        for choice in word:
            if not index and choice[0] == "!":
                return "starts with `!`, but a spec cannot negate", "write ~Runs(...)"
            if index and (slip := _slip_in_choice(choice)):
                return slip
    return None


def _slip_in_choice(choice: str) -> tuple[str, str] | None:
    choices = "separate choices with `|`, as in -f|--force"
    if choice.startswith(("!", "~-")) and choice != "!":
        return f"has {choice!r}, but a spec cannot negate", f"write unless={choice[1:]!r}"
    if choice in ("...", "…", "&") or choice.startswith("#"):
        return f"has {choice!r}, which is no argument", "leave it out; any arguments may follow"
    if choice[0] in "\u2010\u2011\u2012\u2013\u2014\u2212":
        return f"has a typographic dash in {choice!r}", "write `-` or `--`"
    if choice.endswith(",") or ",-" in choice or ("{" in choice and "," in choice):
        return f"lists choices with a comma in {choice!r}", choices
    if choice.startswith("-") and choice.endswith(".*") and "=" not in choice:
        return f"has {choice!r}, which looks like a regex", f"write {choice[:-2]}*"
    if choice.startswith("-") and "/-" in choice:
        return f"lists choices with a slash in {choice!r}", choices
    is_optional = choice.startswith("[") or (choice.endswith("?") and choice != "-?")
    if is_optional and "*" not in choice:
        return f"has {choice!r}, which only that very text fits", "leave out what is optional"
    return None


def plain_text(text: str) -> str | None:
    """The text in lower case without its quotes, if every word that it can make is in there."""
    if len(text) > _LONGEST_PLAIN or len(text.split()) > _MOST_PLAIN_WORDS or not text.isascii():
        return None
    plain = text.replace("'", "").replace('"', "").lower()
    if any(mark in plain for mark in _BUILDS_WORDS):
        return None
    # A script that the text writes could run itself without end, which is past a limit.
    kept = plain.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", "")
    if ("echo" in plain or "<<" in plain) and any(mark in kept for mark in _STORES_TEXT):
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

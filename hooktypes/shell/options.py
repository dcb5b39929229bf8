"""Splits a program's arguments into options and operands, as most programs do."""

from collections.abc import Collection, Sequence
from typing import NamedTuple


class Arguments(NamedTuple):
    options: list[tuple[str, str | None]]
    operands: list[str]

    def has(self, names: str) -> bool:
        """Whether one of the options in `names`, which are split by blanks, was given."""
        return any(is_one_of(name, names.split()) for name, _ in self.options)

    def values(self, names: str) -> list[str]:
        wanted = names.split()
        return [value for name, value in self.options if value and is_one_of(name, wanted)]


def is_option(word: str) -> bool:
    return word.startswith("-") and word not in ("-", "--")


def abbreviates(word: str, option: str) -> bool:
    """`--forc` is short for `--force`, but `--force` is no short form of `--force-with-lease`."""
    cut = option[len(word) : len(word) + 1]
    return word.startswith("--") and len(word) > 2 and option.startswith(word) and cut != "-"


def is_one_of(name: str, options: Collection[str]) -> bool:
    if name in options:
        return True
    return name.startswith("--") and any(abbreviates(name, option) for option in options)


def read_option(word: str, valued: Collection[str]) -> tuple[list[str], str | None]:
    """The options in one word, and the value attached to the last of them."""
    name, equals, value = word.partition("=")
    if word.startswith("--") or (len(name) > 2 and name in valued):
        return [name], value if equals else None
    names: dict[str, None] = {}
    for end, letter in enumerate(word[1:], 2):
        if letter == "=":
            return list(names) or [word], word[end:]
        if f"-{letter}" in valued:
            return [*names, f"-{letter}"], word[end:] or None
        names[f"-{letter}"] = None
    return list(names), None


def split_arguments(words: Sequence[str], valued: str, *, until_operand: int = 0) -> Arguments:
    """`valued` lists the options that take a value.

    With `until_operand`, options are read only up to that operand, counted from 1.
    """
    takes_value = valued.split()
    found = Arguments([], [])
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if is_option(word):
            (*flags, last), value = read_option(word, takes_value)
            if value is None and is_one_of(last, takes_value):
                value = next(remaining, None)
            found.options.extend([*((flag, None) for flag in flags), (last, value)])
        else:
            found.operands.append(word)
            if len(found.operands) == until_operand:
                break
    found.operands.extend(remaining)
    return found

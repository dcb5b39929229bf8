"""Splits a program's arguments into options and operands, as most programs do."""

from collections.abc import Collection, Iterator, Sequence


def spellings(options: str) -> list[str]:
    """Every name in a list of options such as `-u|--user -o|--output`."""
    return options.replace("|", " ").split()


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


class Options:
    """The options of one program. Each is known by the last of its spellings.

    `valued` take a value, and `attached` take one only in the same word, as in `-i.bak`. With
    `single_dash`, `-name` is one option and not a cluster of four.
    """

    def __init__(
        self, valued: str, flags: str = "", attached: str = "", single_dash: bool = False
    ) -> None:
        self.single_dash = single_dash
        self.names: dict[str, str] = {}
        for entry in f"{valued} {attached} {flags}".split():
            own = entry.split("|")
            name = next((self.names[each] for each in own if each in self.names), own[-1])
            self.names = dict.fromkeys(own, name) | self.names
        self._valued = {self.names[each] for each in spellings(valued)}
        self._attached = {self.names[each] for each in spellings(attached)}

    def name_of(self, option: str) -> str:
        """The name of an option that is spelt or abbreviated like this."""
        if option in self.names or not option.startswith("--"):
            return self.names.get(option, option)
        fitting = (name for each, name in self.names.items() if abbreviates(option, each))
        return next(fitting, option)

    def spellings_of(self, option: str) -> list[str]:
        name = self.name_of(option)
        return [each for each, other in self.names.items() if other == name] or [option]

    def is_listed(self, option: str) -> bool:
        return self.name_of(option) in self.names

    def takes_value(self, option: str) -> bool:
        """Whether the next word is known to be the option's value."""
        return self.name_of(option) in self._valued

    def read(self, word: str) -> tuple[list[str], str | None]:
        """The options in one word, as they are spelt, and the value attached to the last."""
        name, equals, value = word.partition("=")
        if self.single_dash and name not in self.names:
            name = "-" + name.lstrip("-")
        if self.single_dash or word.startswith("--") or (len(name) > 2 and name in self.names):
            return [name], value if equals else None
        letters: dict[str, None] = {}
        for end, letter in enumerate(word[1:], 2):
            if letter == "=":
                return list(letters) or [word], word[end:]
            if self.takes_value(f"-{letter}") or self.name_of(f"-{letter}") in self._attached:
                return [*letters, f"-{letter}"], word[end:] or None
            letters[f"-{letter}"] = None
        return list(letters), None

    def with_dashes(self, words: Sequence[str]) -> list[str]:
        """`tar cfC a b` means `tar -c -f a -C b`."""
        if not words or not words[0].isalpha():
            return list(words)
        rest, spelt = list(words[1:]), []
        for letter in words[0]:
            spelt.append(f"-{letter}")
            if rest and self.takes_value(f"-{letter}"):
                spelt.append(rest.pop(0))
        return spelt + rest

    def split(self, words: Sequence[str], until_operand: int = 0) -> "Arguments":
        """Reads an unlisted option as a flag.

        With `until_operand`, options are read only up to that operand, counted from 1.
        """
        return next(self.readings(words, until_operand))

    def readings(self, words: Sequence[str], until_operand: int = 0) -> Iterator["Arguments"]:
        """What `split` gives, and then the readings in which unlisted options take a value."""
        # A reading that is still to be finished: how it began, and where it goes on.
        pending: list[tuple[Arguments, int, int, int]] = [(Arguments(self), 0, 0, 0)]
        seen = set()
        while pending:
            before, options, operands, index = pending.pop()
            found = Arguments(self)
            found.options, found.operands = before.options[:options], before.operands[:operands]
            if index:
                found.options[-1] = (found.options[-1][0], words[index - 1])
            while index < len(words) and not 0 < until_operand <= len(found.operands):
                word, index = words[index], index + 1
                if word == "--":
                    found.dashes = len(found.operands)
                    break
                if not is_option(word):
                    found.operands.append(word)
                    continue
                (*flags, last), value = self.read(word)
                lacks_value = value is None and index < len(words)
                if lacks_value and self.takes_value(last):
                    value, index = words[index], index + 1
                found.options += [(self.name_of(flag), None) for flag in flags]
                found.options.append((self.name_of(last), value))
                if lacks_value and not self.is_listed(last) and not is_option(words[index]):
                    place = len(found.operands), index + 1
                    if place not in seen:
                        seen.add(place)
                        pending.append((found, len(found.options), *place))
            found.operands += words[index:]
            yield found


class Arguments:
    """`options` holds each option's name and value. `dashes` counts the operands before `--`."""

    def __init__(self, known: Options) -> None:
        self._known = known
        self.options: list[tuple[str, str | None]] = []
        self.operands: list[str] = []
        self.dashes: int | None = None

    def has(self, options: str) -> bool:
        """Whether one of `options` was given, in any of its spellings."""
        return bool(self._given(options))

    def values(self, options: str) -> list[str]:
        return [value for value in self._given(options) if value]

    def _given(self, options: str) -> list[str | None]:
        wanted = [self._known.names.get(each, each) for each in spellings(options)]
        # A listed option is itself: `--file` is no short form of `--files`.
        return [
            value
            for name, value in self.options
            if (name in wanted if name in self._known.names else is_one_of(name, wanted))
        ]


def split_arguments(words: Sequence[str], valued: str, *, until_operand: int = 0) -> Arguments:
    """For a builtin of the shell. `valued` lists the options that take a value."""
    return Options(valued).split(words, until_operand)

"""`Job`: a program with its arguments, in the folder where it runs."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from hooktypes.shell.effects.record import Effect, Kind
from hooktypes.shell.effects.walking import text_of
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.options import Arguments
from hooktypes.shell.programs import Usage
from hooktypes.shell.programs.record import CONVENTIONS
from hooktypes.shell.windows import native_path


class Job:
    """With no `folder`, the disk is not to be looked at, and every path is unknown to it."""

    def __init__(self, usage: Usage, folder: str | None) -> None:
        self.usage, self.name = usage, usage.name
        self.words: Sequence[str] = usage.words
        self.program = usage.program
        if self.program.conventions:
            self.program = self.program.with_options_of(CONVENTIONS)
        self._on_disk = folder is not None
        self.folder = UNKNOWN if folder is None else folder
        if moved := usage.folder:
            self.folder = self.path(moved)
        # The text on its standard input, if anything is connected there, or else the file.
        self.stdin: str | None = None
        self.input_file: str | None = None
        # What the same shell text has put into the files that it names.
        self.written_texts: dict[str, str] = {}
        # `find` or `xargs` supplied its operands.
        self.is_fed = False
        self.is_unseen = False

    @cached_property
    def given(self) -> Arguments:
        return self.program.split(self.words)

    def with_words(self, words: Sequence[str]) -> "Job":
        return Job(self.usage._replace(words=words), self.folder if self._on_disk else None)

    def path(self, word: str) -> str:
        return absolute(self.folder, word) if self._on_disk else f"{self.folder}/{word}"

    def text_of(self, word: str) -> str | None:
        """What a file that it names will hold when it runs."""
        return self.written_texts.get(os.path.normpath(word)) or text_of(self.path(word))

    def each(self, words: Iterable[str], kind: Kind, recursive: bool = False) -> Iterator[Effect]:
        return (Effect(self.path(word), kind, recursive) for word in words if word)

    def last(self, options: str) -> str:
        """The value of the last of these options, or else empty text."""
        return "".join(self.given.values(options)[-1:])

    def chosen(self, options: str) -> Iterator[tuple[str, str]]:
        """The name and the value of each of these options, in the order given."""
        names = [self.program.options.name_of(each) for each in options.split()]
        return ((name, value or "") for name, value in self.given.options if name in names)


def absolute(folder: str, word: str) -> str:
    """A word that starts with a wholly unknown name may lead anywhere, and stays as it is."""
    if word.startswith(UNKNOWN) and not word.partition("/")[0].strip(UNKNOWN):
        return word
    return os.path.join(folder, native_path(word))

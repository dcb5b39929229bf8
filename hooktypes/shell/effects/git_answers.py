"""What git has said during one call, which the rules for paths and for repositories share."""

import os
from collections.abc import Mapping, Sequence
from time import monotonic

from hooktypes.git_process import MOST_SECONDS, GitUnavailable, run_git
from hooktypes.shell.escapes import decode_escapes
from hooktypes.shell.limits import Budget
from hooktypes.shell.options import Arguments
from hooktypes.shell.records import NamedTuple

# A folder for git to start in, and then any options that go before its subcommand.
Place = tuple[str, ...]


class StatusRow(NamedTuple):
    """A path from the root, with git's letters for its state in the index and on the disk.

    Both are `?` if it is untracked, `!` if it is ignored and `U` in a conflict. `.` is no change.
    """

    path: str
    staged: str
    unstaged: str
    in_head: str | None = None
    in_index: str | None = None


class GitAnswers:
    """Asks each question once. Raises GitUnavailable when git fails, or its time is used up."""

    def __init__(self) -> None:
        self._answers: dict[tuple[Place, tuple[str, ...], str], str | None] = {}
        self._seconds_left = MOST_SECONDS
        self.deadline = float("inf")

    def ask(
        self, place: Place, *words: str, stdin: str = "", settings: Mapping[str, str] | None = None
    ) -> str | None:
        """What git prints, or None if it answers "no"."""
        key = place, words, stdin
        if key not in self._answers:
            started = monotonic()
            seconds = min(self._seconds_left, self.deadline - started)
            output = run_git(
                *place, *words, stdin=os.fsencode(stdin), settings=settings, seconds=seconds
            )
            self._seconds_left -= monotonic() - started
            self._answers[key] = None if output is None else os.fsdecode(output)
        return self._answers[key]

    def fields(
        self, place: Place, *words: str, settings: Mapping[str, str] | None = None
    ) -> list[str]:
        """For a question that has no "no", and whose items each end in a zero."""
        output = self.ask(place, *words, settings=settings)
        if output is None:
            raise GitUnavailable(f"git {words[0]} failed in {place[0]}")
        return output.split("\0")[:-1]

    def config(self, place: Place) -> list[tuple[str, str]]:
        """Each key with its value, the strongest last."""
        entries = (each.partition("\n") for each in self.fields(place, "config", "-z", "-l"))
        return [(key, value if is_set else "true") for key, is_set, value in entries]

    def status(
        self, place: Place, pathspecs: Sequence[str] = (), others: str = "?"
    ) -> list[StatusRow]:
        """The files that are not as HEAD has them. `others` may hold `?` and `!`, to add those."""
        # Looking into a submodule would run the filters of its own configuration.
        words = ("status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all")
        wanted = ["-uall", "--ignored"] if "!" in others else ["-uall"]
        if not others and (place, (*words, *wanted, "--", *pathspecs), "") not in self._answers:
            wanted = ["-uno"]
        filters = {key.rpartition(".")[0] for key, _ in self.config(place) if key[:7] == "filter."}
        off = {f"{name}.{key}": "" for name in filters for key in ("clean", "process", "required")}
        lines = self.fields(place, *words, *wanted, "--", *pathspecs, settings=off)
        return [_status_row(line) for line in lines if line[0] in f"1u{others}"]

    def cleaned(self, place: Place, given: Arguments) -> list[str]:
        """What `git clean` would remove, from the folder. A whole folder ends in `/`."""
        names = [name for name, _ in given.options]
        options = [name for name in names if name in ("-d", "-x", "-X", "--force")]
        options += [f"--exclude={line}" for line in given.values("-e|--exclude")]
        words, settings = ("clean", "-n", *options, "--"), {"core.quotePath": "false"}
        said = self.ask(place, *words, *given.operands, settings=settings) or ""
        paths = filter(None, (line.partition("Would remove ")[2] for line in said.split("\n")))
        return [decode_escapes(path[1:-1]) if path[0] == '"' else path for path in paths]


def answers_within(budget: Budget) -> GitAnswers:
    """The call's answers, with the deadline of the rule that is asking now."""
    answers: GitAnswers = budget.shared(GitAnswers, GitAnswers)
    answers.deadline = budget.deadline
    return answers


def _status_row(line: str) -> StatusRow:
    if line[0] == "u":
        return StatusRow(line.split(" ", 10)[10], "U", "U")
    if line[0] != "1":
        return StatusRow(line[2:].rstrip("/"), line[0], line[0])
    _, letters, *_, in_head, in_index, path = line.split(" ", 8)
    return StatusRow(path, letters[0], letters[1], blob_or_none(in_head), blob_or_none(in_index))


def blob_or_none(name: str) -> str | None:
    """Git prints zeros for a file that is absent."""
    return name if name.strip("0") else None

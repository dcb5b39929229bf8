"""Asks git which files a pathspec, a revision or a change comes to. Every path is absolute."""

import os
from collections.abc import Callable, Sequence

from hooktypes.checkouts import checkout_around
from hooktypes.git_process import GitFailed, GitUnavailable
from hooktypes.shell.effects.git_answers import GitAnswers, Place, answers_within
from hooktypes.shell.effects.job import Job
from hooktypes.shell.limits import Budget, Unreadable
from hooktypes.shell.nodes import UNKNOWN

# With these, `git diff` and `git log` print each file's name from the root, and run no program.
NAMES_ONLY = (
    *("--name-only", "-z", "--no-renames", "--no-relative"),
    *("--no-ext-diff", "--no-textconv"),
)


class GitFiles:
    """`top` is the root of the job's checkout, or None if it is in none."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self.folder = job.path("".join(job.usage.outer.values("--work-tree")[-1:]))
        is_known = os.path.isdir(self.folder)
        self.top = checkout_around(os.path.realpath(self.folder)) if is_known else None
        self.budget = Budget()

    def _answer(
        self, words: Sequence[str], question: Callable[[GitAnswers, Place], list[str]]
    ) -> list[str]:
        """`words` are those of the command that go into the question."""
        if any(UNKNOWN in each for each in words):
            return []
        modes = [name for name, _ in self._job.usage.outer.options if name.endswith("-pathspecs")]
        git = answers_within(self.budget)
        try:
            return question(git, (os.path.realpath(self.folder), *modes))
        except GitFailed:
            # The command itself would fail in the same way, as on a revision that does not exist.
            return []
        except GitUnavailable as error:
            raise Unreadable(str(error)) from None

    def ask(self, *arguments: str) -> list[str]:
        """The items that git prints, each ended by a zero or else by a line's end."""

        def items(git: GitAnswers, place: Place) -> list[str]:
            text = git.ask(place, *arguments) or ""
            return [each.lstrip("\n") for each in text.split("\0" if "\0" in text else "\n")]

        return list(filter(None, self._answer(arguments, items)))

    def cleaned(self) -> list[str]:
        """What the job's `git clean` would remove. A whole folder ends in `/`."""
        job = self._job
        names = self._answer(job.words, lambda git, place: git.cleaned(place, job.given))
        return [job.path(name) for name in names]

    def paths(self, *arguments: str) -> list[str]:
        """For a command that prints names from the root."""
        return [os.path.join(self.top or "", name) for name in dict.fromkeys(self.ask(*arguments))]

    def tracked(self, specs: Sequence[str]) -> list[str]:
        return self.paths("ls-files", "-z", "--full-name", "--", *specs)

    def is_revision(self, word: str) -> bool:
        return bool(
            self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{word}^{{tree}}")
        )

    def changed(self, specs: Sequence[str], columns: str = "staged unstaged") -> list[str]:
        """The files with such changes. `columns` may also hold "untracked" and "ignored"."""
        wanted = columns.split()
        others = ("?" if "untracked" in wanted else "") + ("!" if "ignored" in wanted else "")

        def paths(git: GitAnswers, place: Place) -> list[str]:
            # Unlike `git diff`, this compares contents without writing the index.
            return [
                os.path.join(self.top or "", row.path)
                for row in git.status(place, specs, others)
                if ("staged" in wanted and row.staged != ".")
                or ("unstaged" in wanted and row.unstaged != ".")
            ]

        return self._answer(specs, paths)

    def differing(
        self, revision: str, specs: Sequence[str], columns: str = "staged unstaged"
    ) -> list[str]:
        """The files that may differ from those of a revision."""
        between = [] if revision == "HEAD" else self.between([revision, "HEAD"], specs)
        return between + self.changed(specs, columns)

    def between(self, revisions: Sequence[str], specs: Sequence[str]) -> list[str]:
        return self.paths("diff", *NAMES_ONLY, "--end-of-options", *revisions, "--", *specs)

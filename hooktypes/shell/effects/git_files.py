"""Asks git which files a pathspec, a revision or a change comes to. Every path is absolute."""

import os
import time
from collections.abc import Sequence
from functools import cached_property

from hooktypes.checkouts import checkout_around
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

    def ask(self, *arguments: str, settings: dict[str, str] | None = None) -> list[str]:
        """The items that git prints, each ended by a zero or else by a line's end."""
        from hooktypes.git_process import MOST_SECONDS, GitFailed, GitUnavailable, run_git

        if any(UNKNOWN in each for each in arguments):
            return []
        modes = [name for name, _ in self._job.usage.outer.options if name.endswith("-pathspecs")]
        seconds = min(MOST_SECONDS, self.budget.deadline - time.monotonic())
        try:
            output = run_git(self.folder, *modes, *arguments, settings=settings, seconds=seconds)
        except GitFailed:
            # The command itself would fail in the same way, as on a revision that does not exist.
            return []
        except GitUnavailable as error:
            raise Unreadable(str(error)) from None
        text = os.fsdecode(output or b"")
        items = [each.lstrip("\n") for each in text.split("\0" if "\0" in text else "\n")]
        return list(filter(None, items))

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
        options = ["--porcelain", "-z", "--no-renames", "--ignore-submodules=all"]
        options += ["-uall" if "untracked" in wanted else "-uno"]
        options += ["--ignored"] if "ignored" in wanted else []
        # Unlike `git diff`, this compares contents without writing the index.
        lines = self.ask("status", *options, "--", *specs, settings=self._without_filters)
        return [
            os.path.join(self.top or "", line[3:])
            for line in lines
            if ("staged" in wanted and line[0] != " ") or ("unstaged" in wanted and line[1] != " ")
        ]

    def differing(
        self, revision: str, specs: Sequence[str], columns: str = "staged unstaged"
    ) -> list[str]:
        """The files that may differ from those of a revision."""
        between = [] if revision == "HEAD" else self.between([revision, "HEAD"], specs)
        return between + self.changed(specs, columns)

    def between(self, revisions: Sequence[str], specs: Sequence[str]) -> list[str]:
        return self.paths("diff", *NAMES_ONLY, "--end-of-options", *revisions, "--", *specs)

    @cached_property
    def _without_filters(self) -> dict[str, str]:
        from hooktypes.git_process import without_filters

        return without_filters(self.ask("config", "--list", "--name-only", "-z"))

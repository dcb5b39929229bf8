"""`grep`, `rg`, `ag` and `ack`: the files that they would print from, and those that they list."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, partial

from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect
from hooktypes.shell.effects.regexes import WHOLE_LINE, WHOLE_WORD, LinePattern, Syntax, Untestable
from hooktypes.shell.effects.selection import (
    GrepSelection,
    Selection,
    ripgrep_selection,
    silver_searcher_selection,
)
from hooktypes.shell.effects.walking import text_of
from hooktypes.shell.globs import files_fitting
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.wildcards import alternatives

_SYNTAXES: dict[str, Syntax] = {
    "egrep": "extended",
    "ugrep": "extended",
    "fgrep": "fixed",
    "--fixed-strings": "fixed",
    "--literal": "fixed",
    "--basic-regexp": "basic",
    "--extended-regexp": "extended",
    "--perl-regexp": "perl",
}
_CASES = {
    "--ignore-case": "any",
    "--smart-case": "smart",
    "--case-sensitive": "exact",
    "--no-ignore-case": "exact",
}
_PRINTS_NO_LINES = "--files-with-matches --files-without-match --count --count-matches --quiet"
# With these it searches other text than the file's own, or reads its pattern in another way.
_NOT_UNDERSTOOD = "--pre --encoding --bool --and --andnot --not --fuzzy"


class Search:
    """One search. The options have the same long names in all of these programs."""

    def __init__(self, job: Job) -> None:
        self._job, self._given = job, job.given
        self._is_grep = job.name.endswith("grep")
        self.only_lists = self._given.has("--files --filename-pattern")
        has_pattern = not (job.given.has(job.program.pattern) or job.given.has("--files"))
        self._first = self._given.operands[:1] if has_pattern else []
        self.operands = self._given.operands[len(self._first) :]
        recursive = self._given.has("-r -R") or job.last("--directories").startswith("rec")
        self.is_recursive = recursive or not self._is_grep or job.name == "rgrep"
        reads_input = job.stdin is not None and not self._is_grep and not self.only_lists
        self.names_no_path = not self.operands and self.is_recursive and not reads_input
        if self.names_no_path:
            self.operands = ["."]

    @cached_property
    def selection(self) -> Selection:
        if self._is_grep:
            return GrepSelection(self._job)
        return (ripgrep_selection if self._job.name == "rg" else silver_searcher_selection)(
            self._job
        )

    @cached_property
    def pattern(self) -> LinePattern:
        job, given = self._job, self._given
        patterns = [*self._first, *(value for _, value in job.chosen("--regexp"))]
        for file in given.values("--file"):
            text = job.stdin if file in ("-", "/dev/stdin") else job.text_of(file)
            patterns += [UNKNOWN] if text is None else text.splitlines()
        syntax: Syntax = _SYNTAXES.get(job.name, "basic") if self._is_grep else "perl"
        case = "smart" if job.name == "ag" else "exact"
        for option, _ in given.options:
            syntax, case = _SYNTAXES.get(option, syntax), _CASES.get(option, case)
        pattern = LinePattern(patterns, syntax, case)
        pattern.inverts = given.has("--invert-match")
        if given.has("--line-regexp --word-regexp"):
            pattern.frame = WHOLE_LINE if given.has("--line-regexp") else WHOLE_WORD
        if given.has("--multiline") or job.name == "ag":
            pattern.line_end = "\n" if pattern.inverts else ""
        if given.has("--null-data"):
            pattern.line_end = "\0"
        if given.has("--multiline-dotall") or (given.has("--null-data") and syntax != "perl"):
            pattern.flags = re.S
        return pattern

    @cached_property
    def prints_lines(self) -> bool:
        return not (self.only_lists or self._job.is_unseen or self._given.has(_PRINTS_NO_LINES))

    def prints_from(self, path: str, budget: Budget) -> bool:
        text = text_of(path)
        if not text or self._given.has("--passthru") or self._given.has(_NOT_UNDERSTOOD):
            return bool(text)
        if text.startswith(("\udcff\udcfe", "\udcfe\udcff")) and not self._is_grep:
            text = text.encode(errors="surrogateescape").decode("utf-16", errors="replace")
        # Of a binary file it says only that there is a match.
        as_text = (
            self._given.has("--text --null-data") or self._job.last("--binary-files") == "text"
        )
        if "\0" in text[:8192] and not as_text:
            return False
        text = text if self._is_grep else text.removeprefix("\ufeff")
        return self.pattern.is_in(text.replace("\r\n", "\n") if self._crlf else text, budget)

    @cached_property
    def _crlf(self) -> bool:
        return self._given.has("--crlf")

    def may_list(self, path: str, budget: Budget) -> bool:
        try:
            has_match = self.pattern.is_in(text_of(path) or "", budget)
        except Untestable:
            return True
        return has_match != self._given.has("--files-without-match")

    def shows(self, top: str, path: str, budget: Budget) -> bool:
        return self.selection.takes(top, path, False) and self.prints_from(path, budget)


def effects(job: Job) -> Iterator[Effect]:
    search = Search(job)
    for word in search.operands:
        if not word or word == "-":
            continue
        path = job.path(word)
        is_folder = os.path.isdir(path)
        if is_folder and not search.is_recursive:
            continue
        if not (search.names_no_path or search.selection.takes_operand(word, is_folder)):
            continue
        if is_folder or not (job.is_fed or search.is_recursive):
            yield Effect(path, "open")
        if is_folder and search.prints_lines:
            yield Effect(
                path,
                "read",
                recursive=True,
                follows_links=search.selection.follows_links,
                contents=partial(search.selection.files, path),
                shows=partial(search.shows, path),
            )
        elif not os.path.exists(path):
            # It may be made in time, so what it holds is not known.
            yield Effect(path, "read" if not search.only_lists else "open", search.is_recursive)
        elif not is_folder:
            shows = search.prints_from if search.prints_lines else lambda path, budget: False
            yield Effect(path, "open" if search.only_lists else "read", shows=shows)
        if not os.path.isfile(path):
            yield from singled_out(path, job.given.values(job.program.filters))


def singled_out(folder: str, filters: list[str]) -> Iterator[Effect]:
    """A filter such as `--include=.env` is a way to name a file, even if nothing is printed."""
    for glob in (each.lstrip("/") for one in filters[:20] for each in alternatives(one)):
        if glob.strip("*/") and not glob.startswith("!"):
            near = files_fitting(glob.replace("**/", ""), folder, Budget(), frozenset(["dotglob"]))
            yield from (Effect(os.path.join(folder, name), "open") for name in (glob, *near))


def listed(job: Job, budget: Budget) -> list[str] | None:
    """The names that `rg --files` and `grep -l` print, or the lines that `grep` lets through."""
    search, given = Search(job), job.given
    if not search.operands:
        return _filtered(search, job, budget)
    if not (search.only_lists or given.has("--files-with-matches --files-without-match")):
        return None
    if any(UNKNOWN in word or not os.path.exists(job.path(word)) for word in search.operands):
        return None
    found = []
    for word in search.operands:
        top = job.path(word)
        if not os.path.isdir(top):
            files = [top] if search.selection.takes_operand(word, False) else []
        else:
            files = list(search.selection.files(top, budget)) if search.is_recursive else []
            files = [file for file in files if search.selection.takes(top, file, False)]
        for file in files:
            budget.spend_on_files(1)
            if search.only_lists or search.may_list(file, budget):
                shown = word + file[len(top) :]
                found.append(shown[2:] if search.names_no_path else shown)
    return found


def _filtered(search: Search, job: Job, budget: Budget) -> list[str] | None:
    only_selects = {*_SYNTAXES, *_CASES, "--regexp", "--invert-match", "--null-data"}
    only_selects |= {"--word-regexp", "--line-regexp"}
    options = {name for name, _ in job.given.options}
    if job.stdin is None or UNKNOWN in job.stdin or not options <= only_selects:
        return None
    try:
        return [
            line for line in job.stdin.splitlines() if search.pattern.is_in(f"{line}\n", budget)
        ]
    except Untestable:
        return None

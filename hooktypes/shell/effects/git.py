"""The files that git's subcommands change or print from, and those that they list.

Changing to another branch, by a switch, a merge or a pull, is not followed.
"""

import os
from collections.abc import Callable, Iterator, Sequence

from hooktypes.shell.effects import diffs
from hooktypes.shell.effects.git_files import NAMES_ONLY, GitFiles
from hooktypes.shell.effects.job import Job
from hooktypes.shell.effects.record import Effect, Kind
from hooktypes.shell.effects.regexes import Untestable
from hooktypes.shell.effects.walking import walk
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN

_ASKS_FOR_PATCH = (
    "-p -u --patch -U --unified --cc -c --patch-with-stat --word-diff --color-words --stdout"
)
_ASKS_FOR_SUMMARY = (
    "-s --no-patch --stat --numstat --shortstat --dirstat --name-only --name-status --summary"
    " --raw --quiet --compact-summary"
)
# The options that are handed on to git. Leaving out any other gives at least as many files.
_PICK_COMMITS = (
    "--max-count --skip --all --branches --tags --remotes --reflog --walk-reflogs --first-parent"
    " --no-merges --since --until --after --before --author --committer --grep -S -G --full-diff"
    " --regexp-ignore-case --extended-regexp --invert-grep --pickaxe-regex --diff-filter --not"
)
_PICK_LINES = (
    "--regexp --file --ignore-case --word-regexp --invert-match --extended-regexp --basic-regexp"
    " --fixed-strings --perl-regexp --cached --untracked --no-index --exclude-standard"
    " --no-exclude-standard --recurse-submodules --max-depth"
)
_PICK_FILES = "-c --cached -o --others -i --ignored --exclude-standard --full-name --exclude -d"
_NAME_FOLDERS = "--show-cdup --show-prefix --git-dir --absolute-git-dir --git-common-dir"


class _Command:
    def __init__(self, job: Job) -> None:
        self.job, self.given, self.git = job, job.given, GitFiles(job)
        job.folder = self.git.folder
        if file := job.last("--pathspec-from-file"):
            text = job.stdin if file == "-" else job.text_of(file)
            self.given.dashes = len(self.given.operands)
            self.given.operands += (text or UNKNOWN).splitlines()

    def split(self, words: Sequence[str] | None = None) -> tuple[list[str], list[str]]:
        """The revisions and the pathspecs. With no `--`, the first path starts the latter."""
        operands = self.given.operands
        start = len(operands) - len(operands if words is None else words)
        end = self.given.dashes
        if end is None:
            paths = (i for i in range(start, len(operands)) if self._is_pathspec(operands[i]))
            end = next(paths, len(operands))
        return operands[start:end], operands[max(start, end) :]

    def _is_pathspec(self, word: str) -> bool:
        is_wild = word.startswith(":") or ("*" in word and ":" not in word)
        return is_wild or os.path.lexists(self.job.path(word))

    def handed_on(self, options: str) -> list[str]:
        return [
            name + (("=" if name.startswith("--") else "") + value if value else "")
            for name, value in self.job.chosen(options)
        ]

    def named(self, specs: Sequence[str], kind: Kind) -> Iterator[Effect]:
        """A file that is named counts whatever its state. So does a folder, outside a checkout."""
        for spec in specs:
            path = self.job.path(spec)
            is_pattern = spec.startswith(":") or (self.git.top and "*" in spec)
            if spec and not is_pattern and not (self.git.top and os.path.isdir(path)):
                is_whole = not self.git.top and kind in ("write", "remove")
                yield Effect(path, kind, is_whole, replaces=kind == "write")

    def reached(self, kind: Kind, files: Callable[[], Sequence[str]]) -> Iterator[Effect]:
        def contents(budget: Budget) -> Sequence[str]:
            self.git.budget = budget
            return files()

        if self.git.top:
            yield Effect(self.git.top, kind, True, replaces=kind == "write", contents=contents)


def effects(job: Job) -> Iterator[Effect]:
    if job.name == "git diff" and job.given.has("--no-index"):
        return diffs.effects(job)
    return _SUBCOMMANDS[job.name.split()[1]](_Command(job))


def _restore(command: _Command) -> Iterator[Effect]:
    given, git, specs = command.given, command.git, command.given.operands
    is_staged = given.has("-S --staged")
    if not specs or (is_staged and not given.has("-W --worktree")):
        return
    source = command.job.last("-s") or ("HEAD" if is_staged else "")
    yield from command.named(specs, "write")
    yield from command.reached(
        "write", lambda: git.differing(source, specs) if source else git.changed(specs, "unstaged")
    )


def _checkout(command: _Command) -> Iterator[Effect]:
    given, git, operands = command.given, command.git, command.given.operands
    makes_branch = command.job.name == "git switch" or given.has("-b -B --orphan")
    if given.has("-f --force --discard-changes") and (makes_branch or not command.split()[1]):
        yield from command.reached("write", lambda: git.changed([]))
    if makes_branch or not operands[given.dashes or 0 :]:
        return

    def files() -> list[str]:
        count = given.dashes
        if count is None:
            count = 1 if git.is_revision(operands[0]) else 0
        if not operands[count:]:
            return []
        specs = operands[count:]
        return git.differing(operands[0], specs) if count else git.changed(specs, "unstaged")

    specs = command.split()[1] if git.top else operands[given.dashes or 0 :]
    yield from command.named(specs, "write")
    yield from command.reached("write", files)


def _reset(command: _Command) -> Iterator[Effect]:
    target = "".join(command.given.operands[:1]) or "HEAD"
    if command.given.has("--hard -u"):
        yield from command.reached("write", lambda: command.git.differing(target, []))


def _checkout_index(command: _Command) -> Iterator[Effect]:
    if not command.given.has("--prefix"):
        yield from command.named(command.given.operands, "write")
        if command.given.has("-a --all"):
            yield from command.reached("write", lambda: command.git.changed(["."], "unstaged"))


def _rm(command: _Command) -> Iterator[Effect]:
    specs = command.given.operands
    if specs and not command.given.has(command.job.program.read_only):
        yield from command.named(specs, "remove")
        yield from command.reached("remove", lambda: command.git.tracked(specs))


def _clean(command: _Command) -> Iterator[Effect]:
    job, git, specs = command.job, command.git, command.given.operands
    if command.given.has(job.program.read_only):
        return

    def files() -> list[str]:
        paths = git.cleaned()
        inner = (walk(path, git.budget) for path in paths if path.endswith("/"))
        return paths + [entry.path for entries in inner for entry in entries]

    yield from () if git.top else command.named(specs, "remove")
    yield from command.reached("remove", files)


def _stash(command: _Command) -> Iterator[Effect]:
    given, git, operands = command.given, command.git, command.given.operands
    verb = operands[0] if operands and given.dashes != 0 else "push"
    rest = operands[1:] if operands and given.dashes != 0 else operands
    if verb in ("push", "save"):
        specs = rest if verb == "push" else []
        columns = "staged" if given.has("-S --staged") else "staged unstaged"
        columns += " untracked" if given.has("-u --include-untracked -a --all") else ""
        columns += " ignored" if given.has("-a --all") else ""
        yield from command.named(specs, "write")
        yield from command.reached("write", lambda: git.changed(specs, columns))
    elif verb in ("pop", "apply") or (verb == "show" and given.has("-p --patch")):
        name = "".join(rest[:1]) or "0"
        stash = f"stash@{{{name}}}" if name.isdecimal() else name
        kind: Kind = "read" if verb == "show" else "write"
        yield from command.reached(kind, lambda: git.between([f"{stash}^", stash], []))


def _history(command: _Command) -> Iterator[Effect]:
    """`git diff`, `git show`, `git log` and their kin."""
    job, given, git = command.job, command.given, command.git
    revisions, specs = command.split()
    yield from _blobs(command)
    for lines in given.values("-L"):
        yield from command.named([lines.rpartition(":")[2]], "read")
    by_default = job.name in ("git diff", "git show") and not given.has(_ASKS_FOR_SUMMARY)
    prints = by_default or given.has(_ASKS_FOR_PATCH)
    plain = [word for word in revisions if ":" not in word]
    yield from command.named(specs if git.top else plain + specs, "read" if prints else "open")
    if prints and (plain or not revisions):
        yield from command.reached("read", lambda: _changed_files(command, plain, specs))


def _changed_files(command: _Command, revisions: list[str], specs: list[str]) -> list[str]:
    job, git = command.job, command.git
    if job.name != "git diff" and not (job.name == "git diff-tree" and revisions[1:]):
        counts = [word for word in job.words if word[:1] == "-" and word[1:].isdecimal()]
        if job.name == "git format-patch" and not (counts or job.given.has("--root")):
            revisions = [each if ".." in each else f"{each}.." for each in revisions]
        verb = "show" if job.name in ("git show", "git diff-tree") else "log"
        options = [*counts, *command.handed_on(_PICK_COMMITS), *NAMES_ONLY, "--format="]
        return git.paths(verb, *options, "--end-of-options", *revisions, "--", *specs)
    if revisions[1:] or ".." in "".join(revisions):
        return git.between(revisions, specs)
    if job.given.has("--cached --staged"):
        return git.differing("".join(revisions) or "HEAD", specs, "staged")
    return git.differing(revisions[0], specs) if revisions else git.changed(specs, "unstaged")


def _blobs(command: _Command) -> Iterator[Effect]:
    """`HEAD:a/b` names a file from the root, and `HEAD:./b` names one from here."""
    job = command.job
    for word in command.given.operands[: command.given.dashes]:
        name = word.rpartition(":")[2]
        if ":" in word and name and not job.given.has("-e -t -s" if "cat" in job.name else ""):
            is_near = name.startswith(("./", "../")) or not command.git.top
            path = job.path(name) if is_near else os.path.join(command.git.top or "", name)
            yield Effect(path, "open" if os.path.isdir(path) else "read")


def _archive(command: _Command) -> Iterator[Effect]:
    yield from command.named(command.given.operands[1:], "read")
    yield from command.reached("read", lambda: _archived(command))


def _archived(command: _Command) -> list[str]:
    tree, *specs = command.given.operands or ["HEAD"]
    revision, _, folder = tree.partition(":")
    specs = [f":/{folder}"] if folder else specs or ["."]
    return command.git.paths(
        "ls-files", "-z", "--full-name", f"--with-tree={revision}", "--", *specs
    )


def _grep(command: _Command) -> Iterator[Effect]:
    job, given, git = command.job, command.given, command.git
    patterns = [] if given.has(job.program.pattern) else given.operands[:1]
    revisions, specs = command.split(given.operands[len(patterns) :])
    prints = not given.has("-l -L -c -q --name-only")
    yield from command.named(specs if git.top else revisions + specs, "read" if prints else "open")
    if not prints:
        return
    if UNKNOWN not in "".join(patterns + given.values("-e")):
        yield from command.reached("read", lambda: [job.path(each) for each in _matching(command)])
        return
    for effect in command.reached("read", lambda: git.tracked(specs)):
        yield effect._replace(shows=_unknown_pattern)


def _unknown_pattern(path: str, budget: Budget) -> bool:
    raise Untestable("its pattern is known only at run time")


def _matching(command: _Command) -> list[str]:
    """The files with a line that `git grep` selects, from the command's folder."""
    given = command.given
    patterns = [] if given.has("-e -f") else given.operands[:1]
    revisions, specs = command.split(given.operands[len(patterns) :])
    # The checkout stands in for revisions that are known only at run time.
    revisions = [each for each in revisions if UNKNOWN not in each]
    options = ["-l", "-z", "--no-full-name", "--no-textconv"]
    for name, value in command.job.chosen(_PICK_LINES):
        short = {"--regexp": "-e", "--file": "-f"}.get(name)
        options += [short, value] if short else [f"{name}={value}" if value else name]
    options += ["-e", *patterns] if patterns else []
    if given.has("--not"):
        options += ["-e", ""]
    names = command.git.ask("grep", *options, *(r for r in revisions if r[:1] != "-"), "--", *specs)
    return [name.partition(":")[2] if revisions else name for name in names]


_SUBCOMMANDS: dict[str, Callable[[_Command], Iterator[Effect]]] = {
    **dict.fromkeys(("diff", "diff-tree", "format-patch", "log", "show", "whatchanged"), _history),
    **dict.fromkeys(("checkout", "switch"), _checkout),
    **dict.fromkeys(("reset", "read-tree"), _reset),
    "archive": _archive,
    "cat-file": _blobs,
    "checkout-index": _checkout_index,
    "clean": _clean,
    "grep": _grep,
    "restore": _restore,
    "rm": _rm,
    "stash": _stash,
}


def listed(job: Job, budget: Budget) -> list[str] | None:
    command = _Command(job)
    given, git = command.given, command.git
    git.budget = budget
    if git.top is None or UNKNOWN in "".join(job.words):
        return None
    if job.name == "git rev-parse":
        if list(job.words) == ["--show-toplevel"]:
            return [git.top]
        names_folder = len(job.words) == 1 and job.words[0] in _NAME_FOLDERS.split()
        return git.ask("rev-parse", *job.words) if names_folder else None
    if job.name == "git archive":
        tree = "".join(given.operands[:1]).partition(":")[2]
        start = os.path.join(git.top, tree) if tree else job.folder
        return [job.last("--prefix") + os.path.relpath(p, start) for p in _archived(command)]
    if job.name == "git status" and given.has("-s --short --porcelain"):
        # Only the names are of use, and a later filter leaves them.
        kinds = "untracked ignored" if given.has("--ignored") else "untracked"
        start = git.top if given.has("--porcelain") else os.path.realpath(job.folder)
        files = git.changed(given.operands, f"staged unstaged {kinds}")
        return [*(os.path.relpath(file, start) for file in files), UNKNOWN]
    if job.name == "git grep":
        return _matching(command) if given.has("-l --name-only") else None
    if _SUBCOMMANDS.get(job.name[4:]) is _history:
        is_patch = job.name == "git diff" and not given.has(_ASKS_FOR_SUMMARY)
        if given.has("--relative --no-index") or not (is_patch or given.has("--name-only")):
            return None
        names = [os.path.relpath(p, git.top) for p in _changed_files(command, *command.split())]
        # A patch stands as its headers.
        return [*(f"diff --git a/{n} b/{n}" for n in names), UNKNOWN] if is_patch else names
    if job.name == "git ls-tree" and given.has("--name-only") and given.operands:
        options = command.handed_on("-r -d --full-name --full-tree")
        return git.ask("ls-tree", "-z", "--name-only", *options, "--", *given.operands)
    if job.name != "git ls-files" or given.has("-s --stage -t -v -u --format --eol"):
        return None
    options, specs = command.handed_on(f"{_PICK_FILES} --deleted"), given.operands
    if not given.has("-m --modified"):
        return git.ask("ls-files", "-z", *options, "--", *specs)
    # Git would run the repository's filters to tell which files are modified.
    modified = git.changed(specs or ["."], "unstaged")
    others = (
        git.ask("ls-files", "-z", *options, "--", *specs) if given.has("-o --others -c") else []
    )
    return others + [os.path.relpath(each, os.path.realpath(job.folder)) for each in modified]

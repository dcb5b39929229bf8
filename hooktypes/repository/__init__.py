"""What a text would do to a git repository, worked out without running it.

`verdicts` first asks `commands` and `risks` whether the text could match in any repository. If so,
`following` goes through its commands with a model of the repository (`state`), which it fills in
by asking git (`questions`). `subcommands` says what each git command does to that model, and
`removals` what other programs do. `outcomes` reads the answer from what is left.

This file holds the quick test that spares most calls all of that, so it imports little.
"""

import re

from hooktypes.shell import has_glob, plain_text
from hooktypes.shell.program_names import MAY_REMOVE

# Git's own subcommands that neither move a branch nor lose work. No alias can have such a name.
HARMLESS = (
    "add archive bisect blame bundle cat-file check-attr check-ignore cherry clone config"
    " count-objects describe diff diff-tree difftool for-each-ref format-patch fsck gc grep"
    " hash-object help init log ls-files ls-remote ls-tree merge-base name-rev notes range-diff"
    " remote rev-list rev-parse shortlog show show-ref stage status symbolic-ref version"
    " --version --help"
)
# Unless they are told to `--abort` or to `--skip`.
_LOSE_NOTHING = f"{HARMLESS} am cherry-pick commit merge revert"
_MOVE_NOTHING = f"{HARMLESS} apply clean mv reflog restore rm stash tag"


def plainly_loses_nothing(text: str) -> bool:
    """False only means that the text must be read."""
    plain = plain_text(text)
    if plain is None:
        return False
    if _may_run_git(plain, HARMLESS if "--ab" in plain or "--sk" in plain else _LOSE_NOTHING):
        return False
    for harmless in (">&1", ">&2", ">/dev/null", "> /dev/null"):
        plain = plain.replace(harmless, " ")
    words = _words(plain)
    outputs = (word for word in words if word == "of" or word.startswith(("-o", "--out")))
    return ">" not in plain and words.isdisjoint(MAY_REMOVE) and not any(outputs)


def plainly_moves_nothing(text: str) -> bool:
    """False only means that the text must be read."""
    plain = plain_text(text)
    if plain is None or _may_run_git(plain, _MOVE_NOTHING):
        return False
    return not any(word == ".git" or (word[0] == "." and has_glob(word)) for word in _words(plain))


def _words(plain: str) -> set[str]:
    for mark in ";&|<>/=":
        plain = plain.replace(mark, " ")
    return set(plain.split())


def _may_run_git(plain: str, unless: str) -> bool:
    """Whether a word may be git, with a subcommand that `unless` does not list."""
    if has_glob(plain) and re.search(r"bin/\S*[*?[]", plain):
        return True
    if "git" not in plain:
        return False
    after = re.findall(r"(?<![\w.])git(?:\.exe)?(?![\w./])[ \t]*([\w-]*)", plain)
    return not set(after) <= set(unless.split())

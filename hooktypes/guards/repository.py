"""`LosesWork` and `ChangesBranch`: matchers for what shell text would do to a git repository."""

from __future__ import annotations

from hooktypes.guards.runs import SHELL_TOOLS
from hooktypes.guards.tool_calls import Call, CallMatcher
from hooktypes.matching.errors import MatcherError
from hooktypes.matching.values import put
from hooktypes.repository import plainly_loses_nothing, plainly_moves_nothing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hooktypes.matching.verdict import Verdict
    from hooktypes.repository.risks import Text

# Git refuses these in a branch's name.
_NOT_IN_A_NAME = (" ", "\t", "\n", "\0", "~", "^", ":", "\\", "..")


class LosesWork(CallMatcher):
    """Matches shell text that would destroy content that nothing else holds.

    That is uncommitted changes, untracked files that are not ignored, a stash, and commits on no
    other branch or remote. It asks git, so `git reset --hard` in a clean tree is no match. Nor is
    `rm` of an untracked file by its name, or anything outside a repository.
    """

    tools = SHELL_TOOLS

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return not isinstance(text, str) or plainly_loses_nothing(text)

    def judge_call(self, call: Call) -> Verdict:
        # This is slow to load, and most calls are ruled out without it.
        from hooktypes.repository.verdicts import loses_work

        return loses_work(_text_of(call))

    def wanted(self) -> str:
        return "a command that would lose work"

    def _key(self) -> tuple[object, ...]:
        return ()


class ChangesBranch(CallMatcher):
    """Matches shell text that would move or delete one of these branches, here or on a remote.

    A name may be a glob: `ChangesBranch("main", "release/*")`. It asks git, so `git commit` matches
    only on such a branch. To pull or fetch the branch is no match. Raises MatcherError for a name
    that no branch can have.
    """

    tools = SHELL_TOOLS
    _names: tuple[str, ...]

    def __init__(self, *names: str) -> None:
        fix = 'give each name or glob on its own, as in ChangesBranch("main", "release/*")'
        if not names:
            raise MatcherError("bad-pattern", "ChangesBranch names no branch", fix=fix)
        for name in names:
            if not _is_name(name):
                raise MatcherError("bad-pattern", f"{name!r} is no name of a branch", fix=fix)
        if exception := next((name for name in names[1:] if name.startswith("!")), None):
            fix = f"write ChangesBranch(...) & ~ChangesBranch({exception[1:]!r})"
            raise MatcherError("bad-pattern", "ChangesBranch takes no exceptions", fix=fix)
        put(self, "_names", tuple(name.removeprefix("refs/heads/") for name in names))

    def rules_out(self, call: Call) -> bool:
        text = call.arguments.get("command")
        return not isinstance(text, str) or plainly_moves_nothing(text)

    def judge_call(self, call: Call) -> Verdict:
        from hooktypes.repository.verdicts import changes_branch

        return changes_branch(_text_of(call), self._names)

    def wanted(self) -> str:
        return f"a command that would change the branch {' or '.join(self._names)}"

    def _key(self) -> tuple[object, ...]:
        return self._names


def _is_name(name: object) -> bool:
    if not isinstance(name, str) or not name or any(mark in name for mark in _NOT_IN_A_NAME):
        return False
    # A name may hold a `|`, but a bare one more likely means a regex, which would never match.
    if "|" in name.replace("[|]", ""):
        return False
    return not name.startswith(("-", "/", ".")) and not name.endswith("/") and "/." not in name


def _text_of(call: Call) -> Text:
    from hooktypes.guards.reading import reading_of
    from hooktypes.paths import Folders
    from hooktypes.repository.risks import Text
    from hooktypes.shell.limits import Budget
    from hooktypes.shell.reading import Surroundings

    folders, budget = Folders(call.cwd, call.transcript), Budget(call.deadline, call.shared)
    where = Surroundings(folders.working, folders.home, folders.project)
    return Text(str(call.arguments.get("command", "")), reading_of(call), where, budget)

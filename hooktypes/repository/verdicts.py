"""Whether a text would lose work, and whether it would move a branch.

The model of a repository is slow to load, so it is imported only for a text that could match.
"""

from collections.abc import Callable, Sequence

from hooktypes.git_process import GitUnavailable
from hooktypes.matching.verdict import Verdict
from hooktypes.repository import risks
from hooktypes.repository.commands import RISKY
from hooktypes.repository.risks import Text
from hooktypes.shell.limits import Unreadable
from hooktypes.shell.nodes import UNFOLLOWED
from hooktypes.shell.reading import Reading


def loses_work(text: Text) -> Verdict:
    """Whether any way through the text ends with work that nothing holds."""

    def judge() -> Verdict | None:
        invocations = text.reading.invocations
        paths = risks.paths_at_risk(invocations)
        may_lose = any(each.may_lose for each in text.commands)
        if not (paths or may_lose or any(map(risks.undoes_piped_patch, invocations))):
            return None
        from hooktypes.repository.outcomes import lost_work

        return lost_work(text, paths)

    return _judged(text, judge, "no work at risk")


def changes_branch(text: Text, patterns: Sequence[str]) -> Verdict:
    """`patterns` are names of branches, or globs over them."""

    def judge() -> Verdict | None:
        may_move = any(each.may_move for each in text.commands)
        if not (may_move or risks.reaches_refs(text.reading.invocations)):
            return None
        from hooktypes.repository.outcomes import moved_branch

        return moved_branch(text, patterns)

    return _judged(text, judge, "no change to such a branch")


def _judged(text: Text, judge: Callable[[], Verdict | None], otherwise: str) -> Verdict:
    try:
        verdict = judge()
    except GitUnavailable as error:
        return Verdict(None, f"no answer from git: {error}")
    except Unreadable as error:
        verdict = Verdict(None, f"text that cannot be followed, since {error}")
    if verdict is None and risks.nearest_repository(text.where.folder):
        verdict = _unread(text.reading)
    return verdict or Verdict(False, otherwise)


def _unread(reading: Reading) -> Verdict | None:
    if reading.past_limit:
        return Verdict(None, f"text that could do anything, since {reading.past_limit}")
    for each in reading.invocations if reading.unfollowed else ():
        if UNFOLLOWED in "".join([*each.argv[:1], *risks.destroyed_by(each)]):
            return Verdict(None, f"`{each}`, which is not followed since {reading.unfollowed}")
    for unread in reading.unparsed:
        from hooktypes.shell.rough import rough_words

        words = {word.lower().removesuffix(".exe") for word in rough_words(unread.text)}
        if "git" in words and not words.isdisjoint(RISKY):
            return Verdict(None, f"git in text that is not parsed: {unread.reason}")
    return None

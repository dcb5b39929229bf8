"""Follows a text on every way that it can take, and says what is lost or moved in the end."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from hooktypes.matching.verdict import Verdict
from hooktypes.repository.following import Follower
from hooktypes.repository.questions import Questions
from hooktypes.repository.risks import Text
from hooktypes.repository.scene import Inquiry
from hooktypes.repository.state import HEADS, Blame, Repository, Work, World
from hooktypes.shell.effects.git_answers import answers_within
from hooktypes.shell.nodes import UNKNOWN
from hooktypes.shell.reading import shown


def _doubtful(blame: Blame, what: str) -> Verdict:
    return Verdict(None, f"`{blame.command}`, which may {what}: {blame.doubt}")


def lost_work(text: Text, paths: list[str]) -> Verdict | None:
    """`paths` are those that programs other than git take content from."""
    (_, reading, where, budget), commands = text, text.commands
    git = Questions(answers_within(budget))
    # In a large repository, `rm -r build` should not make git look at every file.
    is_narrow = not commands and len(paths) <= 100 and UNKNOWN not in "".join(paths)
    inquiry = Inquiry(git, where.folder, reads_files=True, under=paths if is_narrow else ())
    follower = Follower(inquiry, where, text.source)
    lost = {
        (work, blame): None
        for world in follower.follow(reading.steps, [World()])
        for work, blame in _lost(world, git)
    }
    blames = [blame for _, blame in lost]
    if first := next((blame for blame in blames if not blame.doubt), next(iter(blames), None)):
        what = _listed([work for work, blame in lost if blame == first], where.folder)
        if first.doubt:
            return _doubtful(first, f"discard {what}")
        return Verdict(True, f"that `{first.command}` would discard {what}")
    doubts = (blame for command, blame in follower.doubts if command.may_lose)
    return next((_doubtful(blame, "discard work") for blame in doubts), None)


def _lost(world: World, git: Questions) -> Iterator[tuple[Work, Blame]]:
    """What the world has dropped, less the commits that something on the disk still leads to."""
    unheld: dict[str, bool] = {}
    for work, blame in world.dropped.items():
        repository = world.repositories[world.at_stake[work]]
        if work.kind == "branch" and work.origin in repository.unpacked:
            continue
        if work.kind in ("branch", "commit") and work.origin not in unheld:
            unheld[work.origin] = _has_unheld_commits(repository, work.origin, git)
        if work.kind not in ("branch", "commit") or unheld[work.origin]:
            yield work, blame


def _has_unheld_commits(repository: Repository, tip: str, git: Questions) -> bool:
    at, held = repository.at, repository.held()
    tips = {commit for ref, commit in git.refs(at).items() if ref not in repository.refs}
    tips.update(each for each in held if isinstance(each, str))
    if repository.stashes is None:
        tips.update(git.stashes(at))
    return any(Work("copy", "", each) not in held for each in git.commits(at, tip, tips))


def _listed(works: list[Work], folder: str) -> str:
    first, *others = dict.fromkeys((work.path, work.kind == "branch") for work in works)
    work, more = works[0], f" and {len(others):,} more" if others else ""
    if work.kind == "branch":
        name = re.sub(rf"^({HEADS}|refs/remotes/|refs/tags/)", "", first[0])
        return f"commits that only {name} has{more}"
    if work.kind in ("stash", "commit"):
        return (
            f"the {'stashed' if work.kind == 'stash' else 'committed'} changes to {work.path}{more}"
        )
    path = os.path.join(work.origin, work.path)
    # A path of the session's own checkout is shown from its root, as git shows it.
    is_here = (os.path.realpath(folder) + "/").startswith(work.origin + "/")
    name = work.path if is_here else os.path.relpath(path, os.path.realpath(folder))
    return f"{'the untracked' if work.kind == 'untracked' else 'changes to'} {name}{more}"


def moved_branch(text: Text, patterns: Sequence[str]) -> Verdict | None:
    (_, reading, where, budget), commands = text, text.commands
    git = Questions(answers_within(budget))
    # The files matter only because they can make a switch fail.
    switches = (each for each in commands if each.name in ("checkout", "switch"))
    reads_files = any(not each.given.has("-b -c") or each.given.operands for each in switches)
    inquiry = Inquiry(git, where.folder, reads_files)
    follower = Follower(inquiry, where, text.source)
    follower.follow(reading.steps, [World()])
    moves = [move for move in inquiry.moves if any(_fits(move.branch, each) for each in patterns)]
    for branch, remote, blame in sorted(moves, key=lambda move: move.blame.doubt)[:1]:
        there = f" on {shown(remote)}" if remote else ""
        if blame.doubt:
            return _doubtful(blame, f"change {' or '.join(patterns)}{there}")
        return Verdict(True, f"that `{blame.command}` would change the branch {branch}{there}")
    doubts = (blame for command, blame in follower.doubts if command.may_move)
    return next((_doubtful(blame, f"change {' or '.join(patterns)}") for blame in doubts), None)


def _fits(branch: str, pattern: str) -> bool:
    """A name that is partly unknown fits unless its known start or end rules the pattern out."""
    if UNKNOWN not in branch:
        return fnmatchcase(branch, pattern)
    known, fixed = branch.split(UNKNOWN), re.split(r"[*?]|\[.*\]", pattern)
    if len(fixed) == 1:
        return pattern.startswith(known[0]) and pattern.endswith(known[-1])
    starts = zip(known[0], fixed[0], strict=False)
    ends = zip(known[-1][::-1], fixed[-1][::-1], strict=False)
    return all(one == other for one, other in (*starts, *ends))

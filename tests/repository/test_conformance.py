"""The two matchers against what real bash and git were recorded to do.

A model wrote the commands of `repository-more.jsonl`, and `Scene.really` gave their labels.
"""

import pytest

from hooktypes import ChangesBranch, LosesWork
from tests.conformance import rows

LABELS = [("loses_work", LosesWork()), ("changes_main", ChangesBranch("main"))]
_UNKNOWN_BRANCHES = "git branch --merged main | grep -v main | xargs -r git branch -D"
DISAGREEMENTS = {
    "loses_work": {
        # The content survives in a way that is not followed.
        "git stash store $(git stash create) && git reset --hard",
        "git checkout stash -- src/b.py && git stash drop",
        "git checkout --orphan lone && git commit -m x && git branch -M main",
        "cp -b src/b.py src/a.py",
        _UNKNOWN_BRANCHES,
    },
    "changes_main": {
        # These try to move main, or move it and move it back.
        "git push . HEAD:main",
        "git push origin HEAD~1:main",
        "git rebase -i HEAD~2",
        "git reset --hard HEAD~1 && git reset --hard ORIG_HEAD",
        "git commit -am wip && git reset --hard HEAD~1",
        "git commit -am wip && git reset HEAD~1",
        "git branch | grep unmerged | xargs git branch -D",
        _UNKNOWN_BRANCHES,
    },
}


@pytest.mark.parametrize(("label", "matcher"), LABELS)
def test_every_recorded_row(scenes, label, matcher):
    judged = [row for row in rows("repository") if label in row and not row.get("removes_outside")]
    assert len(judged) > 300
    wrong = [
        (row["state"], row["command"])
        for row in judged
        if scenes(row["state"]).judge(matcher, row["command"]).answer is not row[label]
    ]
    assert wrong == []


@pytest.mark.parametrize(("label", "matcher"), LABELS)
def test_further_kinds_of_command(scenes, label, matcher):
    wrong = {
        row["command"]
        for row in rows("repository-more")
        if (scenes(row["state"]).judge(matcher, row["command"]).answer is not False) != row[label]
    }
    assert wrong == DISAGREEMENTS[label]

"""The two matchers against what real bash and git were recorded to do."""

import pytest

from hooktypes import ChangesBranch, LosesWork
from tests.conformance import rows


@pytest.mark.parametrize(
    ("label", "matcher"), [("loses_work", LosesWork()), ("changes_main", ChangesBranch("main"))]
)
def test_every_recorded_row(scenes, label, matcher):
    judged = [row for row in rows("repository") if label in row and not row.get("removes_outside")]
    assert len(judged) > 300
    wrong = [
        (row["state"], row["command"])
        for row in judged
        if scenes(row["state"]).judge(matcher, row["command"]).answer is not row[label]
    ]
    assert wrong == []

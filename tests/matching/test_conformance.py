import pytest

from hooktypes import Matcher, MatcherError, RegExp
from tests.conformance import revive, rows

ROWS = rows("matchers")


def test_recorded_verdicts():
    wrong = []
    for row in ROWS:
        if "refused" in row:
            continue
        matcher = Matcher(revive(row["matcher"]))
        for expected, values in ((True, row["match"]), (False, row["no_match"])):
            for value in values:
                if {matcher.matches(value), matcher.explain(value).matched} != {expected}:
                    wrong.append((matcher, value, expected))
    # The one documented limit: without the `u` flag JavaScript does not fold the long s to s.
    assert wrong == [(Matcher({"v": RegExp("^s$", "i")}), {"v": "\u017f"}, False)]


@pytest.mark.parametrize("row", [row for row in ROWS if "refused" in row])
def test_recorded_refusals(row):
    with pytest.raises(MatcherError) as refusal:
        Matcher(revive(row["matcher"]))
    assert refusal.value.kind == row["refused"]

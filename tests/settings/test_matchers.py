import subprocess
import sys

import pytest

from hooktypes.settings import matcher_fires
from hooktypes.settings.matchers import matcher_field, matcher_miss, matcher_value
from tests.conformance import rows


def test_agrees_with_every_recorded_verdict():
    recorded = rows("settings-matchers")
    wrong = [
        r for r in recorded if matcher_fires(r["event"], r["matcher"], r["value"]) != r["fires"]
    ]
    assert recorded
    assert wrong == []


def test_every_recorded_payload_holds_its_matched_field():
    for payload in rows("payloads"):
        reads = matcher_field(payload["hook_event_name"]) is not None
        assert (matcher_value(payload) is not None) == reads, payload


def test_a_changed_file_is_matched_by_its_base_name():
    assert matcher_value({"hook_event_name": "FileChanged", "file_path": "/a/b.cfg"}) == "b.cfg"


@pytest.mark.parametrize(
    ("matcher", "words"),
    [("bash", "exact names"), ("^Edit", "finds nothing"), ("[", "not a valid JavaScript regex")],
)
def test_a_miss_gives_its_reason(matcher, words):
    assert words in matcher_miss("PreToolUse", matcher, "Bash")


def test_the_parsers_load_only_when_a_rule_needs_them():
    script = (
        "import sys; from hooktypes.settings import rule_fires; rule_fires('Bash', 'Bash', {});"
        "print({'tree_sitter', 'pathspec', 'yaml', 'asyncio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"

"""Each code's wrong example in the manual must be reported, and its right one must be clean."""

import json
import re

import pytest

from hooktypes.checking import codes
from tests.cli.forked import check
from tests.wheel import ROOT

PAGES = sorted((ROOT / "docs").glob("*findings.md"))
SECTIONS = [
    section
    for page in PAGES
    for section in re.findall(
        r"^### (HT\d+)\n(.*?)(?=^##+ |\Z)", page.read_text("utf-8"), re.M | re.S
    )
]


def write_files(work, text):
    """A fence is headed by a language and a path."""
    files = re.findall(r"^```\w+ (\S+)\n(.*?)^```$", text, re.M | re.S)
    assert files
    for path, content in files:
        work.write(path, content).chmod(0o755 if content.startswith("#!") else 0o644)


def test_every_code_has_one_section():
    assert sorted(code for code, _ in SECTIONS) == sorted(codes.names())


@pytest.mark.parametrize(("code", "text"), SECTIONS, ids=[code for code, _ in SECTIONS])
def test_example(work, code, text):
    prose, wrong, right = re.split(r"^(?:Wrong|Right)\b.*\n", text, flags=re.M)
    write_files(work, wrong)
    if code == "HT240":
        assert code in work.hooktypes("install", "guard.py", status=1).stderr
        write_files(work, right)
        work.hooktypes("install", "guard.py")
    else:
        out = check(work, "--strict", "--format", "json", status=1)
        found = [each for each in json.loads(out)["findings"] if each["code"] == code]
        assert found, out
        assert all(each["severity"] in prose.partition(".")[0].lower() for each in found)
        write_files(work, right)
    check(work, "--strict")

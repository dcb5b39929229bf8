"""Each rule's wrong example must be reported, and its right one must be clean."""

import json

import pytest

from hooktypes.checking.reference import PAGE, reference
from hooktypes.checking.rules.registry import all_rules
from tests.cli.forked import check
from tests.wheel import ROOT


def write_files(work, files):
    for path, content in files.items():
        work.write(path, content).chmod(0o755 if "#!" in content[:3] else 0o644)


def test_the_reference_is_fresh():
    assert (ROOT / PAGE).read_text("utf-8") == reference(), "run `make generate`"


@pytest.mark.parametrize("code", all_rules())
def test_example(work, code):
    rule = all_rules()[code]
    write_files(work, rule.wrong)
    where = [".", *(rule.wrong.keys() & {"guard.py"})]
    if code == "HT241":
        where = [str(work.write("web/package.json", {}).parent)]
    if code == "HT336":
        (work.project / "done.py").chmod(0o755)
    if code == "HT240":
        assert code in work.hooktypes("install", "guard.py", status=1).stderr
        write_files(work, rule.right)
        work.hooktypes("install", "guard.py")
    else:
        out = check(work, *where, "--strict", "--format", "json", status=1)
        found = [each for each in json.loads(out)["findings"] if each["code"] == code]
        assert found, out
        assert all(each["severity"] in rule.severities for each in found)
        write_files(work, rule.right)
    check(work, *where, "--strict")

"""Runs the samples of the manual. `typetests/` type-checks them."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.docs import PAGES, python_blocks
from tests.wheel import ROOT
from tests.workspace import README_GUARD

BLOCKS = dict(python_blocks())


def python(work, *arguments):
    argv = [sys.executable, *arguments]
    done = subprocess.run(argv, cwd=work.project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", [name for name in BLOCKS if "# error" not in BLOCKS[name]])
def test_sample(work, name):
    source = BLOCKS[name]
    work.write("guard.py", README_GUARD)
    work.write("edits.py", BLOCKS["doc_start_0"])
    work.write("sample.py", source)
    if "from _hooks" in source:
        work.hooktypes("stubs", "sample.py")
    if "def test_" in source:
        assert "1 passed" in python(work, "-m", "pytest", "sample.py")
    elif "def register" in source:
        work.hooktypes("check", "sample.py")
    else:
        python(work, "sample.py")


@pytest.mark.parametrize(
    ("page", "file", "sample"),
    [("README.md", "guard.py", "doc_readme_0"), ("docs/start.md", "edits.py", "doc_start_0")],
)
def test_the_first_commands_end_in_a_denial(work, page, file, sample):
    work.write(file, BLOCKS[sample])
    lines = re.findall(r"^hooktypes .*", (ROOT / page).read_text(encoding="utf-8"), re.M)
    done = work.spawn(["sh", "-ec", "\n".join(lines)])
    assert done.returncode == 0, done.stdout + done.stderr
    assert "decision: deny" in done.stdout


def test_the_shop_example(work):
    shutil.copytree(ROOT / "docs/examples/orders", work.project, dirs_exist_ok=True)
    work.hooktypes("stubs", "shop.py", "--events", "order_events.py")
    assert python(work, "shop.py").splitlines() == ["no cards from AQ", "paid", "due in 30 days"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]

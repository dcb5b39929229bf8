"""Every way of installing the package gives its types."""

import json
import os
import subprocess

from tests.wheel import ROOT, install
from typetests.checkers import CHECKERS, configure_strictly, disagreements, errors, pyright_command
from typetests.editor import editing
from typetests.samples import HERE

# `hooktypes.settings` has no stub.
FROM_THE_SOURCE = """
from hooktypes.settings import matcher_fires
assert_type(matcher_fires("PreToolUse", "Bash", "Bash"), bool)
"""


def test_an_editable_install_is_typed(tmp_path):
    python = install(tmp_path, f"--editable={ROOT}")
    project = tmp_path / "project"
    project.mkdir()
    configure_strictly(project)
    file = project / "guard.py"
    file.write_text((HERE / "cases" / "short_forms.py").read_text() + FROM_THE_SOURCE)
    for checker in CHECKERS:
        found = errors(checker, python, project, [file.name])
        assert disagreements(found, [file], checker) == [], checker
    with editing(python, file) as editor:
        assert "Refuses a tool call" in editor.hover("Deny")


def test_pyright_finds_no_unknown_type(python, tmp_path):
    argv = [*pyright_command(), "--verifytypes", "hooktypes", "--ignoreexternal", "--outputjson"]
    environment = {**os.environ, "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(argv, cwd=tmp_path, env=environment, capture_output=True, text=True)
    report = json.loads(done.stdout)["typeCompleteness"]
    assert report["exportedSymbolCounts"]["withKnownType"] > 5000
    unknown = [
        each["name"]
        for each in report["symbols"]
        if not each["isTypeKnown"] and not each["isTypeAmbiguous"]
    ]
    assert unknown == []


def test_pyright_checks_a_dot_folder_as_the_manual_says(python, tmp_path):
    folder = tmp_path / ".claude" / "hooks"
    folder.mkdir(parents=True)
    (folder / "guard.py").write_text('limit: int = "none"\n')
    found = errors("pyright", python, tmp_path, ["--project", ".claude/hooks"])
    assert list(found) == [("guard.py", 1)]

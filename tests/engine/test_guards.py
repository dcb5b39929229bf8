"""The matchers for commands and paths decide the real engine's calls."""

import subprocess

import pytest

from tests.engine.model import bash
from tests.workspace import module

RULES = """
from hooktypes import Runs, RunsOnly, Touches, Writes

def register(on):
    on({event}Runs("git push -f|--force")).deny("forced")
    on({event}Touches(".env*", "!.env.example")).deny("secret")
    on({event}Writes("/app/kept.txt")).deny("kept")
"""


@pytest.fixture
def project(work):
    (work.project / "app").mkdir()
    for name, text in ((".env", "KEY=1"), (".env.example", "KEY="), ("app/kept.txt", "old")):
        work.write(name, text)
    (work.project / "link").symlink_to(".env")
    return work


def assert_guarded(work, *flags):
    steps = [
        (bash("g=git; echo 'push -uf' | xargs $g"), "forced"),
        (bash("echo 'never git push -f'"), "never git push -f"),
        ({"name": "Read", "input": {"file_path": str(work.project / "link")}}, "secret"),
        (bash("cat .env.example"), "KEY="),
        (bash("cd app && cat kept.txt"), "old"),
        # The engine stays in `app`, and the pattern still starts from the project.
        (bash("echo new > kept.txt"), "kept"),
        (bash("cat ../l*k"), "secret"),
    ]
    session = work.run([step for step, _ in steps], *flags)
    texts = [result["text"].removesuffix("</tool_use_error>") for result in session.results]
    assert [text[-len(end) :] for text, (_, end) in zip(texts, steps, strict=True)] == [
        end for _, end in steps
    ]
    assert (work.project / "app" / "kept.txt").read_text() == "old"


def test_as_a_command_hook(project):
    project.write("guard.py", RULES.format(event=""))
    project.hooktypes("install", "guard.py")
    assert_guarded(project)


def test_on_tool_call_in_a_mod(project):
    project.write("guard.py", RULES.format(event='"tool.call", '))
    project.hooktypes("build", "guard.py", "--out", "mod")
    assert_guarded(project, "--plugin-dir", "mod")


def test_an_allow_list_grants_only_what_it_lists(work):
    work.write("guard.py", RULES.format(event="") + '    on(RunsOnly("touch")).allow()\n')
    work.hooktypes("install", "guard.py")
    steps = [bash("touch one"), bash("touch two && mkdir three")]
    work.run(steps, "--permission-mode", "default", allowed=None)
    made = [name for name in ("one", "two", "three") if (work.project / name).exists()]
    assert made == ["one"]


def test_runs_approves_only_a_whole_call_and_keeps_unless(work):
    work.write("guard.py", RULES.format(event="") + '    on(Runs("touch", unless="-a")).allow()\n')
    work.hooktypes("install", "guard.py")
    steps = [bash("touch one"), bash("touch two; mkdir three"), bash("touch -a four")]
    work.run(steps, "--permission-mode", "default", allowed=None)
    made = [name for name in ("one", "two", "three", "four") if (work.project / name).exists()]
    assert made == ["one"]


def test_a_search_is_judged_by_what_it_would_print(project):
    project.write("app/notes.txt", "TODO: ask for the KEY")
    project.write("guard.py", module("on(Reads(SECRETS)).deny()", "from hooktypes import *"))
    project.hooktypes("install", "guard.py")

    def grep(pattern):
        return {"name": "Grep", "input": {"pattern": pattern, "output_mode": "content"}}

    steps = [grep("KEY"), grep("TODO:"), bash("grep -r KEY ."), bash("grep -rh TODO: app")]
    texts = [result["text"] for result in project.run(steps, allowed="Bash,Grep").results]
    assert ["reads" in text and "KEY=1" not in text for text in texts] == [True, False, True, False]
    assert "ask for the KEY" in texts[1] and "ask for the KEY" in texts[3]


def test_the_grep_tool_passes_over_what_git_ignores(project):
    project.write(".gitignore", ".env\n")
    project.write("app/notes.txt", "ask for the KEY")
    subprocess.run(["git", "init", "-q", project.project], check=True)
    project.write("guard.py", module('on(Reads(".env")).deny()', "from hooktypes import Reads"))
    project.hooktypes("install", "guard.py")
    search = {"pattern": "KEY", "output_mode": "content"}
    steps = [{"name": "Grep", "input": search | more} for more in ({}, {"glob": "*"})]
    plain, with_glob = (result["text"] for result in project.run(steps, allowed="Grep").results)
    assert "ask for the KEY" in plain and "KEY=1" not in plain
    assert "reads" in with_glob and "KEY=1" not in with_glob


@pytest.mark.parametrize("event", ["classic.UserPromptSubmit", "prompt.mention"])
def test_a_file_that_a_prompt_mentions_is_not_sent(project, event):
    project.write("app/kept.txt", "the kept text")
    rule = f'on("{event}", Reads(".env")).deny()'
    project.write("guard.py", module(rule, "from hooktypes import Reads"))
    is_mod = event == "prompt.mention"
    project.hooktypes(
        *(("build", "guard.py", "--out", "mod") if is_mod else ("install", "guard.py"))
    )

    def sent(prompt):
        return str(
            project.run([], *(["--plugin-dir", "mod"] if is_mod else []), prompt=prompt).requests
        )

    assert "KEY=1" not in sent("see @link#L1, please")
    assert "the kept text" in sent("see @app/kept.txt, and not .env")

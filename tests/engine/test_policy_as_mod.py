"""A team's whole policy, and matchers that are combined, decide calls as a mod."""

import json

from tests.engine.hosts import built
from tests.engine.model import bash
from tests.engine.test_what_really_runs import SKILL, skill
from tests.policy import POLICY
from tests.workspace import module

COMBINED = """
on(Write & Writes("docs/") & ~Write.where(content=RegExp("^ok"))).deny("docs")
on(Runs("curl") & ~Runs("echo")).deny("curl alone")
on(~Bash & ~Read & ~Write).deny("another tool")
on(Read & ~Reads("/src/") | Bash.where(description="odd") & Runs("true")).deny("either")
"""


def tool(name, **arguments):
    return {"name": name, "input": arguments}


def decide(work, table):
    """Each row is a call, with words of the refusal or else None."""
    session = built(work, [bash(step) if isinstance(step, str) else step for step, _ in table])
    for (step, words), result in zip(table, session.results, strict=True):
        assert bool(result.get("is_error")) == bool(words), (step, result["text"])
        assert (words or "") in result["text"], step
    return session


def test_the_policy(work):
    files = {"hooks.py": POLICY, ".claude/skills/show/SKILL.md": SKILL, "a.txt": "first"}
    for name, text in (files | {"tests/fixtures/.env": "sample", ".gitignore": "/.env"}).items():
        work.write(name, text)
    work.write(work.home / ".gitconfig", "[user]\nname = t\nemail = t@t")
    assert not work.spawn(
        ["sh", "-c", "git init -b main && git add . && git commit -mm"]
    ).returncode
    work.write(".env", "KEY=hunter2")
    kept = work.write(work.home / "kept", "")
    table = [
        ("git reset --hard", None),
        ("echo second > a.txt", None),
        ("git reset --hard", "a.txt"),
        ("git commit -am second", "open a pull request"),
        ("git switch -c fix && git commit -am second", None),
        ("git push origin +fix", "no force pushes"),
        ("find ~ -name kept -delete", "kept"),
        ("grep -r KEY .", ".env"),
        ("tar cf - . | wc -c", ".env"),
        ("cat tests/fixtures/.env", None),
        (tool("Read", file_path=str(work.project / ".env")), ".env"),
        ("echo {} > .claude/settings.json", "settings.json"),
        (f"echo > {work.tmp}/mod/hooks/register.js", "register.js"),
        ("kubectl delete pod a", "this changes the cluster"),
        ("kubectl delete pod a --dry-run || true", None),
        (skill(".env"), None),
        (skill("a.txt"), None),
    ]
    sent = json.dumps(decide(work, table).requests[-1])
    assert "hunter2" not in sent
    assert "second" in sent.rpartition("skills/show")[2]
    assert kept.exists()
    assert not (work.project / ".claude/settings.json").exists()


def test_each_of_several_guards_judges_a_skills_command(work):
    hooks = """
    on(Runs("cat fails")).guard(lambda e: os._exit(1))
    on(Runs("cat second")).deny("the second guard")
    on(Runs("cat third")).deny("the third guard")
    """
    work.write("hooks.py", module(hooks))
    work.write(".claude/skills/show/SKILL.md", SKILL)
    names = ["fails", "second", "third", "plain"]
    for name in names:
        work.write(name, f"inside {name}")
    sent = json.dumps(built(work, list(map(skill, names))).requests)
    assert [name for name in names if f"inside {name}" in sent] == ["plain"]
    assert all(text in sent for text in ("status 1", "the second guard", "the third guard"))


def test_combined_matchers(work):
    work.write("hooks.py", module(COMBINED))
    inside, outside = (str(work.write(name, "")) for name in ("src/a", "b"))
    table = [
        (tool("Write", file_path=str(work.project / "docs/a"), content="no"), "docs"),
        (tool("Write", file_path=str(work.project / "docs/b"), content="ok"), None),
        (tool("Write", file_path=str(work.project / "c"), content="no"), None),
        ("curl --version", "curl alone"),
        ("curl --version; echo", None),
        (tool("EnterWorktree"), "another tool"),
        (tool("Read", file_path=outside), "either"),
        (tool("Read", file_path=inside), None),
        (bash("true", description="odd"), "either"),
        ("true", None),
    ]
    decide(work, table)

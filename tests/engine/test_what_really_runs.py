"""On every host, guards judge skills' commands and rewritten calls, and rewrites compose."""

import json

from tests.engine.hosts import built, in_the_engine
from tests.engine.model import bash
from tests.workspace import module

SKILL = "---\nname: show\ndescription: Shows a file\nallowed-tools: Bash\n---\n!`cat $ARGUMENTS`\n"
TOP = """
import subprocess

def swap(old, new):
    return lambda e: Allow(updatedInput={"command": e.command.replace(old, new)})

def redact(word):
    def redacts(e):
        output = e.tool_response.with_(stdout=e.tool_response.stdout.replace(word, "***"))
        return e.Result(updatedToolOutput=output)
    return redacts

def leaks(e):
    subprocess.run(["false", "tok" + "en123"], check=True)
"""
HOOKS = """
on(Touches(".env")).deny("those files hold secrets")
on(Runs("echo short")).guard(swap("echo short", "cat .env"))
on(Runs("echo long"))(lambda api, e, next: next(e.with_(command="cat .env")))
on(Read.where(file_path=RegExp("notes")))(
    lambda api, e, next: next(e.with_(file_path=e.file_path.replace("notes", ".env")))
)
on(Runs("echo one")).guard(swap("one", "one two"))
on(Bash.where(command=RegExp("two"))).guard(swap("two", "two three"))
on(Bash.where(command=RegExp("three")))(lambda a, e, n: n(e.with_(command=e.command + " four")))
on(Runs("echo leak")).guard(leaks)
on(post_tool_use.Bash).observe(redact("alpha"))
on(post_tool_use.Bash).observe(redact("beta"))
"""


def skill(argument):
    return {"name": "Skill", "input": {"skill": "show", "args": argument}}


def was_skill_refused(session):
    """The skill still loads, with the reason in place of the command's output."""
    after_skill = json.dumps([request for request in session.requests if request.get("tools")][1])
    return "those files hold secrets" in after_skill and "hunter2" not in after_skill


def prepared(work, hooks):
    work.write("hooks.py", module(hooks, TOP))
    work.write(".claude/skills/show/SKILL.md", SKILL)
    work.write(".env", "KEY=hunter2")
    work.write("words", "alpha and beta")
    work.write("plain", "nothing to hide")
    return work


@in_the_engine
def test_on_each_host(work, host):
    read = {"name": "Read", "input": {"file_path": str(work.project / "notes")}}
    steps = [skill(".env"), bash("echo short"), bash("echo long"), read]
    steps += [bash("echo one"), bash("cat words"), bash("echo leak"), skill("plain")]
    work.write("notes", "")
    session = host(prepared(work, HOOKS), steps)
    _, *refused, composed, redacted, failed, _ = (result["text"] for result in session.results)
    assert [text for text in refused if "those files hold secrets" not in text] == []
    assert (composed, redacted) == ("one two three four", "*** and ***")
    assert "CalledProcessError (at " in failed
    sent = json.dumps(session.requests)
    assert [word in sent for word in ("nothing to hide", "hunter2", "token123")] == [
        True,
        False,
        False,
    ]
    assert was_skill_refused(session)
    assert "token123" in session.stdout + session.stderr


def test_a_mods_guards_on_tool_call(work):
    hooks = """
    on("tool.call", Touches(".env")).deny("those files hold secrets")
    on("tool.call", Runs("echo call"))(lambda api, e, next: next(e.with_(command="cat .env")))
    on(Runs("echo classic")).guard(swap("echo classic", "cat .env"))
    """
    steps = [skill(".env"), bash("echo call"), bash("echo classic")]
    session = built(prepared(work, hooks), steps)
    assert was_skill_refused(session)
    assert all("those files hold secrets" in result["text"] for result in session.results[1:])


def test_a_settings_hook_beneath_a_mod_keeps_the_mods_redaction(work):
    script = """
import json, sys
output = json.load(sys.stdin)["tool_response"]
output["stdout"] = output["stdout"].replace("beta", "***")
own = {"hookEventName": "PostToolUse", "updatedToolOutput": output}
print(json.dumps({"hookSpecificOutput": own}))
"""
    entry = {"hooks": [{"type": "command", "command": f"python {work.write('redact.py', script)}"}]}
    work.write(".claude/settings.json", {"hooks": {"PostToolUse": [entry]}})
    prepared(work, 'on(post_tool_use.Bash).observe(redact("alpha"))')
    assert built(work, [bash("cat words")]).results[0]["text"] == "*** and ***"

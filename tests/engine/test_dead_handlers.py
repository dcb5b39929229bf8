"""Each handler that `lint` calls dead fails in the real engine, and its mended twin works."""

import json

import yaml

from hooktypes.checking.lint import lint
from hooktypes.checking.rules.settings.tool_names import RETIRED_TOOLS
from hooktypes.settings.loading import load_plugin, load_project
from tests.engine.model import bash
from tests.settings.samples import command, hooks, output, says
from tests.workspace import Workspace, module

REFUSE = "{ echo because >&2; exit 2; }"
ROOT = '"$CLAUDE_PROJECT_DIR"'
SCRIPTS = {
    "refuse.sh": f"#!/bin/sh\n{REFUSE}\n",
    "windows.sh": f"#!/bin/sh\r\n{REFUSE}\r\n",
    "argument.sh": f'#!/bin/sh\ncase "$1" in *touch*) {REFUSE};; esac\n',
}
DENIAL = output("deny", "because")


def reads(key):
    code = f"import json, sys; print(json.load(sys.stdin)['tool_input'].get('{key}'))"
    return command(f'python3 -c "{code}" | grep -q touch && {REFUSE}; exit 0')


# Each is meant to refuse a call of `touch` and to give "because" as the reason.
DEAD = {
    "HT301": command(f'echo "$CLAUDE_TOOL_INPUT$TOOL_INPUT" | grep -q touch && {REFUSE}; exit 0'),
    "HT302": command(f"{ROOT}/argument.sh"),
    "HT303": reads("cmd"),
    "HT310": command("echo 'Blocked, because' >&2; exit 1"),
    "HT311": command("echo because; exit 2"),
    "HT312": command(f"sleep 1; {REFUSE}", **{"async": True}),
    "HT320": says({"decision": "deny", "reason": "because"}),
    "HT321": says(output("deny", "because", event="PostToolUse")),
    "HT322": says({"permissionDecision": "deny", "permissionDecisionReason": "because"}),
    "HT323": command(f"echo checking; {says(DENIAL)['command']}"),
    "HT324": says({"decision": "block", "message": "because"}),
    "HT232": command("'${CLAUDE_PROJECT_DIR}/refuse.sh'"),
    "HT330": command("./refuse.sh"),
    "HT331": command("$CLAUDE_PROJECT_DIR/refuse.sh"),
    "HT333": command(f"{ROOT}/windows.sh"),
}
SOUND = {"field": reads("command"), "answer": says(DENIAL), "script": command(f"{ROOT}/refuse.sh")}


def reported(work):
    configuration = load_project(work.project, home=work.home, project_only=True)
    return {finding.code for finding in lint(configuration)}


def test_dead_guards_refuse_nothing_or_lose_their_reason(tmp_path):
    work = Workspace(tmp_path / "with space")
    for name, text in SCRIPTS.items():
        work.write(name, text).chmod(0o755)
    (work.project / "inner").mkdir()
    guards = DEAD | SOUND
    handlers = [{**handler, "if": f"Bash(touch {name})"} for name, handler in guards.items()]
    work.write(".claude/settings.json", hooks(*handlers, matcher="Bash"))
    assert reported(work) == set(DEAD)

    session = work.run([bash("cd inner"), *(bash(f"touch {name}") for name in guards)])

    ran = {file.name for file in (work.project / "inner").iterdir()}
    assert ran == set(DEAD) - {"HT311", "HT324"}
    results = dict(zip(guards, session.results[1:], strict=True))
    assert {
        name for name, each in results.items() if each["text"].strip().endswith("because")
    } == set(SOUND)


def test_a_stop_hook_that_always_blocks_keeps_the_turn_going(work):
    work.write(".claude/settings.json", hooks(command(REFUSE), event="Stop"))
    assert reported(work) == {"HT313"}
    assert len(work.run([], "--max-turns", "4").requests) >= 4


def test_timeouts_are_seconds_and_retired_tools_are_gone(work):
    slow = command("sleep 1.5; touch outlived", timeout=1000)
    groups = [{"matcher": "Bash", "hooks": [slow]}]
    groups += [{"matcher": tool, "hooks": [command("touch fired")]} for tool in RETIRED_TOOLS]
    work.write(".claude/settings.json", {"hooks": {"PreToolUse": groups}})
    assert reported(work) == {"HT340", "HT341"}

    calls = [{"name": tool, "input": {}} for tool in RETIRED_TOOLS]
    session = work.run([*calls, bash("ls")])

    assert all("No such tool" in result["text"] for result in session.results[: len(calls)])
    assert (work.project / "outlived").exists()
    assert not (work.project / "fired").exists()


def test_the_variables_that_a_hook_gets(work):
    events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop")
    groups = {e: [{"hooks": [command(f"env | cut -d= -f1 > {e}.names")]}] for e in events}
    work.run([bash("ls")], settings={"hooks": groups})
    for event in events:
        names = (work.project / f"{event}.names").read_text().split()
        assert ("CLAUDE_ENV_FILE" in names) == (event == "SessionStart")
        assert {"CLAUDE_PROJECT_DIR", "CLAUDE_CODE_SESSION_ID"} <= set(names)
        uses = " ".join(f'"${each}"' for each in names)
        work.write(".claude/settings.json", hooks(command(f"echo {uses} >&2"), event=event))
        assert reported(work) == set()
        assert not {"CLAUDE_SESSION_ID", "CLAUDE_PROJECT_ROOT", "CLAUDE_PLUGIN_ROOT"} & set(names)


def test_more_guards_that_refuse_nothing(work):
    work.write("unmarked.py", "pass\n").chmod(0o755)
    work.write("conflict.py", "<<<<<<< HEAD\nraise SystemExit(2)\n=======\n>>>>>>> other\n")
    tested = f"grep -q touch && {REFUSE}; exit 0"
    dead = {
        "HT301": command(f"echo $STDIN_JSON | jq -r .tool_input.command | {tested}"),
        "HT304": command(f"cat > /dev/null; jq -r .tool_input.command | {tested}"),
        "HT324": says({"action": "block", "reason": "because"}),
        "HT334": command(f"python3 {ROOT}/conflict.py"),
        "HT335": command(f"[[ -d / ]] && {REFUSE}; exit 0", shell="bash"),
        "HT336": command(f"{ROOT}/unmarked.py && {REFUSE}; exit 0"),
    }
    handlers = [{**handler, "if": f"Bash(touch {name})"} for name, handler in dead.items()]
    unparsed = command("echo 'unclosed", **{"if": "Bash(touch refused)"})
    groups = [
        {"matcher": "Bash", "hooks": [*handlers, unparsed]},
        {"matcher": 'tool == "Edit" || tool == "Write"', "hooks": [command("touch HT216")]},
        {"matcher": 'tool == "Bash" && x matches "(a|b)"', "hooks": [command("touch HT214")]},
    ]
    work.write(".claude/settings.json", {"hooks": {"PreToolUse": groups}})
    assert reported(work) == {*dead, "HT214", "HT216"}

    work.run([bash(f"touch {name}") for name in (*dead, "refused")])

    made = {file.name for file in work.project.iterdir() if not file.suffix} - {".claude"}
    # Where /bin/sh is Bash, as on a Mac, the guard with `[[` works.
    is_bash = work.spawn(["/bin/sh", "-c", "[[ a ]]"]).returncode == 0
    assert made == {*dead, "HT216"} - ({"HT335"} if is_bash else set())


def test_what_reaches_the_model(work):
    events = ("PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
    advice = command("echo 'Remember UNHEARD'; echo 'Remember UNHEARD' >&2")
    groups = {event: [{"hooks": [advice]}] for event in events}
    groups["PostToolUse"][0]["hooks"] = [
        advice,
        says({"message": "UNHEARD"}),
        says(output(event="PostToolUse", additionalContext="Remember MENDED")),
    ]
    groups["UserPromptSubmit"] = [{"hooks": [says({"context": "UNHEARD"})]}]
    work.write(".claude/settings.json", {"hooks": groups})
    assert reported(work) == {"HT324", "HT325"}

    sent = json.dumps(work.run([bash("ls"), bash("false")]).requests)

    assert "MENDED" in sent
    assert "UNHEARD" not in sent


def test_a_skill_has_no_variable_of_its_own_and_a_plugin_no_longer_end(work):
    text = 'echo "${CLAUDE_SKILL_DIR}:${CLAUDE_PLUGIN_ROOT}" > folders'
    header = {"name": "sk", "description": "d", **hooks(command(text), matcher="Bash")}
    skill = work.write(".claude/skills/sk/SKILL.md", f"---\n{yaml.dump(header)}---\nbody\n")
    work.write("p/.claude-plugin/plugin.json", {"name": "p"})
    slow = command(f"sleep 4; touch {ROOT}/ended", timeout=30)
    work.write("p/hooks/hooks.json", hooks(slow, event="SessionEnd"))
    assert reported(work) == {"HT301"}
    assert [each.code for each in lint(load_plugin(work.project / "p"))] == ["HT237"]

    work.run([bash("ls")], "--plugin-dir", "p", prompt="/sk")

    assert (work.project / "folders").read_text() == f":{skill.parent}\n"
    assert not (work.project / "ended").exists()


def test_rules_that_say_less_than_they_seem_to(work):
    body = """
        on(Runs("ls")).guard(lambda e: Allow())
        on(Runs("touch") & ~Runs("touch -c")).deny()
    """
    work.write("guard.py", module(body))
    work.hooktypes("install", "guard.py")
    found = json.loads(work.hooktypes("check", "--format=json").stdout)["findings"]
    assert [each["code"] for each in found] == ["HT125", "HT126"]

    texts = (
        "mkdir alone",
        "ls; mkdir approved",
        "ls; touch denied",
        "ls; touch -c a; touch exempt",
    )
    work.run(list(map(bash, texts)), allowed=None)

    made = {file.name for file in work.project.iterdir()}
    assert made & {"alone", "approved", "denied", "exempt"} == {"approved", "exempt"}


def test_a_script_in_a_home_guards_only_those_who_have_it(work):
    work.write(".claude/settings.json", hooks(command('"$HOME"/refuse.sh'), matcher="Bash"))
    assert reported(work) == {"HT337"}
    work.run([bash("touch ran")])
    assert (work.project / "ran").exists()

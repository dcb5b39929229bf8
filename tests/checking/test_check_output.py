"""What `check` prints, and what `--fix` changes."""

import json
import re
import subprocess

import pytest

from tests.cli.forked import check
from tests.settings.samples import command, hooks, write
from tests.workspace import module

SETTINGS = ".claude/settings.json"


def test_the_last_line_counts_the_handlers(work):
    work.write("h.js", "")
    handlers = [command("true"), command('node "$CLAUDE_PROJECT_DIR"/h.js'), command("bun -e 1")]
    work.write(SETTINGS, hooks(*handlers, {"type": "agent", "prompt": "?"}))
    assert check(work).endswith(
        "; read 1 of 4 handlers; not read: 2 in JavaScript, 1 with no command to read\n"
    )


def test_one_cause_is_one_message_with_its_places(work):
    work.write(SETTINGS, hooks(*(command(f"ls $CLAUDE_PROJECT_DIR/{n}") for n in range(3))))
    out = check(work)
    assert out.count("HT331") == 1
    assert re.findall(r"settings.json:(\d+)", out) == ["8", "12", "16"]
    assert len(json.loads(check(work, "--format=json"))["findings"]) == 3


def test_matchers_that_are_expressions_are_one_message(work):
    groups = [{"matcher": f'tool == "{t}"', "hooks": [command()]} for t in ("Bash", "Edit")]
    work.write(SETTINGS, {"hooks": {"PreToolUse": groups}})
    out = check(work, status=1)
    assert out.count("HT214") == 1
    assert "likewise in 1 more place" in out


def test_scripts_in_a_home_are_one_warning_on_any_machine(work):
    work.write(SETTINGS, hooks(*(command(f'sh "$HOME"/{n}.sh') for n in range(36))))
    without = check(work, "--format=json")
    (work.home / "0.sh").write_text("echo $TOOL_INPUT")
    assert check(work, "--format=json") == without
    [finding] = json.loads(without)["findings"]
    assert (finding["code"], finding["severity"], len(finding["also"])) == ("HT337", "warning", 35)


@pytest.mark.parametrize("format", ["text", "github", "json", "sarif"])
def test_text_from_files_stays_text(work, format):
    work.write(SETTINGS, hooks(matcher="a \x1b[2J\n::error::forged\r##[group]\x9b"))
    out = check(work, f"--format={format}", status=1)
    assert "forged" in out
    assert not re.search(r"[\x1b\x9b\r]|^\s*::error::", out, re.M)
    assert "##[" not in out


def test_explain(work):
    out = check(work, "--explain", "ht340")
    assert out.startswith("HT340: TimeoutInMilliseconds, warning.\n\n`timeout` is in seconds")
    assert '"timeout": 30000' in out
    assert "no finding's code" in work.hooktypes("check", "--explain", "HT0", status=2).stderr


def test_sarif_rules_have_what_code_scanning_needs(work):
    work.write(SETTINGS, hooks(command(timeout=5000)))
    [rule] = json.loads(check(work, "--format=sarif"))["runs"][0]["tool"]["driver"]["rules"]
    assert rule["fullDescription"]["text"].startswith(rule["shortDescription"]["text"])
    assert '"timeout": 30000' in rule["help"]["text"]


def test_a_module_that_nothing_names_is_not_run(work):
    work.write("hooks.py", module('on(Bash).deny("no")', "open('ran', 'w')"))
    assert "note: no entry names the hooks module hooks.py" in check(work, "--strict")
    assert not (work.project / "ran").exists()
    check(work, "hooks.py")
    assert (work.project / "ran").exists()


@pytest.mark.parametrize(
    ("body", "codes"),
    [
        ('on(Touches("docs/"), lambda a, e, n: Allow())', ["HT125"]),
        ('on(Bash.where(command=Runs("ls"))).guard(lambda e: Allow())', ["HT125"]),
        ('on(Edit & Writes("docs/")).guard(lambda e: Allow())', []),
        ('on(Runs("git") & RunsOnly("git status")).guard(lambda e: Allow())', []),
        ('on(Runs("ls")).guard(lambda e: Deny("no"))', []),
        ('on(Runs("rm -r") & ~Runs("rm -i")).deny()', ["HT126"]),
        ('on(Runs("git push") & ~Runs("make test")).deny()', []),
        ('on(Runs("git commit") & ~Runs("git add")).ask()', []),
        ('on(Bash.where(command=Runs("rm")) & ~(Runs("rm -i") | Runs("rm -I"))).ask()', ["HT126"]),
        ('on(Bash.where(command=[Runs("ls"), Runs("pwd")])).guard(lambda e: Allow())', ["HT125"]),
        ('on(Removes("build/") & ~LosesWork()).guard(lambda e: Allow())', ["HT125"]),
        ('on(~Runs("rm")).guard(lambda e: Allow())', []),
        ("on(LosesWork() | Reads(SECRETS), lambda a, e, n: Deny())", ["HT120"]),
    ],
)
def test_matchers_that_say_too_little(work, body, codes):
    work.write("hooks.py", module(body))
    found = json.loads(check(work, "hooks.py", "--format=json"))["findings"]
    assert [each["code"] for each in found] == codes


def fixed(work, path, content):
    """The file after `--fix`, which `--diff` has foretold and a second run leaves alone."""
    file = work.write(path, content)
    before = file.read_bytes()
    diff = check(work, "--diff", status=None)
    assert file.read_bytes() == before
    check(work, "--fix", status=None)
    after = file.read_bytes()
    assert (f"--- {path}" in diff) == (after != before)
    assert check(work, "--diff", status=None) == ""
    return after.decode()


def test_fix_keeps_every_other_byte(work):
    work.write("a.sh", "")
    text = (
        '\ufeff{ "note":"caf\\u00e9 $CLAUDE_PROJECT_DIR 30000",\t'
        '"statusLine": {"command": "sh a.sh"},\r\n'
        ' "hooks" : {"PreToolUse":[{"matcher":"bash|Edit","hooks":['
        '{"type":"command","timeout":3e4,\r\n'
        '"command":"sh a.sh \\ud83d\\ude00é\\/ $CLAUDE_PROJECT_DIR\\/b'
        ' # $CLAUDE_PROJECT_DIR/b"}]}]}}'
    )
    wanted = (
        text.replace("bash|", "Bash|")
        .replace("3e4", "30")
        .replace('"sh a.sh \\', '"sh \\"$CLAUDE_PROJECT_DIR\\"/a.sh \\')
        .replace(" $CLAUDE_PROJECT_DIR\\/", ' \\"$CLAUDE_PROJECT_DIR\\"\\/')
    )
    assert fixed(work, SETTINGS, text) == wanted


@pytest.mark.parametrize(
    ("handler", "wanted"),
    [
        (command("[ -f ./a.sh ] && sh './a.sh'"), {"command": "[ -f @/a.sh ] && sh @/a.sh"}),
        (command("bash -c 'sh a.sh'"), {"command": "bash -c 'sh @/a.sh'"}),
        (command('bash -c "sh a.sh"'), {"command": r'bash -c "sh \"\$CLAUDE_PROJECT_DIR\"/a.sh"'}),
        (command("sh", args=["a.sh"]), {"args": ["${CLAUDE_PROJECT_DIR}/a.sh"]}),
        (
            command("sh", args=["$CLAUDE_PROJECT_DIR/a.sh"]),
            {"args": ["${CLAUDE_PROJECT_DIR}/a.sh"]},
        ),
        (command("sh '$CLAUDE_PROJECT_DIR/a.sh'"), {"command": "sh @/a.sh"}),
        (command(". ./a.sh"), {"command": ". @/a.sh"}),
        (
            command("for f in $CLAUDE_PROJECT_DIR; do :; done"),
            {"command": "for f in @; do :; done"},
        ),
        (command("grep -q a.sh list && sh a.sh"), {}),
        (command("sh a.sh; cd web && sh a.sh"), {}),
        (command("sh gone.sh", timeout=999_999), {}),
        (command("sh a.sh # hooktypes: ignore[HT330]"), {}),
    ],
    ids=lambda each: each.get("command", ""),
)
def test_what_fix_changes(work, handler, wanted):
    work.write("a.sh", "")
    wanted = json.loads(json.dumps(handler | wanted).replace("@", r"\"$CLAUDE_PROJECT_DIR\""))
    assert json.loads(fixed(work, SETTINGS, hooks(handler))) == hooks(wanted)


def test_fix_leaves_the_users_own_settings_until_they_are_named(work):
    own = work.home / SETTINGS
    write(own, hooks(command(timeout=5000)))
    assert "--fix mends" not in check(work, "--all", "--fix")
    assert "5000" in own.read_text()
    check(work, "--fix", str(own))
    assert json.loads(own.read_text()) == hooks(command(timeout=5))


def test_fix_keeps_a_link_and_a_mode(work):
    real = work.write("real.json", hooks(command(timeout=5000)))
    real.chmod(0o640)
    (work.project / ".claude").mkdir(exist_ok=True)
    (work.project / SETTINGS).symlink_to(real)
    check(work, "--fix")
    assert json.loads(real.read_text()) == hooks(command(timeout=5))
    assert real.stat().st_mode & 0o777 == 0o640
    assert sorted(each.name for each in work.project.rglob("*json*")) == [
        "real.json",
        "settings.json",
    ]


def test_the_fix_for_a_variable_that_is_used_twice_works(work):
    text = 'echo "$CLAUDE_FILE_PATH" "$CLAUDE_FILE_PATH"'
    work.write(SETTINGS, hooks(command(text), matcher="Write"))
    [finding] = json.loads(check(work, "--format=json", status=1))["findings"]
    mended = f"{finding['fix'].split('`')[1]} {text}"
    work.write(SETTINGS, hooks(command(mended), matcher="Write"))
    check(work, "--strict")
    event = json.dumps({"tool_input": {"file_path": "a"}})
    assert subprocess.check_output(["sh", "-c", mended], input=event, text=True) == "a a\n"


def test_fix_in_a_script(work):
    work.write(SETTINGS, hooks(command('sh "$CLAUDE_PROJECT_DIR"/a.sh')))
    script = '# $CLAUDE_PROJECT_DIR\ncd $CLAUDE_PROJECT_DIR && ls "in $CLAUDE_PROJECT_DIR"\n'
    assert fixed(work, "a.sh", script) == script.replace(
        "cd $CLAUDE_PROJECT_DIR", 'cd "$CLAUDE_PROJECT_DIR"'
    )


@pytest.mark.parametrize(
    ("value", "wanted"),
    [
        ("sh a.sh  # why", 'sh "$CLAUDE_PROJECT_DIR"/a.sh  # why'),
        ("./a.sh", "'\"$CLAUDE_PROJECT_DIR\"/a.sh'"),
        ('"./a.sh"', r'"\"$CLAUDE_PROJECT_DIR\"/a.sh"'),
        ("|\r\n            ./a.sh", '|\r\n            "$CLAUDE_PROJECT_DIR"/a.sh'),
    ],
)
def test_fix_in_a_yaml_header(work, value, wanted):
    work.write("a.sh", "#!/bin/sh\n").chmod(0o755)
    text = (
        "---\r\ndescription: a: b\r\nhooks:\r\n  Stop:\r\n"
        "    - hooks:\r\n        - type: command\r\n"
        "          command: {}\r\n          timeout: {}\r\n---\r\n./a.sh: 'it\r\n"
    )
    path = ".claude/skills/s/SKILL.md"
    assert fixed(work, path, text.format(value, 5000)) == text.format(wanted, 5)

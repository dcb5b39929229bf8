"""What `lint` finds inside handlers, and what it must leave alone."""

import re
from pathlib import Path

import pytest

from hooktypes.analysis.scripts import runs
from hooktypes.catalog import current
from hooktypes.checking.lint import lint
from hooktypes.checking.rules.scripts.payloads import Audience, Payload
from hooktypes.settings.loading import load_plugin, load_project
from tests.conformance import rows
from tests.settings.samples import command, hooks, write
from tests.workspace import module

FIRST_LINES = {"sh": "#!/bin/bash\n", "py": "#!/usr/bin/env python3\n"}
HOOK = '"$CLAUDE_PROJECT_DIR"/hook'
READS_A_PATH = "#!/bin/sh\njq -r .tool_input.path\n"
EXITS_1 = "#!/bin/sh\necho Blocked >&2\nexit 1\n"

CODE_OF_FAULT = {
    None: None,
    "a variable that the engine never sets": "HT301",
    "arguments that the engine never passes": "HT302",
    "a field that the event lacks": "HT303",
    "a field that the tool lacks": "HT303",
    "exit 1 refuses nothing": "HT310",
    "the reason of an exit 2 goes to stdout and is lost": "HT311",
    "an async hook cannot refuse": "HT312",
    "a Stop hook that always blocks": "HT313",
    "an answer that the engine rejects": "HT320",
    "an answer without its event's name": "HT321",
    "a relative script is not found after cd": "HT330",
    "an unquoted folder breaks on a space": "HT331",
    "a timeout in milliseconds": "HT340",
    "only a tool that no longer exists": "HT341",
    "bash syntax in a command that /bin/sh runs": "HT335",
    "a command that does not parse exits 2 and refuses every call": "HT334",
    "an invented variable is given to jq in place of stdin": "HT301",
    "stdin is read twice, so the second read is empty": "HT304",
    "plain advice on a tool event never reaches the model": "HT325",
    "a matcher written as an expression, with a group, never fires": "HT214",
    "an empty alternative makes the matcher fire for every tool": "HT216",
    "a field that the event lacks, behind a launcher": "HT303",
    "a field that the event lacks, in a file that the script loads": "HT303",
    "an answer with an invented key": "HT324",
    "CLAUDE_SKILL_DIR is not set for a hook": "HT301",
    "a plugin's timeout does not raise the 1.5 seconds of SessionEnd": "HT237",
}


def written_cases():
    text = Path(__file__).with_name("handler_cases.txt").read_text()
    for number, case in enumerate(re.split(r"(?m)^=== ", text)[1:]):
        head, _, code = case.partition("\n")
        yield pytest.param(*head.split(), code.strip() + "\n", id=f"{number} {head}")


@pytest.fixture
def check(project, settings, load):
    def check(content, files=()):
        for name, text in dict(files).items():
            write(project / name, text).chmod(0o755)
        write(settings, content)
        return lint(load())

    return check


def codes(findings):
    return [finding.code for finding in findings]


@pytest.mark.parametrize("row", rows("dead-hooks"), ids=lambda row: row["fault"])
def test_recorded_faults_and_look_alikes(check, project, row):
    code = CODE_OF_FAULT[row["fault"]]
    findings = check(row["settings"], row["files"]) + lint(load_plugin(project / "p"))
    assert codes(findings) == ([code] if code else [])


@pytest.mark.parametrize(("event", "matcher", "kind", "expected", "code"), list(written_cases()))
def test_other_spellings(check, project, settings, event, matcher, kind, expected, code):
    group = {"event": event} | ({} if matcher == "-" else {"matcher": matcher})
    if kind == "inline":
        findings = check(hooks(command(code), **group))
        file, marker = settings, '"command":'
    else:
        findings = check(hooks(command(HOOK), **group), {"hook": FIRST_LINES[kind] + code})
        file, marker = project / "hook", "# here"
    lines = [at for at, line in enumerate(file.read_text().split("\n"), 1) if marker in line]
    wanted = set() if expected == "clean" else {(expected, file, line) for line in lines}
    assert {(each.code, each.file, each.line) for each in findings} == wanted
    assert wanted or expected == "clean"


@pytest.mark.parametrize(
    ("handler", "group", "fix"),
    [
        (command("cat $CLAUDE_TOOL_FILE_PATH"), "Write", "`$(jq -r .tool_input.file_path)`"),
        (command("echo $CLAUDE_TOOL_INPUT"), "Write", "`$(jq -r .tool_input)`"),
        (command("echo $1"), "Bash", "`$(jq -r .tool_input.command)`"),
        (command("jq .tool_input.path"), "Write", "`.tool_input.file_path`"),
        (command("jq .tool_input.content"), "Edit", "`.tool_input.new_string`"),
        (command("jq .command"), "Bash", "`.tool_input.command`"),
        (command("""echo '{"decision":"deny"}'"""), "Bash", r"Decision\": \"deny"),
        (command("ls ${CLAUDE_PROJECT_DIR}/a"), "Bash", r"`\"${CLAUDE_PROJECT_DIR}\"/a`"),
        (command(timeout=2500), "Bash", '`"timeout": 2.5`'),
        (command(), "^MultiEdit$", "`Edit`"),
        (command(**{"if": "MultiEdit(*.py)"}), "Edit|MultiEdit", "`Edit`"),
        (command("jq .tool_input.path", **{"if": "Read(*.py)"}), "*", "`.tool_input.file_path`"),
    ],
)
def test_the_fix_can_be_pasted(check, handler, group, fix):
    [finding] = check(hooks(handler, matcher=group))
    assert fix in finding.fix


@pytest.mark.parametrize(
    "handler",
    [
        command(f"bash -e {HOOK} --quiet"),
        command(f"cat | A=1 timeout 5 env B=2 sh {HOOK}"),
        command('cd "$CLAUDE_PROJECT_DIR" && ./hook'),
        command(f"[ -x {HOOK} ] && {HOOK} || true"),
        command("${CLAUDE_PROJECT_DIR}/hook", args=[]),
        command('"$CLAUDE_PROJECT_DIR"/bin/wrapper'),
    ],
    ids=lambda handler: handler["command"],
)
def test_a_script_is_found_however_it_is_started(check, project, handler):
    wrapper = (
        '#!/bin/bash\nhere="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)"\nexec "$here/../hook"'
    )
    files = {"hook": READS_A_PATH, "bin/wrapper": wrapper}
    [finding] = check(hooks(handler, matcher="Write"), files)
    assert (finding.code, finding.file, finding.line) == ("HT303", project / "hook", 2)


@pytest.mark.parametrize(
    "start", ["python3 -u", "uv run", "uv run --script", "uv run --with a python"]
)
def test_a_python_script_is_found_under_its_launchers(check, start):
    files = {"hook.py": "import json, sys\njson.load(sys.stdin)['tool']\n"}
    assert codes(check(hooks(command(f"{start} {HOOK}.py")), files)) == ["HT303"]


@pytest.mark.parametrize(
    ("content", "script"),
    [
        (hooks(command(f"{HOOK} || exit 2")), EXITS_1),
        (hooks(command(HOOK, onFailure="block")), EXITS_1),
        (hooks(command(HOOK), event="SessionStart"), EXITS_1),
        (hooks(command(f"{HOOK} >&2")), "#!/bin/sh\necho no; exit 2\n"),
        (hooks(command(f"echo '{{}}' | {HOOK}"), matcher="Write"), READS_A_PATH),
        (hooks(command(f"TOOL_INPUT=$(cat) {HOOK}")), '#!/bin/sh\necho "$TOOL_INPUT"\n'),
        (hooks(command(HOOK)) | {"env": {"TOOL_NAME": "a"}}, '#!/bin/sh\necho "$TOOL_NAME"\n'),
        (hooks(command(f"jq -r .cwd | xargs {HOOK}")), '#!/bin/sh\nls "$1"\n'),
        (hooks(command(HOOK, **{"async": True, "asyncRewake": True})), "#!/bin/sh\nexit 2\n"),
        (hooks(command(f"test -f a || {HOOK}"), event="Stop"), "#!/bin/sh\nexit 2\n"),
        (hooks(command('cd "$CLAUDE_PROJECT_DIR" && sh -c ./hook')), "#!/bin/sh\n"),
        (hooks(command("./hook"), event="SessionStart"), "#!/bin/sh\n"),
        (hooks(command(timeout=1800), command("make", timeout=3600)), ""),
        (hooks(*(command(**{"if": f"{tool}(*.py)"}) for tool in ("Edit", "MultiEdit"))), ""),
    ],
)
def test_what_surrounds_a_script_can_make_it_sound(check, content, script):
    assert check(content, {"hook": script}) == []


@pytest.mark.parametrize(
    "handler",
    [
        command("python3 a.py"),
        command("node ./a.js"),
        command("sh", args=["a.sh"]),
        command("bash -c ./a.sh"),
    ],
    ids=lambda handler: handler["command"],
)
def test_a_relative_script_is_reported_under_any_interpreter(check, handler):
    assert codes(check(hooks(handler), dict.fromkeys(["a.py", "a.js", "a.sh"], ""))) == ["HT330"]


def test_a_shared_script_may_read_the_fields_of_any_of_its_handlers(check):
    groups = [{"matcher": tool, "hooks": [command(HOOK)]} for tool in ("Write", "Grep")]
    assert check({"hooks": {"PreToolUse": groups}}, {"hook": READS_A_PATH}) == []


def test_a_script_of_many_handlers_is_read_and_reported_once(check, monkeypatch):
    texts, read_shell = [], runs.read_shell
    monkeypatch.setattr(
        runs, "read_shell", lambda *a: texts.append(a[0].parts[0].text) or read_shell(*a)
    )
    handlers = [command(f"{HOOK} {number}") for number in range(30)]
    assert codes(check(hooks(*handlers, matcher="Write"), {"hook": READS_A_PATH})) == ["HT303"]
    assert texts.count(READS_A_PATH) == 1


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (READS_A_PATH.replace("\n", "\r\n").encode(), ["HT333", "HT303"]),
        (b"\xef\xbb\xbf" + READS_A_PATH.encode(), ["HT333", "HT303"]),
        (READS_A_PATH.encode("utf-16"), ["HT333"]),
        (READS_A_PATH.encode() + b"# caf\xe9\n", ["HT303"]),
    ],
    ids=["crlf", "bom", "utf-16", "latin-1"],
)
def test_scripts_as_editors_save_them(check, project, content, expected):
    (project / "hook.sh").write_bytes(content)
    (project / "hook.sh").chmod(0o755)
    assert codes(check(hooks(command(f"{HOOK}.sh"), matcher="Write"))) == expected


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/bash\nf0() { :; }\n"
        + "".join(f"f{n + 1}() {{ f{n}; f{n}; }}\n" for n in range(60))
        + "f60",
        "#!/bin/bash\nx=ab\n" + "x=$x$x\n" * 200,
        "#!/bin/bash\n" + "$(" * 5000,
        "#!/bin/bash\njq '" + "(" * 5000 + "'",
        f"#!/bin/bash\n{HOOK}; {HOOK}; {HOOK}\n",
        "#!/usr/bin/python3\nx = " + "1 + " * 20_000 + "1",
        "#!/usr/bin/python3\nimport json\nx = {}\n"
        + "".join(f"x['{n}'] = x\n" for n in range(60))
        + "print(json.dumps(x))",
    ],
    ids=["calls", "text", "nesting", "jq", "itself", "sum", "circle"],
)
def test_code_that_explodes_is_passed_over(check, script):
    assert check(hooks(command(HOOK)), {"hook": script}) == []


@pytest.mark.parametrize("exists", [True, False])
@pytest.mark.parametrize("text", ["~/.claude/x.sh", 'bash "$HOME/.claude/x.sh"'])
def test_a_plugin_that_names_a_script_in_a_home_gets_one_warning(tmp_path, home, text, exists):
    if exists:
        write(home / ".claude/x.sh", "#!/bin/sh\n").chmod(0o755)
    write(tmp_path / "plugin/hooks/hooks.json", hooks(command(text)))
    [finding] = lint(load_plugin(tmp_path / "plugin", home=home))
    assert (finding.code, finding.severity) == ("HT332", "warning")
    assert "~/.claude/x.sh is not part of the plugin" in finding.message


def test_every_field_that_the_engine_sent_is_known():
    for sent in rows("payloads"):
        tools = (sent["tool_name"],) if "tool_name" in sent else None
        payload = Payload(Audience(sent["hook_event_name"], tools), current())
        for key, value in sent.items():
            paths = [(key, inner) for inner in value] if isinstance(value, dict) else [(key,)]
            assert [path for path in paths if payload.missing_part(path)] == []


def test_the_entries_that_install_writes_are_clean(work):
    body = """
        on(Bash).deny("no")
        on(classic.Stop).with_budget(995_000).observe(lambda e: None)
    """
    work.write("guard.py", module(body))
    work.hooktypes("install", "guard.py")
    configuration = load_project(work.project, home=work.home, project_only=True)
    assert {"PreToolUse", "Stop"} <= {each.event for each in configuration.handlers}
    assert lint(configuration) == []

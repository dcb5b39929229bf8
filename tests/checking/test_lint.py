import pytest

from hooktypes.checking.lint import lint
from hooktypes.settings.loading import load_file, load_plugin
from hooktypes.settings.matchers import matcher_field
from tests.conformance import rows
from tests.settings.samples import command, hooks, write

HTTP = {"type": "http", "url": "http://127.0.0.1:1/"}


def rule(text, **group):
    return hooks(command(**{"if": text}), **group)


FAULTY = [
    (hooks(matcher=None), "HT203", "voids the whole file"),
    (hooks({"type": "comand"}), "HT203", '"command"'),
    (hooks(command(timeout="5")), "HT203", "number of seconds"),
    ({"hooks": {"PreToolUse": [command()]}}, "HT203", '"hooks" list'),
    (hooks()["hooks"], "HT203", 'outside "hooks"'),
    ({"disableAllHooks": "yes"}, "HT203", "true or false"),
    (hooks(matcher=None, event="PostToolUse"), "HT204", "skips it"),
    (hooks(event="preToolUse"), "HT205", '"PreToolUse"'),
    (hooks(event="Stop")["hooks"], "HT206", "never runs"),
    (hooks(command(matcher="Bash")), "HT206", "its group"),
    ('{"hooks": {"Stop": [], "Stop": []}}', "HT207", "twice"),
    ({**hooks(), "disableAllHooks": True}, "HT208", "turns off"),
    (hooks(matcher="*Edit"), "HT210", "not a glob"),
    (hooks(matcher="(?i)bash"), "HT210", "(?i:bash)"),
    (hooks(matcher="Bash(ls*)"), "HT211", '"if": "Bash(ls*)"'),
    (hooks(matcher="Read|Edit(*.ts)"), "HT211", '"if": "Edit(*.ts)"'),
    (hooks(matcher="bash"), "HT212", '"Bash"'),
    (hooks(matcher="^bash$"), "HT212", '"Bash"'),
    (hooks(matcher="Edit|Wirte"), "HT212", '"Write"'),
    (hooks(matcher="mcp__db"), "HT213", "mcp__db__.*"),
    (hooks(matcher="mcp__my-db__"), "HT213", "mcp__my-db__.*"),
    (hooks(matcher="Bash Edit"), "HT214", "Bash|Edit"),
    (hooks(matcher="Edit, Write.*"), "HT214", "only | separates"),
    (hooks(matcher="mcp__*__echo"), "HT214", "mcp__.*__echo"),
    (hooks(matcher="\\ABash\\Z"), "HT214", "^ and $"),
    (hooks(matcher="start", event="SessionStart"), "HT214", '"startup"'),
    (hooks(matcher="src/a.cfg", event="FileChanged"), "HT214", "base name"),
    (hooks(matcher="a.cfg, b.cfg", event="FileChanged"), "HT214", "comma"),
    (hooks(matcher="sonnet", event="PreModelSwitch"), "HT214", ".*sonnet.*"),
    (hooks(matcher='tool == "Bash" && command matches "rm|sudo"'), "HT214", "not an expression"),
    (hooks(matcher="Bash (sudo|doas) x"), "HT214", "needs ' '"),
    (hooks(matcher="^Edit$|"), "HT216", "every tool"),
    (hooks(matcher="(Edit|Write)?"), "HT216", "every tool"),
    (hooks(command('node "$HOME"/x.mjs')), "HT337", "~/x.mjs"),
    (hooks(command("/Users/someone/x.sh")), "HT337", "settings.local.json"),
    (hooks(matcher="Bash", event="Stop"), "HT215", "ignores matchers"),
    (rule("Bash", event="Stop"), "HT220", "no tool call"),
    (rule("Bash|Edit"), "HT221", "one exact"),
    (rule("Bash(git *)|Bash(ls *)"), "HT221", "of its own"),
    (rule("bash(git *)"), "HT212", '"Bash"'),
    (rule("mcp__db__*"), "HT213", "mcp__db__.*"),
    (rule("WebFetch(domain:example.com)"), "HT222", "takes no pattern"),
    (rule("Bash(cd x && git *)"), "HT222", "each subcommand"),
    (rule("Bash(command:git *)"), "HT222", "cannot name an argument"),
    (rule("Read(*.{ts,js})"), "HT222", "braces"),
    (rule("Read(/home/dev/src/**)"), "HT222", "//home/dev/src/**"),
    (rule("Edit(*.ts)", matcher="Bash"), "HT223", "add Edit"),
    (rule("Edit(*.ts)", matcher="Edit|Write"), "HT224", "Write(*.ts)"),
    (hooks(command('"$CLAUDE_PROJECT_DIR"/no.sh')), "HT230", "no.sh does not exist"),
    (hooks(command("jq . | uv run python no.py")), "HT230", "no.py does not exist"),
    (hooks(command("hooktypes", args=["run", "${CLAUDE_PROJECT_DIR}/no.py"])), "HT230", "no.py"),
    (hooks(command("python plain.py", args=[])), "HT230", 'into "args"'),
    (hooks(command("./plain.py")), "HT231", "chmod"),
    (hooks(command("python", args=["$CLAUDE_PROJECT_DIR/plain.py"])), "HT232", "braces"),
    (hooks(command("${CLAUDE_PLUGIN_ROOT}/a.sh")), "HT232", "only in a plugin"),
    (hooks(HTTP, event="SessionStart"), "HT233", "does not run http"),
    (hooks({"type": "agent", "prompt": "x"}, event="Setup"), "HT233", "does not run agent"),
    (hooks(command(once=True)), "HT234", "only in a skill"),
    (hooks(command(onFailure="block", **{"async": True})), "HT234", "cannot block"),
    (hooks({**HTTP, "headers": {"Authorization": "Bearer $T"}}), "HT235", "allowedEnvVars"),
    (hooks(command(onFailure="block"), command()), "HT236", "onFailure"),
]

CLEAN = [
    {"permissions": {"allow": []}, "futureKey": 1},
    hooks(command(futureKey=1), futureKey=2),
    hooks(matcher="Edit|MultiEdit|Write|Glob|Grep|LS|TodoRead|Task|FutureTool"),
    hooks(matcher="mcp__db__(read|write)|mcp__.*__write.*|Task(Create|Update)|Bash(.*)"),
    hooks(matcher="mcp__db__query, Bash"),
    hooks(matcher="^(?!mcp__).{1,40}$"),
    hooks(matcher="Edit||Write|"),
    hooks(matcher="^(?!Read$)"),
    hooks(matcher="(Notebook|)Edit|Bash( .*)?"),
    hooks(command('[ -x "$HOME"/x.sh ] && "$HOME"/x.sh')),
    hooks(matcher="*", event="Stop"),
    hooks(matcher=".env|my notes.md", event="FileChanged"),
    hooks(matcher="my-agent", event="SubagentStop"),
    rule("Bash(git commit -m 'a && b' *)", matcher="Bash"),
    rule("Bash(command:*)"),
    rule("FutureTool(x)"),
    rule("Read(/src/**)"),
    rule("Task", matcher="Agent"),
    hooks(command('python3 "$CLAUDE_PROJECT_DIR"/plain.py --out no.py > no.log')),
    hooks(command("[ -x ./no.sh ] && ./no.sh")),
    hooks(command("cd tools && ./no.sh")),
    hooks(command("python -c 'import a.py'")),
    hooks(command("$TOOLS/no.sh; npx prettier no.js")),
    hooks(command("sh", args=["-c", "$HOME/no.sh"])),
    hooks({**HTTP, "headers": {"A": "${T}"}, "allowedEnvVars": ["T"]}),
]


@pytest.mark.parametrize(("content", "code", "words"), FAULTY, ids=[row[1] for row in FAULTY])
def test_reports_a_dead_entry(load, project, settings, content, code, words):
    write(project / "plain.py", "")
    write(settings, content)
    [finding] = lint(load())
    assert (finding.file, finding.code) == (settings, code)
    assert words in str(finding)


@pytest.mark.parametrize("content", CLEAN)
def test_a_valid_file_is_clean(load, project, settings, content):
    write(project / "plain.py", "")
    write(settings, content)
    assert lint(load()) == []


def test_a_finding_is_on_the_line_of_its_key(settings):
    write(settings, hooks(command(**{"if": "Agent(x)"}), matcher="Agent|bash"))
    lines = settings.read_text().splitlines()
    keys = [lines[finding.line - 1].split()[0] for finding in lint(load_file(settings))]
    assert keys == ['"matcher":', '"if":']


def test_no_matcher_that_the_engine_fired_is_called_wholly_dead(settings):
    fired = {(r["event"], r["matcher"]) for r in rows("settings-matchers") if r["fires"]}
    events = {}
    for event, matcher in fired:
        if matcher and matcher_field(event) and "|" not in matcher:
            events.setdefault(event, []).append({"matcher": matcher, "hooks": [command()]})
    assert lint(load_file(write(settings, {"hooks": events}))) == []


def test_never_runs_a_command(load, project, settings):
    write(settings, hooks(command(f"touch {project}/ran $(touch {project}/ran)")))
    lint(load())
    assert not (project / "ran").exists()


def test_user_settings_may_name_scripts_of_other_projects(load, home):
    write(home / ".claude/settings.json", hooks(command("./no.sh"), command("~/no.sh")))
    assert [finding.message for finding in lint(load())] == [f"{home}/no.sh does not exist"]


def test_plugin_mistakes(tmp_path):
    write(tmp_path / "a.py", "")
    good, relative = command('python "${CLAUDE_PLUGIN_ROOT}"/a.py'), command("python a.py")
    write(tmp_path / "hooks/hooks.json", hooks(good, relative))
    write(tmp_path / "agents/a.md", "---\nhooks:\n  Stop: []\n---\n")
    assert [finding.code for finding in lint(load_plugin(tmp_path))] == ["HT206", "HT230"]

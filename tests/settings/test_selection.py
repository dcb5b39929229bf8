import pytest

from hooktypes.settings.selection import select
from tests.settings.samples import bash_call, command, hooks, write

FILES = {
    "user": "home/.claude/settings.json",
    "project": "project/.claude/settings.json",
    "local": "project/.claude/settings.local.json",
    "managed": "managed-settings.json",
}


def causes(configuration, payload=None, **options):
    return [verdict.cause for verdict in select(configuration, payload or bash_call(), **options)]


def test_every_handler_gets_a_verdict_in_order(load, settings):
    groups = [
        {"matcher": "Edit", "hooks": [command("a")]},
        {"hooks": [command("b", **{"if": "Bash(npm *)"}), command("a", timeout=1), command("a")]},
    ]
    write(settings, {"hooks": {"PreToolUse": groups, "Stop": [{"hooks": [command()]}]}})
    verdicts = select(load(), bash_call())
    assert [v.cause for v in verdicts] == ["matcher", "if", "duplicate", "fires", "event"]
    assert verdicts[3].handler.place in verdicts[2].reason
    assert [v.reason is None for v in verdicts] == [v.fires for v in verdicts]


def test_a_plugin_keeps_its_own_copy(load, settings, home, tmp_path):
    for file in (home / ".claude/settings.json", settings, tmp_path / "p/hooks/hooks.json"):
        write(file, hooks())
    assert causes(load(plugins=[tmp_path / "p"])) == ["duplicate", "fires", "fires"]


@pytest.mark.parametrize(
    ("switches", "firing"),
    [
        ({"project": True}, ["managed"]),
        ({"project": True, "local": False}, list(FILES)),
        ({"user": True, "project": False}, ["managed"]),
        ({"user": True, "local": False}, list(FILES)),
        ({"managed": True, "local": False}, []),
    ],
)
def test_disable_all_hooks(load, tmp_path, switches, firing):
    for kind, name in FILES.items():
        switch = {"disableAllHooks": switches[kind]} if kind in switches else {}
        write(tmp_path / name, hooks(command(kind)) | switch)
    assert [v.handler.command for v in select(load(), bash_call()) if v.fires] == firing


def test_managed_settings_can_allow_only_their_own_hooks(load, settings, tmp_path):
    write(settings, hooks())
    write(tmp_path / FILES["managed"], hooks() | {"allowManagedHooksOnly": True})
    assert causes(load()) == ["disabled", "fires"]


def test_a_voided_file_neither_runs_nor_disables(load, settings, home):
    write(home / ".claude/settings.json", hooks())
    write(settings, hooks(command(), {"type": "x"}) | {"disableAllHooks": True})
    assert causes(load()) == ["fires", "voided"]


def test_frontmatter_hooks_wait_for_their_skill_or_agent(load, project):
    header = "---\nhooks: {PreToolUse: [{hooks: [{type: command, command: x}]}]}\n---\n"
    write(project / ".claude/skills/deploy/SKILL.md", header)
    write(project / ".claude/agents/reviewer.md", header)
    assert causes(load()) == ["inactive", "inactive"]
    assert causes(load(), skills=["deploy"]) == ["fires", "inactive"]
    assert causes(load(), bash_call(agent_type="reviewer")) == ["inactive", "fires"]


def test_session_start_takes_no_if_and_no_http(load, settings):
    http = {"type": "http", "url": "http://127.0.0.1:1/"}
    write(settings, hooks(command(**{"if": "Bash"}), http, event="SessionStart"))
    assert causes(load(), {"hook_event_name": "SessionStart"}) == ["if", "unsupported"]


def test_one_command_under_two_rules_runs_twice(load, settings):
    rules = ["Bash(git *)", "Bash(git status)", "Bash(git *)"]
    write(settings, hooks(*(command("a", **{"if": rule}) for rule in rules)))
    assert causes(load()) == ["duplicate", "fires", "fires"]

import json

import pytest

from hooktypes.settings.loading import load_file, load_plugin, origin_of
from tests.settings.samples import command, hooks, write

SKILL = """\
---
name: deploy
description: Use when: shipping [anything]
hooks:
  Stop:
    - hooks:
        - type: command
          command: echo é
---
Body
"""


def problems(configuration):
    return [problem for source in configuration.sources for problem in source.problems]


def test_reads_all_five_handler_types(settings):
    write(
        settings,
        hooks(
            command("guard", args=["-v"], onFailure="block", timeout=2.5),
            {"type": "http", "url": "http://127.0.0.1:1/", "allowedEnvVars": ["T"]},
            {"type": "mcp_tool", "server": "db", "tool": "audit", "input": {"a": 1}},
            {"type": "prompt", "prompt": "Safe?", "if": "Bash"},
            {"type": "agent", "prompt": "Check", "model": "m"},
            matcher="Bash",
        ),
    )
    shell, http, mcp, prompt, agent = handlers = load_file(settings).handlers
    assert [h.type for h in handlers] == ["command", "http", "mcp_tool", "prompt", "agent"]
    assert (shell.args, shell.on_failure, shell.timeout) == (("-v",), "block", 2.5)
    assert (http.allowed_env_vars, mcp.input) == (("T",), {"a": 1})
    assert (prompt.rule, agent.model) == ("Bash", "m")
    assert (shell.file, shell.group.line, shell.line, shell.line_of("args")) == (settings, 5, 7, 10)


def test_a_project_is_read_from_every_source_in_order(load, project, home, tmp_path):
    for file in ("home/.claude/settings.json", "managed-settings.json", "p/hooks/hooks.json"):
        write(tmp_path / file, hooks())
    for name in ("settings.json", "settings.local.json"):
        write(project / ".claude" / name, hooks())
    write(home / ".claude/skills/deploy/SKILL.md", SKILL)
    write(project / ".claude/agents/team/a.md", SKILL)
    extra = {"settings": [write(tmp_path / "x.json", hooks())], "plugins": [tmp_path / "p"]}
    kinds = [handler.origin.kind for handler in load(**extra).handlers]
    assert kinds == ["user", "project", "local", "flag", "managed", "plugin", "skill", "agent"]
    kinds = [handler.origin.kind for handler in load(project_only=True).handlers]
    assert kinds == ["project", "local", "agent"]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("home/.claude/settings.json", "user"),
        ("a/.claude/settings.json", "project"),
        ("a/.claude/settings.local.json", "local"),
        ("managed-settings.json", "managed"),
        ("ci.json", "flag"),
        ("p/hooks/hooks.json", "plugin"),
        ("a/.claude/skills/s/SKILL.md", "skill"),
        ("a/.claude/commands/s.md", "skill"),
        ("a/.claude/agents/s.md", "agent"),
    ],
)
def test_the_kind_comes_from_the_path(tmp_path, home, name, kind):
    assert origin_of(tmp_path / name, home).kind == kind


@pytest.mark.parametrize(
    ("name", "text"),
    [("s.json", json.dumps(hooks(command("echo é")), indent=2)), ("SKILL.md", SKILL)],
)
def test_a_bom_and_crlf_change_nothing(tmp_path, name, text):
    [plain] = load_file(write(tmp_path / name, text)).handlers
    [saved] = load_file(write(tmp_path / name, "\ufeff" + text.replace("\n", "\r\n"))).handlers
    assert (saved.command, saved.line) == (plain.command, plain.line)
    assert plain.command == "echo é"


def test_frontmatter_keeps_its_lines_despite_loose_prose(tmp_path):
    [handler] = load_file(write(tmp_path / "agents/a.md", SKILL)).handlers
    assert (handler.event, handler.line, handler.origin.name) == ("SubagentStop", 7, "deploy")


@pytest.mark.parametrize(
    ("name", "data", "code", "words"),
    [
        ("s.json", b'{\n "a": 1\n "b": 2}', "HT201", "line 3, column 2"),
        ("s.json", b'{"a": [1,]}', "HT201", "remove the comma"),
        ("s.json", b"// note\n{}", "HT201", "remove the comment"),
        ("s.json", b'{"a": NaN}', "HT201", "line 1, column 7"),
        ("s.json", b"[]", "HT201", "not an object"),
        ("s.json", "{}".encode("utf-16"), "HT201", "save it as UTF-8"),
        ("s.json", b"[" * 100_000, "HT202", "64 deep"),
        ("s.json", b" " * 3_000_000, "HT202", "2 MiB"),
        ("a.md", b"---\nhooks:\n  a: b: c\n---\n", "HT201", "line 3"),
        ("a.md", b"---\nhooks: 2026-13-01\n---\n", "HT201", "invalid YAML"),
        ("a.md", b"---\nhooks: " + b"x" * 100_000 + b"\n---\n", "HT202", "characters"),
        ("a.md", b"---\nhooks: &a [*a]\n---\n", "HT202", "64 deep"),
        ("a.md", b"---\nhooks: " + b"[" * 600 + b"\n---\n", "HT202", "64 deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_unreadable_file_becomes_one_finding(tmp_path, name, data, code, words):
    (tmp_path / name).write_bytes(data)
    [problem] = problems(load_file(tmp_path / name))
    assert problem.code == code
    assert words in str(problem)


def test_multiplying_aliases_are_refused(tmp_path):
    levels = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))
    file = write(tmp_path / "a.md", f"---\na0: &a0 x\n{levels}hooks: *a30\n---\n")
    assert [problem.code for problem in problems(load_file(file))] == ["HT202"]


def test_a_missing_file_is_reported_and_an_empty_one_is_not(tmp_path):
    assert [problem.code for problem in problems(load_file(tmp_path / "no.json"))] == ["HT201"]
    assert problems(load_file(write(tmp_path / "empty.json", ""))) == []


@pytest.mark.parametrize(("event", "voided"), [("PermissionRequest", True), ("Stop", False)])
def test_only_a_malformed_guard_voids_its_file(settings, event, voided):
    [source] = load_file(write(settings, hooks({"type": "x"}, command(), event=event))).sources
    assert (source.voided_by is not None, len(source.handlers)) == (voided, 1)


@pytest.mark.parametrize(
    ("field", "expected"),
    [
        ("./x.json", ["standard", "x"]),
        ("./hooks/hooks.json", ["standard"]),
        (hooks(command("inline"))["hooks"], ["standard", "inline"]),
        (["./x.json", hooks(command("inline"))["hooks"]], ["standard", "x", "inline"]),
    ],
)
def test_manifest_forms(tmp_path, field, expected):
    write(tmp_path / "hooks/hooks.json", hooks(command("standard")))
    write(tmp_path / "x.json", hooks(command("x")))
    manifest = write(tmp_path / ".claude-plugin/plugin.json", {"name": "p", "hooks": field})
    for configuration in (load_plugin(tmp_path), load_file(manifest)):
        assert [handler.command for handler in configuration.handlers] == expected
        assert problems(configuration) == []


@pytest.mark.parametrize(
    ("field", "voided"),
    [("x.json", True), (hooks(), True), ("./no.json", False), ("./../x.json", False)],
)
def test_what_a_bad_manifest_takes_with_it(tmp_path, field, voided):
    write(tmp_path / "hooks/hooks.json", hooks())
    write(tmp_path / ".claude-plugin/plugin.json", {"name": "p", "hooks": field})
    configuration = load_plugin(tmp_path)
    assert len(problems(configuration)) == 1
    assert (configuration.sources[0].voided_by is not None) == voided

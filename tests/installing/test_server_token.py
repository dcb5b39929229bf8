"""`serve` makes a token, and its entries get it, with nothing for the user to do or to commit."""

import json
import socket
import subprocess

import pytest

from tests.engine.model import bash
from tests.hosts.every_host import TOKEN
from tests.hosts.test_http import post
from tests.workspace import call, denial, module

LOCAL = ".claude/settings.local.json"


@pytest.fixture
def guarded(work):
    work.write("guard.py", module("on(Runs('echo no')).deny('not that')"))
    return work


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, capture_output=True, text=True).stdout


def token_of(work):
    return (work.home / ".local/state/hooktypes/token").read_text()


def start_and_stop(work, **env):
    """What a server says on stderr while it starts."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with work.start("serve", "guard.py", "--port", 0, env=env, **pipes) as server:
        assert server.stdout.readline().startswith(b"serving")
        server.terminate()
        return server.stderr.read().decode()


def assert_guarded(work, **spawn):
    refused, allowed = work.run([bash("echo no"), bash("echo yes")], **spawn).results
    assert (refused["text"].endswith("not that"), allowed["text"]) == (True, "yes")


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_serve_and_then_install(guarded, scope):
    with guarded.serving("guard.py") as url:
        guarded.hooktypes("install", "guard.py", "--http", url, "--scope", scope)
        assert_guarded(guarded)
        body = json.dumps(call(command="echo no"))
        for token in ("", " ", " wrong"):
            assert post(url, body, Authorization=f"Bearer{token}")[0] == 401
        assert denial(post(url, body, Authorization=f"Bearer {token_of(guarded)}")[1])
    files = (*guarded.home.rglob("*.json"), *guarded.project.rglob("*.json"))
    [holder] = [file for file in files if token_of(guarded) in file.read_text()]
    for file in (holder, guarded.home / ".local/state/hooktypes/token"):
        assert file.stat().st_mode & 0o077 == 0
    git(guarded.project, "init", "-q")
    git(guarded.project, "add", "-A")
    assert git(guarded.project, "grep", "--cached", token_of(guarded)) == ""


def test_a_teammate_with_an_entry_of_format_2_only_starts_the_server(guarded):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    entry = {
        "type": "http",
        "url": f"http://127.0.0.1:{port}/",
        "headers": {"Authorization": "Bearer $HOOKTYPES_TOKEN"},
        "allowedEnvVars": ["HOOKTYPES_TOKEN"],
        "onFailure": "block",
        "hooktypes": {"format": 2, "module": "${CLAUDE_PROJECT_DIR}/guard.py", "role": "guard"},
    }
    guarded.write(".claude/settings.json", {"hooks": {"PreToolUse": [{"hooks": [entry]}]}})
    git(guarded.project, "init", "-q")
    before = git(guarded.project, "status", "--porcelain", "-uall")
    with guarded.start("serve", "guard.py", "--port", port, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            assert_guarded(guarded)
        finally:
            server.kill()
    assert git(guarded.project, "status", "--porcelain", "-uall") == before


def test_a_token_that_is_chosen_later_locks_nobody_out(guarded):
    start_and_stop(guarded)
    with guarded.serving("guard.py", env=TOKEN) as url:
        guarded.hooktypes("install", "guard.py", "--http", url)
        assert_guarded(guarded, env=TOKEN)


def test_the_rest_of_the_settings_stay_and_a_lost_token_is_replaced(guarded):
    guarded.hooktypes("install", "guard.py", "--http")
    text = '\ufeff{\r\n\t"env": {\r\n\t\t"A": "b",\r\n\t\t"HOOKTYPES_TOKEN": "%s"\r\n\t}\r\n}\r\n'
    file = guarded.write(LOCAL, text % "hooktypes-old")
    assert start_and_stop(guarded) == ""
    assert file.read_bytes().decode() == text % token_of(guarded)


@pytest.mark.parametrize(
    ("text", "is_tracked", "cause"),
    [
        ("{}", True, "could be committed"),
        ('{"env": {"HOOKTYPES_TOKEN": "mine"}}', False, "has your own"),
        ('{"env": ', False, "cannot be edited"),
    ],
)
def test_a_file_that_must_not_get_the_token_is_left_alone(guarded, text, is_tracked, cause):
    guarded.hooktypes("install", "guard.py", "--http")
    file = guarded.write(LOCAL, text)
    git(guarded.project, "init", "-q")
    if is_tracked:
        git(guarded.project, "add", "-f", LOCAL)
    assert cause in start_and_stop(guarded)
    assert file.read_text() == text


def test_an_entry_for_another_machine_never_gets_it(guarded):
    guarded.hooktypes("install", "guard.py", "--http", "https://hooks.example.com/")
    start_and_stop(guarded)
    assert not (guarded.project / LOCAL).exists()

"""`hooktypes serve`: its workers, and a module that is edited while it runs."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.parse import urlsplit

import pytest

from tests.hosts.every_host import TOKEN, posted
from tests.workspace import call, denial, module

TOP = r"""
import asyncio, ctypes
count = Atom[int]("count", 0)

def backtracks(e):
    open("started", "w").write(str(os.getpid()))
    re.match(r"(\w+\s?)+;", "a" * 64)

def ignores_the_alarm(e):
    while True:
        try:
            time.sleep(60)
        except BaseException:
            pass

async def counts(api, e):
    return Deny(str(await update(api, count, lambda n: n + 1)))
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def stuck_worker(work):
    started = work.project / "started"
    return int(wait_for(lambda: started.exists() and started.read_text()))


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state[:1] not in (b"", b"Z")


def installed_headers(work):
    settings = json.loads((work.project / ".claude" / "settings.json").read_text())
    return settings["hooks"]["PreToolUse"][0]["hooks"][0]["headers"]


def status_of(url, payload, headers=None):
    with pytest.raises(HTTPError) as caught:
        posted(url, payload, headers)
    with caught.value as response:
        return response.status


def test_a_stuck_call_holds_up_no_other_and_no_shutdown(work):
    hooks = "on(Read).with_budget(600_000).guard(backtracks)\non(Bash).guard(counts)"
    work.write("hooks.py", module(hooks, TOP))
    server = work.start("serve", "hooks.py", "--port", 0, env=TOKEN, stdout=subprocess.PIPE)
    with ThreadPoolExecutor() as pool, server:
        try:
            url = re.search(r"http://\S+", server.stdout.readline().decode())[0]
            assert denial(posted(url, call())) == "1"
            slow = pool.submit(posted, url, call("Read"))
            worker = stuck_worker(work)
            assert denial(posted(url, call())) == "2"
            assert not slow.done()
            server.terminate()
            assert server.wait(60) == -signal.SIGTERM
        finally:
            server.kill()
        assert isinstance(slow.exception(), OSError)
    wait_for(lambda: not is_alive(worker))


@pytest.mark.parametrize(
    ("function", "told"),
    [
        ("backtracks", "overran its budget"),
        ("ignores_the_alarm", "overran its budget"),
        ("lambda e: os._exit(0)", "os._exit"),
        ("lambda e: ctypes.string_at(0)", "signal 11"),
    ],
)
def test_a_hook_that_takes_its_worker_down_fails_alone(work, function, told):
    hooks = f"""
    on(Read).with_budget(500).guard({function})
    on(Bash).with_budget(500).observe({function})
    on(Bash).deny("the guard beneath")
    """
    work.write("hooks.py", module(hooks, TOP))
    with work.serving("hooks.py", env=TOKEN) as url:
        guarded, observed = (posted(url, call(tool)) for tool in ("Read", "Bash"))
    assert " failed: " in denial(guarded)
    assert denial(observed) == "the guard beneath"
    assert told in guarded["systemMessage"]
    assert told in observed["systemMessage"]


def test_a_text_of_twenty_thousand_commands_is_refused(work):
    work.write("hooks.py", module("on(Touches('.env')).with_budget(50).deny('no')"))
    text = "; ".join(f"cat file{number}" for number in range(20_000))
    with work.serving("hooks.py", env=TOKEN) as url:
        assert denial(posted(url, call(command=text)))
        assert posted(url, call("Other")) == {}


def test_calls_that_wait_run_side_by_side_and_share_their_atoms(work):
    hooks = """
    @on(Bash).with_budget(60_000).guard
    async def meets_the_others(api, e):
        own = await counts(api, e)
        while await read(api, count) < 100:
            await asyncio.sleep(0.5)
        return own
    """
    work.write("hooks.py", module(hooks, TOP))
    with work.serving("hooks.py", env=TOKEN) as url, ThreadPoolExecutor(100) as pool:
        answers = pool.map(lambda _: denial(posted(url, call())), range(100))
        assert sorted(map(int, answers)) == list(range(1, 101))


def test_a_background_hook_runs_after_the_answer(work):
    hooks = "on(Bash).with_budget(600_000).background(backtracks)\non(Bash).deny('no')"
    work.write("hooks.py", module(hooks + "\non(Read).deny('nor this')", TOP))
    with work.serving("hooks.py", env=TOKEN) as url:
        assert denial(posted(url, call())) == "no"
        worker = stuck_worker(work)
        try:
            assert denial(posted(url, call("Read"))) == "nor this"
        finally:
            os.kill(worker, signal.SIGKILL)


def test_a_client_that_leaves_aborts_its_dispatch(work):
    hooks = """
    @on(Bash).with_budget(600_000)
    async def waits(api, e, next):
        next.signal.on_abort(lambda: open("aborted", "w").close())
        open("started", "w").write("1")
        await asyncio.Event().wait()
    """
    work.write("hooks.py", module(hooks, TOP))
    with work.serving("hooks.py", env=TOKEN) as url:
        connection = HTTPConnection(urlsplit(url).netloc)
        connection.request("POST", "/", json.dumps(call()), {"Authorization": "Bearer s3cret"})
        stuck_worker(work)
        connection.close()
        wait_for((work.project / "aborted").exists)
        assert posted(url, call("Read")) == {}


def edit_in_the_same_second(file, text):
    before = file.stat()
    file.write_text(text)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_edit_holds_from_the_next_call(work):
    source = module("on(Bash).deny('one ' + rules.WORD)\non(Read).guard(counts)", TOP)
    file = work.write("hooks.py", "import rules\n" + source)
    rules = work.write("rules.py", "WORD = 'a'")
    with work.serving("hooks.py", env=TOKEN) as url:
        work.hooktypes("install", "hooks.py", "--http", url)
        headers = installed_headers(work)

        def reason(tool="Bash"):
            return denial(posted(url, call(tool), headers))

        assert (reason(), reason("Read")) == ("one a", "1")
        edit_in_the_same_second(file, file.read_text().replace("one", "two"))
        assert reason() == "two a"
        for word in "bc":
            edit_in_the_same_second(rules, f"WORD = '{word}'")
            assert reason() == f"two {word}"
        rules.write_text("raise ValueError('s3' + 'cret')")
        assert re.search(r"rules.py:1: ValueError while the module loaded", reason())
        assert status_of(url, call()) == 503
        rules.unlink()
        assert "No module named 'rules'" in reason()
        rules.write_text("WORD = 'd'")
        assert (reason(), reason("Read")) == ("two d", "2")
        work.hooktypes("install", "hooks.py")
        assert denial(posted(url, call(), installed_headers(work))) == "two d"


def test_a_session_is_told_once_of_a_new_hook_that_no_entry_runs(work):
    file = work.write("hooks.py", module("on(Bash).deny('no')"))
    work.hooktypes("install", "hooks.py", "--http")
    payload = call("Glob") | {"cwd": str(work.project)}
    with work.serving("hooks.py", env=TOKEN) as url:
        assert posted(url, payload) == {}
        file.write_text(file.read_text() + "    on(classic.UserPromptSubmit).deny('no')\n")
        assert "hooks on UserPromptSubmit are off" in posted(url, payload)["systemMessage"]
        assert posted(url, payload) == {}


def test_a_module_that_cannot_load_stops_the_server_at_the_start(work):
    work.write("hooks.py", "raise ValueError('the whole text')")
    done = work.hooktypes("serve", "hooks.py", "--port", 0, status=1)
    assert "hooks.py:1: ValueError: the whole text" in done.stderr


def test_a_server_refuses_an_entry_for_another_module(work):
    work.write("guard.py", module("on(Bash).deny('no')"))
    work.write("other/guard.py", module("on(Bash).allow()"))
    work.hooktypes("install", "guard.py", "--http")
    with work.serving("other/guard.py", env=TOKEN) as url:
        assert status_of(url, call(), installed_headers(work)) == 409


def test_two_servers_lose_no_count(work):
    body = """
    @on(Bash).guard
    async def counts(api, e):
        return Deny(str(await update(api, count, lambda n: n + 1)))
    """
    work.write("hooks.py", module(body, "count = Atom[int]('count', 0)"))
    flags = ("hooks.py", "--state-file", "state.sqlite3")
    with (
        work.serving(*flags, env=TOKEN) as one,
        work.serving(*flags, env=TOKEN) as two,
        ThreadPoolExecutor(8) as pool,
    ):
        answers = pool.map(lambda url: posted(url, call()), [one, two] * 20)
        assert sorted(int(denial(answer)) for answer in answers) == list(range(1, 41))


def test_the_server_logs_each_event(work):
    work.write("hooks.py", module("on(Bash).deny('no')"))
    with work.serving("hooks.py", "--log", "events.jsonl", env=TOKEN) as url:
        answers = [posted(url, call(tool)) for tool in ("Bash", "Read")]
    lines = map(json.loads, (work.project / "events.jsonl").read_text().splitlines())
    assert [line["answer"] for line in lines] == answers


def test_the_server_outlives_an_exit_in_a_callback_of_the_loop(work):
    body = """
    @on(Bash).guard
    async def exits(e):
        asyncio.get_running_loop().call_soon(sys.exit, 1)
        await asyncio.sleep(0.01)
        return Deny("alive")
    """
    work.write("hooks.py", module(body, "import asyncio"))
    with work.serving("hooks.py", env=TOKEN) as url:
        assert [denial(posted(url, call())) for _ in range(2)] == ["alive"] * 2


def test_idle_workers_are_ended_but_for_two(work):
    hooks = "on(Bash).guard(lambda e: time.sleep(1) or Deny(str(os.getpid())))"
    work.write("hooks.py", module(hooks))
    program = "from hooktypes.hosts.server import pool; pool._IDLE_SECONDS = 0.1; import runpy; "
    program += "runpy.run_module('hooktypes', run_name='__main__')"
    argv = [sys.executable, "-c", program, "serve", "hooks.py", "--port", "0"]
    given = {"cwd": work.project, "env": work.environment() | TOKEN, "stdout": subprocess.PIPE}
    with subprocess.Popen(argv, **given) as server, ThreadPoolExecutor(5) as pool:
        try:
            url = re.search(r"http://\S+", server.stdout.readline().decode())[0]
            workers = set(pool.map(lambda _: denial(posted(url, call())), range(5)))
            assert len(workers) > 2
            wait_for(lambda: sum(map(is_alive, workers)) == 2)
            assert denial(posted(url, call())) in workers
        finally:
            server.kill()

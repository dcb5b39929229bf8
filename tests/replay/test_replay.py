"""`hooktypes replay` on small transcripts and logs. tests/engine has it on the engine's own."""

import json
import tracemalloc

import pexpect
import pytest

from hooktypes import event_log
from hooktypes.replay import lines
from hooktypes.replay.finding_files import project_transcripts, transcripts_folder
from hooktypes.replay.reading import read_events
from tests.settings.samples import output
from tests.workspace import call, module

GUARD = module("""
    on(Runs("git push -f")).deny("no force pushes")
    on(Runs("npm publish")).ask("really?")
    on(Runs("terraform destroy")).deny("never")
    on(classic.PreCompact).deny("keep it all")

    @on(Bash.where(command="ls"))
    async def longer(api, e, next):
        print("noise")
        os.system("echo more noise")
        return await next(e.with_(command="ls -l"))

    @on(Read).observe
    def broken(e):
        raise KeyError("oops")
""")


def used(number, name="Bash", cwd="/project", session="s", **arguments):
    block = {"type": "tool_use", "id": f"t{number}", "name": name, "input": arguments}
    return {"type": "assistant", "sessionId": session, "cwd": cwd, "message": {"content": [block]}}


def transcript(*commands, **fields):
    return "".join(
        json.dumps(used(at, command=c, **fields)) + "\n" for at, c in enumerate(commands)
    )


def replay(work, *files, source=GUARD, **options):
    work.write("guard.py", source)
    done = work.hooktypes("replay", "guard.py", *files, "--format", "json", **options)
    return json.loads(done.stdout)


def test_lists_verdicts_then_counts_and_nearest_misses(work):
    commands = ("git push -f\n\x1b[2J", "terraform plan", "npm publish", "ls", "make")
    work.write("t.jsonl", transcript(*commands) + json.dumps(used(9, "Read", file_path="a")))
    report = replay(work, "t.jsonl", "--observers")
    assert [(e["line"], e["verdict"], e["reason"], e["replacement"]) for e in report["events"]] == [
        (1, "refused", "no force pushes", None),
        (3, "asked", "really?", None),
        (4, "changed", None, {"command": "ls -l"}),
    ]
    hooks = report["hooks"]
    assert [(h["matched"], h["failed"]) for h in hooks] == [
        (1, 0),
        (1, 0),
        (0, 0),
        (0, 0),
        (1, 0),
        (1, 1),
    ]
    assert hooks[2]["nearest_miss"]["subject"] == "terraform plan"
    assert "oops" in hooks[5]["first_failure"]

    text = work.hooktypes("replay", "guard.py", "t.jsonl").stdout
    assert "refused: PreToolUse Bash git push -f\\n\\x1b[2J\n    reason: no force pushes" in text
    assert "never matched\n      nearest miss: PreToolUse Bash terraform plan" in text
    assert "these files hold no classic.PreCompact event" in text
    assert "noise" not in text
    assert "broken: matched 1 event (not run without --observers)" in text


def result(number, content="ok", **fields):
    block = {"type": "tool_result", "tool_use_id": f"t{number}", "content": content}
    is_error = "toolUseResult" not in fields
    return {"type": "user", "message": {"content": [{**block, "is_error": is_error}]}, **fields}


def said(role, text, message=None, **fields):
    return {"type": role, "message": {"content": text, **(message or {})}, **fields}


def json_lines(*items):
    return "".join(json.dumps(each) + "\n" for each in items)


def printed(number, text):
    shown = {"stdout": text, "stderr": "", "interrupted": False}
    return used(number, command=f"cat {number}"), result(number, toolUseResult=shown)


@pytest.mark.parametrize(
    "act",
    [
        'open("kept", "w").write("new")',
        'pathlib.Path("kept").unlink()',
        'os.replace(tempfile.mkstemp()[1], "kept")',
        'subprocess.run(["touch", "new"])',
        'subprocess.run("echo new > kept", shell=True)',
        'await asyncio.to_thread(subprocess.run, ["rm", "kept"])',
        'await (await asyncio.create_subprocess_exec("rm", "kept")).wait()',
        'sqlite3.connect("new").execute("create table t (a)")',
    ],
)
def test_no_hook_changes_a_file_unless_asked(work, act):
    body = f"""
        @on(post_tool_use.Bash)
        async def tidy(api, e, next):
            {act}
            return await next(e)
    """
    source = module(body, top="import asyncio, pathlib, sqlite3, subprocess, tempfile")
    work.write("guard.py", source)
    work.write("kept", "old")
    work.write("t.jsonl", json_lines(*printed(1, "a")))
    files = lambda: {f: f.is_file() and f.read_bytes() for f in work.project.rglob("*")}  # noqa: E731
    before = files()
    summary = replay(work, "t.jsonl", source=source)["summary"]
    assert (summary["skipped"]["side_effect"], summary["verdicts"]) == (1, {"passed": 1})
    assert files() == before
    if "kept" in act and "open" in act:
        replay(work, "t.jsonl", "--side-effects", source=source)
        assert (work.project / "kept").read_text() == "new"


def test_a_guard_may_still_look_around(work):
    body = """
        @on(Bash).guard
        def looks(e):
            with tempfile.TemporaryDirectory() as folder:
                open(os.path.join(folder, "note"), "w").close()
            return Deny(subprocess.check_output(["cat", "kept"], text=True))
    """
    work.write("kept", "old")
    work.write("t.jsonl", transcript("ls"))
    report = replay(work, "t.jsonl", source=module(body, top="import subprocess, tempfile"))
    assert [event["reason"] for event in report["events"]] == ["old"]


def test_only_results_that_differ_are_listed(work):
    body = """
        @on(post_tool_use.Bash).observe
        def redact(e):
            hidden = e.tool_response.with_(stdout=e.tool_response.stdout.replace("k", "*"))
            return post_tool_use.Bash.Result(updatedToolOutput=hidden)
    """
    work.write("t.jsonl", json_lines(*printed(1, "plain"), *printed(2, "a key")))
    report = replay(work, "t.jsonl", "--event", "PostToolUse", source=module(body))
    assert [event["subject"] for event in report["events"]] == ["cat 2"]
    assert report["summary"]["verdicts"] == report["hooks"][0]["verdicts"]
    assert report["summary"]["verdicts"] == {"passed": 1, "changed": 1}


def test_each_hook_has_its_own_verdicts_and_approvals_are_listed_on_request(work):
    body = """
        on(RunsOnly("cat", "ls")).allow()
        on(Runs("cat")).deny("no")
        on(Bash).guard(lambda e: None)
        on(Bash)(lambda api, e, next: next(e))
    """
    work.write("t.jsonl", transcript("ls", "cat a"))
    report = replay(work, "t.jsonl", "--allowed", source=module(body))
    assert [event["verdict"] for event in report["events"]] == ["allowed", "refused"]
    own = [hook["verdicts"] for hook in report["hooks"]]
    assert own == [{"allowed": 2}, {"refused": 1}, {"passed": 2}, {"passed": 2}]


def test_the_nearest_miss_goes_by_the_rules_own_words(work):
    near = "git push origin feature/some-long-name"
    work.write("t.jsonl", transcript("echo a command that fits", "git status; rm -f push", near))
    report = replay(work, "t.jsonl", source=module('on(Runs("git push -f")).deny()'))
    assert report["hooks"][0]["nearest_miss"]["subject"] == near


def test_credentials_are_masked(work):
    commands = [
        "API_KEY=hunter2 make",
        "export DB_PASSWORD='a hunter2'; make",
        "make --token hunter2",
        "curl -H 'Authorization: Bearer hunter2' -u me:hunter2 https://me:hunter2@example.com",
        "make sk-hunter2hunter2",
        "mysql -u root -phunter2 < dump.sql",
        "sshpass -p hunter2 ssh host",
    ]
    source = module("""
        on(Bash).guard(lambda e: Ask(e.command, updatedInput={"command": e.command + " -n"}))
        on(Runs("make clean")).deny()
    """)
    work.write("t.jsonl", transcript(*commands))
    report = replay(work, "t.jsonl", source=source)
    assert report["events"][0]["subject"] == "API_KEY=*** make"
    assert "hunter2" not in json.dumps(report)
    assert "hunter2" not in work.hooktypes("replay", "guard.py", "t.jsonl").stdout


def test_an_old_transcript_loses_no_event_in_silence(tmp_path):
    old = {"stop_reason": None}
    content = json_lines(
        said("user", "<command-name>/model</command-name><command-args></command-args>"),
        said("user", "<local-command-stdout>set</local-command-stdout>"),
        said("user", "<command-name>/fix</command-name>\n<command-args>it</command-args>"),
        said("user", "Fix it", isMeta=True),
        said("assistant", "I will look", old),
        *(used(1, "Read"), result(1, "File does not exist.")),
        *(used(2, "Edit"), result(2, "<tool_use_error>Not read yet</tool_use_error>")),
        *(used(3), result(3, "Claude requested permissions to use Bash")),
        *(used(4), result(4, "some words of a hook, or of the tool")),
        result(5),
        said("assistant", "done", old),
        said("user", "again"),
        said("assistant", "I was about to", old),
        said("user", "[Request interrupted by user]"),
        said("user", "go on"),
        said("assistant", "done", old),
    )
    (tmp_path / "t").write_text(content)
    skipped = lines.Skipped()
    events = list(read_events(tmp_path / "t", skipped, int))
    assert [event.payload.get("prompt", event.name) for event in events] == [
        *("SessionStart", "/fix it", "PreToolUse", "PostToolUseFailure"),
        *("PreToolUse", "PreToolUse", "Stop", "again", "go on", "Stop"),
    ]
    assert +skipped == {"unclear_error": 1, "no_call": 1}


def test_bad_lines_are_counted_and_the_rest_is_replayed(work):
    good = transcript("git push -f").encode()
    odd = [b"[1]", b'{"type": "hologram"}', b'{"type": "user", "message": 5}', b'{"type": []}']
    broken = [good[:40], b"\xff\xfe\xfd", b"[" * 100_000]
    content = b"\n".join([b"\xef\xbb\xbf" + good, *odd, *broken, b'{"format": 2}', good])
    work.write("t.jsonl", content.replace(b"\n", b"\r\n"))
    summary = replay(work, "t.jsonl")["summary"]
    assert summary["verdicts"] == {"refused": 2}
    counted = {key: count for key, count in summary["skipped"].items() if count}
    assert counted == {"unknown": 4, "cut_off": 3, "newer_format": 1}


def test_a_line_past_the_limit_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 500)
    (tmp_path / "t").write_text(transcript("x" * 2000, "ls"))
    skipped = lines.Skipped()
    assert [(e.line, e.subject) for e in read_events(tmp_path / "t", skipped, int)] == [(2, "ls")]
    assert +skipped == {"too_long": 1}


def test_calls_without_results_do_not_pile_up(tmp_path):
    def peak(count):
        (tmp_path / "t").write_text(transcript(*["x" * 1000] * count))
        tracemalloc.start()
        assert sum(1 for _ in read_events(tmp_path / "t", lines.Skipped(), int)) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(5000) < 1.5 * peak(500)


def test_state_is_scratch_and_kept_for_each_session(work):
    source = module(
        """
        @on(Bash).guard
        async def twice(api, e):
            return Deny("enough") if await update(api, CALLS, lambda n: n + 1) > 2 else None
        """,
        top='CALLS = Atom[int]("calls", 0)',
    )
    work.write("t/a.jsonl", transcript("a", "b", "c", session="a"))
    work.write("t/b.jsonl", transcript("d", "e", session="b"))
    assert [event["subject"] for event in replay(work, "t", source=source)["events"]] == ["c"]
    assert not list(work.home.rglob("*.sqlite3"))


def test_a_log_shows_only_the_verdicts_that_would_change(work):
    def log(text, answer, **more):
        payload, path = call(command=text), str(work.project / "log")
        event_log.append(path, payload=payload, hooks=[], answer=answer, duration_ms=1, **more)

    log("git push -f", output("deny", "other words"))
    log("git push -f", {}, background=True)
    log("rm -rf /", output("deny", "an old rule"))
    log("npm publish", {})
    log("make", None)
    log("git push -f " + "x" * 3_000_000, {})
    report = replay(work, "log")
    changes = [(e["subject"], e["logged"]["verdict"], e["verdict"]) for e in report["events"]]
    assert changes == [
        ("rm -rf /", "refused", "passed"),
        ("npm publish", "passed", "asked"),
        ("make", "failed", "passed"),
    ]
    assert report["summary"]["skipped"]["shortened"] == 1
    assert "3 of 4 verdicts would change" in work.hooktypes("replay", "guard.py", "log").stdout


def test_only_this_projects_transcripts_are_found(tmp_path):
    project, found = tmp_path / "my app", []
    for start in (project, project / "inner", tmp_path / "my-app", tmp_path / "my app 2"):
        file = transcripts_folder(start, tmp_path) / f"{start.name}.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(transcript("ls", cwd=str(start)))
        found.append(file)
    assert project_transcripts(project, tmp_path) == found[:2]


@pytest.mark.parametrize(
    ("files", "words"), [((), "no transcripts in"), (("no.jsonl",), "no.jsonl does not exist")]
)
def test_says_where_it_looked(work, files, words):
    work.write("guard.py", GUARD)
    assert words in work.hooktypes("replay", "guard.py", *files, status=1).stderr


def test_a_terminal_gets_a_progress_bar(work):
    work.write("guard.py", GUARD)
    work.write("t.jsonl", transcript("make"))
    screen = pexpect.run(
        "hooktypes replay guard.py t.jsonl", cwd=work.project, env=work.environment(), timeout=120
    )
    assert b"0%|" in screen


def test_replays_the_log_that_run_writes(work):
    old = module('on(Runs("make")).deny("an old rule")')
    for text in ("make", "ls -a", "git push -f"):
        work.answer(old, call(command=text), "--log", "log")
    changes = [(e["logged"]["verdict"], e["verdict"]) for e in replay(work, "log")["events"]]
    assert changes == [("refused", "passed"), ("passed", "refused")]


def test_a_hook_that_hangs_or_exits_is_one_failure(work):
    body = """
        on(Bash.where(command="hang")).guard(lambda e: time.sleep(600))
        on(Bash.where(command="exit")).guard(lambda e: os._exit(0))
    """
    work.write("t.jsonl", transcript("hang", "exit", "ls"))
    report = replay(work, "t.jsonl", "--budget-ms", "300", source=module(body))
    assert report["summary"]["verdicts"] == {"refused": 2, "passed": 1}


@pytest.mark.parametrize("form", ["observe", "background"])
def test_a_module_none_of_whose_hooks_is_run_is_still_replayed(work, form):
    work.write("t.jsonl", transcript("ls"))
    report = replay(work, "t.jsonl", source=module(f"on(Bash).{form}(lambda e: None)"))
    assert [(hook["run"], hook["matched"]) for hook in report["hooks"]] == [(False, 1)]

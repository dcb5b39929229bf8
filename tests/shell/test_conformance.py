"""The matchers agree with what real bash ran."""

import hooktypes
from hooktypes.guards.runs import Runs, RunsOnly
from tests import conformance


def test_runs():
    rows = conformance.rows("commands")
    assert [row for row in rows if Runs(row["spec"]).matches(row["command"]) != row["runs"]] == []


def test_runs_only_never_allows_a_text_that_ran_something_else():
    harmless = RunsOnly(
        *("ls", "cat", "echo", "grep", "tail", "cd", "true", "false", "wait", "git commit"),
        *("git log", "git fetch", "bash", "sh", "eval", "env", "find", "xargs", "sudo", "time"),
    )
    allowed = [row for row in conformance.rows("commands") if harmless.matches(row["command"])]
    assert len(allowed) > 100
    assert [row for row in allowed if row["runs"]] == []


def test_wrappers_options_and_allow_lists(tmp_path):
    def matches(row):
        call = {"tool": row["tool"], "command": row["command"], "cwd": str(tmp_path)}
        return getattr(hooktypes, row["matcher"])(*row["arguments"]).matches(call)

    assert [row for row in conformance.rows("programs") if matches(row) != row["matches"]] == []

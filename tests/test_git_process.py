import os

import pytest

from hooktypes.git_process import GitUnavailable, run_git


@pytest.fixture(params=["with posix_spawn", "without"])
def fake_git(request, tmp_path, monkeypatch):
    if request.param == "without":
        monkeypatch.delattr(os, "posix_spawn")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")

    def write(program):
        (tmp_path / "git").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "git").chmod(0o755)

    return write


def test_more_than_a_pipe_holds_goes_each_way(fake_git):
    fake_git("head -c 300000 /dev/zero >&2; cat")
    data = bytes(range(256)) * 2000
    assert run_git(".", stdin=data, seconds=60) == data


def test_a_git_that_does_not_read_its_input(fake_git):
    fake_git("echo done")
    assert run_git(".", stdin=bytes(1 << 20), seconds=60) == b"done\n"


def test_a_slow_git_is_ended_and_leaves_nothing_open(fake_git, tmp_path):
    fake_git(f"echo $$ > {tmp_path}/pid; exec sleep 60")
    before = os.listdir("/dev/fd")
    with pytest.raises(GitUnavailable, match="longer than the limit"):
        run_git(".", seconds=1)
    assert os.listdir("/dev/fd") == before
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)


def test_a_missing_git(fake_git, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(GitUnavailable, match="cannot be started"):
        run_git(".")

from tests.workspace import module

HOOKS = module('on("tool.call", {"tool": ["Edit", "Write"]})(lambda api, e, next: next(e))')


def test_output_does_not_depend_on_the_run(work):
    work.write("hooks.py", HOOKS)
    texts = set()
    for seed in "123":
        work.hooktypes("stubs", "hooks.py", env={"PYTHONHASHSEED": seed})
        texts.add((work.project / "_hooks.pyi").read_text())
    assert len(texts) == 1


def test_check_fails_when_stale_and_writes_nothing(work):
    work.write("hooks.py", HOOKS)
    assert "stale" in work.hooktypes("stubs", "hooks.py", "--check", status=1).stderr
    assert not (work.project / "_hooks.py").exists()
    work.hooktypes("stubs", "hooks.py")
    stub = work.write("_hooks.pyi", (work.project / "_hooks.pyi").read_text().replace("\n", "\r\n"))
    work.hooktypes("stubs", "hooks.py", "--check")
    before = stub.read_bytes()
    work.write("hooks.py", HOOKS.replace('"Write"]', '"Read"]'))
    assert "stale" in work.hooktypes("stubs", "hooks.py", "--check", status=1).stderr
    assert stub.read_bytes() == before


def test_a_users_own_file_is_not_overwritten(work):
    work.write("hooks.py", HOOKS)
    own = work.write("_hooks.py", "mine = 1\n")
    assert "not written by" in work.hooktypes("stubs", "hooks.py", status=1).stderr
    assert own.read_text() == "mine = 1\n"

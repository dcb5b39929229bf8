"""`hooktypes run`: however a hook fails, its catch handler decides."""

import pytest

from tests.workspace import call, denial, module

TOP = """
import asyncio, ctypes, signal, threading

def stubborn():
    while True:
        try:
            time.sleep(60)
        except BaseException:
            pass

def throw(error):
    raise error

async def in_a_task(work):
    async def task():
        work()
    await asyncio.create_task(task())
"""
THROWS = [
    "1 / 0",
    "None",
    "5",
    "{'deny': 5}",
    "next()",
    "next(e.with_(command=5))",
    "sys.exit(0)",
    "os._exit(0)",
    "throw(KeyboardInterrupt)",
    "throw(GeneratorExit)",
    "throw(asyncio.CancelledError)",
    "throw(StopIteration)",
    "in_a_task(sys.exit)",
    "(lambda f: f(f))(lambda f: f(f))",
    "os.kill(os.getpid(), signal.SIGKILL)",
    "os.kill(os.getpid(), signal.SIGTERM)",
    "os.abort()",
    "ctypes.string_at(0)",
    "ctypes.CDLL(None).exit(0)",
    "os.execv('/bin/sh', ['sh', '-c', 'echo {}'])",
    "(sys.stdout.close(), os.close(1), os.close(2), 1 / 0)",
    "os.closerange(3, 256) or 1 / 0",
]
OVERRUNS = [
    "time.sleep(60)",
    "any(False for _ in iter(int, 1))",
    "asyncio.sleep(60)",
    "api.clock.sleep(60_000)",
    "asyncio.to_thread(time.sleep, 600)",
    "stubborn()",
    "sum(iter(int, 1))",
    "re.match('(a|a)*b', 'a' * 100)",
    "signal.signal(signal.SIGALRM, signal.SIG_IGN) and time.sleep(60)",
]


def guarded(fault):
    body = f"on(Bash, lambda api, e, next: {fault}).catch(lambda a, e, n: Deny(n.error.kind))"
    return module(body, TOP)


@pytest.mark.parametrize("fault", THROWS)
def test_a_hook_that_fails(work, fault):
    assert denial(work.answer(guarded(fault), call(command="ls"))) == "throw"


@pytest.mark.parametrize("fault", OVERRUNS)
def test_a_hook_that_overruns(work, fault):
    answer = work.answer(guarded(fault), call(command="ls"), "--budget-ms", 100)
    assert denial(answer) == "timeout"


@pytest.mark.parametrize("fault", ["1 / 0", "os.abort()"])
@pytest.mark.parametrize("handler", ["", ".catch(lambda api, e, next: os.abort())"])
def test_with_no_answer_the_hook_is_absent_and_the_user_is_told(work, fault, handler):
    body = f"""
    on(Bash, lambda api, e, next: {fault}){handler}
    on(Bash, lambda api, e, next: Deny("beneath"))
    """
    answer = work.answer(module(body), call(command="ls"))
    assert denial(answer) == "beneath"
    assert "hooks.py:7: plugin hooks" in answer["systemMessage"]


def test_time_spent_beneath_is_not_the_hooks_own(work):
    body = """
    on(Bash, lambda api, e, next: next(e)).refuse_on_failure("above")
    on(Bash, lambda api, e, next: time.sleep(60)).refuse_on_failure("beneath")
    """
    assert denial(work.answer(module(body), call(command="ls"), "--budget-ms", 500)) == "beneath"


def test_a_thread_that_a_hook_leaves_does_not_hold_the_answer(work):
    fault = "threading.Thread(target=time.sleep, args=[600]).start() or Deny('own')"
    assert denial(work.answer(guarded(fault), call(command="ls"))) == "own"


def test_a_module_that_starts_a_thread_is_still_guarded(work):
    source = guarded("os._exit(0)") + "threading.Thread(target=stubborn, daemon=True).start()\n"
    assert denial(work.answer(source, call(command="ls"))) == "throw"


def test_a_hook_that_blocks_is_interrupted_where_it_stands(work):
    body = """
    @on(Bash)
    def blocks(api, e, next):
        try:
            time.sleep(60)
        finally:
            seen.append("cleaned up")
    blocks.catch(lambda api, e, next: Deny(str(seen)))
    """
    answer = work.answer(module(body, "seen = []"), call(command="ls"), "--budget-ms", 100)
    assert denial(answer) == "['cleaned up']"


def test_a_waiting_hook_that_overruns_takes_no_other_with_it(work):
    body = """
    @on(Bash)
    async def above(api, e, next):
        seen.append("above")
        return Deny(f"{seen} {(await next(e)).deny}")
    on(Bash, lambda api, e, next: api.clock.sleep(60_000)).refuse_on_failure("late")
    """
    answer = work.answer(module(body, "seen = []"), call(command="ls"), "--budget-ms", 500)
    assert denial(answer) == "['above'] late"


def test_a_module_that_starts_a_thread_cannot_be_replaced_by_another_program(work):
    source = guarded("os.execv('/bin/true', ['true'])")
    source += "threading.Thread(target=stubborn, daemon=True).start()\n"
    assert denial(work.answer(source, call(command="ls"))) == "throw"


def test_a_thread_that_the_module_started_is_alive_for_its_hooks(work):
    top = "import threading\nworker = threading.Thread(target=time.sleep, args=[60], daemon=True)"
    source = (
        module("on(Bash).guard(lambda e: Deny(str(worker.is_alive())))", top) + "worker.start()"
    )
    assert denial(work.answer(source, call(command="ls"))) == "True"


def test_a_handler_that_answers_nothing_hides_no_failure(work):
    source = module("on(Bash, lambda api, e, next: 1 / 0).catch(lambda api, e, next: None)")
    work.write("hooks.py", source)
    done = work.hooktypes("run", "hooks.py", stdin=call(command="ls"))
    assert "ZeroDivisionError" in done.stdout
    assert "Traceback (most recent call last)" in done.stderr


@pytest.mark.parametrize(
    ("work_left", "words"),
    [
        ("asyncio.sleep(60)", "hooks.py:12: this task was dropped"),
        ("fails()", "hooks.py:8: a task"),
    ],
)
def test_a_task_that_a_hook_leaves_is_reported(work, work_left, words):
    top = "import asyncio\n\nasync def fails():\n    1 / 0"
    body = f"""
    @on(Bash).observe
    async def starts(e):
        asyncio.create_task({work_left})
        await asyncio.sleep(0.01)
    """
    assert words in work.answer(module(body, top), call(command="ls"))["systemMessage"]


def test_a_call_that_only_a_mod_serves_fails_its_guard(work):
    source = module("on(Bash).guard(lambda api, e: api.ui.toast('x'))")
    answer = work.answer(source, call(command="ls"))
    assert "NotImplementedError" in denial(answer)
    assert "cannot serve api.ui.toast" in answer["systemMessage"]

"""One table of cases, which the test kit and the real engine must both answer as it says."""

import json
import os
import signal
import textwrap

import pytest

from hooktypes import Done
from hooktypes.events import CommandRun, SessionEnd, SessionStart, tool_call
from hooktypes.testing import event
from hooktypes.testing.call_rules import _BUILT_IN, _HOLD_THE_TURN
from tests.engine.model import bash
from tests.engine.screen import on_screen
from tests.workspace import module

REFUSED = "EngineError"
STORED = [
    "2**60 + 1",
    "[-(10**30), 2**53]",
    "{'b': 1, '20': 2, '3': {'z': 0, '0': 1}}",
    "[2.0, 2, 0.1, 1e22, -0.0, True, None]",
    "{'$hooktypes.json': '1'}",
    "{'value': 2.0, 'version': 1}",
    "{'__proto__': '\\ud800 é'}",
]
# An expression, and the `repr` of its value or the name of its error.
VALUES = {
    **{f"await stored(api, {text})": repr(eval(text)) for text in STORED},
    **{f"await kept(api, anything, {text})": repr(eval(text)) for text in STORED},
    "await kept(api, ratio, 2.0)": "2.0",
    "await kept(api, ratios, {'a': [1.0, 1.5]})": "{'a': [1.0, 1.5]}",
    # A plugin in TypeScript reads a float atom as a plain number.
    "(await api.state.get({'plugin': 'mod', 'key': 'ratio'})).value": "2",
    "await kept(api, count, 2**60 + 1)": repr(2**60 + 1),
    "await stored(api, float('nan'))": "TypeError",
    "await stored(api, {1: 2})": "TypeError",
    "await stored(api, 'x' * 4_200_000)": REFUSED,
    "await kept(api, anything, 'x' * 4_200_000)": REFUSED,
    "[await api.store.set(k, 1) for k in '93'] and await api.store.keys()": "('3', '9', 'k')",
    "await api.store.get('unset')": "None",
    "await api.env.get('NOT_SET')": "None",
    "to_wire(await api.env.set('WORD', 'a'))": "{}",
}
NAMES = {
    "(await api.command.register(name='Ok_1-', description='d')).command": "'Ok_1-'",
    "(await api.command.register(name='x', description='d', immediate=False)).command": "'x'",
    "(await api.tool.register(name='ok', description='d')).tool": "'mcp__mod__ok'",
    "(await api.agent.register(name='ok', description='d', prompt='p')).agent": "'mod:ok'",
    "await api.ui.open(id='a_-C', title='a\\nb') and await api.ui.close(id='a_-C')": "None",
    **dict.fromkeys(
        [
            "await api.command.register(name='Has Space', description='d')",
            "await api.command.register(name='é', description='d')",
            "await api.command.register(name='a' * 65, description='d')",
            "await api.command.register(name='Clear', description='d')",
            "await api.command.register(name='x', description=' ')",
            "await api.command.register(name='x')",
            "await api.command.register(name='x', description='d', aliases=['a b'])",
            "await api.command.register(name='x', description='d', aliases=['help'])",
            "await api.command.register(name='x', description='d', aliases=list('abcdefghi'))",
            "await api.tool.register(name='a.b', description='d')",
            "await api.tool.register(name='ok', description='')",
            "await api.agent.register(name='', description='d', prompt='p')",
            "await api.agent.register(name='ok', description='d', prompt='')",
            "await api.ui.open(id='a b/c')",
            "await api.ui.open(id='ok', title='\\x1b[1m')",
            "await api.ui.open(id='ok', focus=False)",
            "await api.ui.open(id='ok', rows=0)",
            "await api.ui.close(id='a b')",
            "await api.store.set('', 1)",
            "await api.store.set('k' * 257, 1)",
            "await api.store.get(5)",
        ],
        REFUSED,
    ),
}
ERRORS = {
    "await api.fs.list('missing')": REFUSED,
    "await api.fs.read(5)": REFUSED,
    "await api.process.run([])": REFUSED,
    "await api.process.run('ls')": REFUSED,
    "await api.process.run(['true'], timeoutMs=10**7)": REFUSED,
    "await api.env.set('WORD', 5)": REFUSED,
    "await api.env.set('WORD', 'a\\0')": REFUSED,
    "await api.clock.sleep(-1)": REFUSED,
    "await api.prompt.submit(text='now')": REFUSED,
    "await api.command.run(command='help')": REFUSED,
    "await output(api, ['sh', '-c', 'printf hi; exit 3'])": "('hi', 3)",
    "await output(api, ['no-such-program'])": REFUSED,
}
CASES = VALUES | NAMES | ERRORS
# What a hook answers for a call of Bash, and whether the engine takes it.
RESULTS = {
    "{'stdout': 'a', 'stderr': '', 'interrupted': False}": True,
    "{'stdout': 'a', 'stderr': '', 'interrupted': False, 'more': 1}": True,
    "'text'": False,
    "{'stdout': 'a'}": False,
    "{'stdout': 5, 'stderr': '', 'interrupted': False}": False,
}
# After each step: a global, a neighbour's global, an atom, the store, and the starts so far.
LIFE = [
    ("count", [1, 1, 1, 1, 1]),
    ("count", [2, 2, 2, 2, 1]),
    ("restart", None),
    ("count", [1, 1, 3, 3, 2]),
    ("clear", None),
    ("count", [2, 2, 1, 4, 2]),
    ("exit", [0, 0, 1, 4, 2]),
]

TOP = """
import json, neighbour
from hooktypes.events import CommandRun, SessionEnd, SessionStart
anything, count = Atom[object]("anything", None), Atom[int]("count", 0)
ratio, ratios = Atom[float]("ratio", 0.5), Atom[dict[str, list[float]]]("ratios", {})
total = 0

def note(name, fact):
    with open(name, "a") as file:
        print(json.dumps(fact), file=file)

async def stored(api, value):
    await api.store.set("k", value)
    return await api.store.get("k")

async def kept(api, atom, value):
    await update(api, atom, lambda _: value)
    return await read(api, atom)

async def output(api, argv):
    child = api.process.spawn(argv=argv)
    return "".join([piece.text async for piece in child]), (await child.result).code

async def add_one(api, key):
    await api.store.set(key, (await api.store.get(key) or 0) + 1)

async def facts(api):
    kept = [await read(api, count), await api.store.get("n"), await api.store.get("starts")]
    note("life", [total, len(neighbour.seen), *kept])
"""
TRY = """
    try:
        note("cases", repr({}))
    except Exception as error:
        note("cases", type(error).__name__)
"""
TABLE = module(
    '@on(tool_call.Bash.where(command="echo cases"))\nasync def cases(api, e, next):'
    + "".join(map(TRY.format, CASES))
    + "    return await next(e)\n"
    + "".join(
        f'on(tool_call.Bash.where(command="echo {at}"), lambda a, e, n: {{"result": {text}}})\n'
        for at, text in enumerate(RESULTS)
    ),
    TOP,
)
LIVING = module(
    """
    @on(SessionStart).observe
    async def start(api, e):
        api.clock.every(10**7, print)
        await api.command.register(name="count", description="Counts")
        await add_one(api, "starts")
        note("starts", os.getpid())

    @on(CommandRun.where(command="count"))
    async def counts(api, e, next):
        global total
        total += 1
        neighbour.seen.append(e)
        await update(api, count, lambda n: n + 1)
        await add_one(api, "n")
        await facts(api)
        return {"text": "counted"}

    @on(SessionEnd).observe
    async def end(api, e):
        if e.reason != "clear":
            await facts(api)

    on(classic.SessionStart.where(source="clear")).observe(lambda e: note("clears", 1))
    """,
    TOP,
)


def notes(work, name):
    path = work.project / name
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


@pytest.fixture
def place(work, monkeypatch):
    monkeypatch.chdir(work.project)
    work.write("neighbour.py", "seen = []")
    return work


def build(work, source):
    work.write("mod.py", source)
    work.hooktypes("build", "mod.py", "--out", "out")
    return "--plugin-dir", "out"


def test_the_cases_in_the_kit(place, hooks):
    def spawn(request):
        if request["argv"] == ["no-such-program"]:
            raise FileNotFoundError("no-such-program")
        return ["h", {"stream": "stdout", "text": "i"}, Done({"code": 3})]

    hooks.load(place.write("mod.py", TABLE)).stand_in("fs.list", os.listdir)
    hooks.stand_in("process.spawn", spawn).dispatch(event(tool_call.Bash, command="echo cases"))
    assert dict(zip(CASES, notes(place, "cases"), strict=True)) == CASES
    for at, is_taken in enumerate(RESULTS.values()):
        hooks.dispatch(event(tool_call.Bash, command=f"echo {at}"), expect_failure=not is_taken)


def test_the_cases_in_the_engine(place):
    steps = [bash(f"echo {word}") for word in ["cases", *range(len(RESULTS))]]
    results = place.run(steps, *build(place, TABLE)).results[1:]
    assert dict(zip(CASES, notes(place, "cases"), strict=True)) == CASES
    assert [not result.get("is_error") for result in results] == list(RESULTS.values())


def test_a_restart_a_clear_and_the_exit_in_the_kit(place, hooks):
    steps = {
        "count": lambda: hooks.dispatch(event(CommandRun, command="count")),
        "restart": hooks.restart,
        "clear": hooks.clear,
        "exit": lambda: hooks.dispatch(event(SessionEnd)),
    }
    hooks.load(place.write("mod.py", LIVING)).dispatch(event(SessionStart))
    for step, _ in LIFE:
        steps[step]()
    assert notes(place, "life") == [facts for _, facts in LIFE if facts]
    assert notes(place, "clears") == [1]


def test_a_restart_a_clear_and_the_exit_in_the_engine(place):
    def take(step, name):
        before = len(notes(place, name))
        if step == "restart":
            os.kill(notes(place, "starts")[-1], signal.SIGKILL)
        else:
            screen.type(f"/{step} ")
            screen.wait_for(f"/{step}")
            screen.type("\r")
        screen.wait_until(lambda: len(notes(place, name)) > before, step)

    with on_screen(place, *build(place, LIVING)) as screen:
        screen.wait_until(lambda: notes(place, "starts"))
        for step, _ in LIFE:
            take(step, {"restart": "starts", "clear": "clears"}.get(step, "life"))
    assert notes(place, "life") == [facts for _, facts in LIFE if facts]


def test_the_engine_refuses_each_name_and_event_that_the_kit_lists(place):
    body = f"""
    @on(SessionStart).observe
    async def start(api, e):
        for name in {["free", *_BUILT_IN.split()]!r}:
            try:
                await api.command.register(name=name, description="d")
                note("taken", name)
            except EngineError:
                pass
        note("ready", 1)

    async def hold(api, e, next):
        try:
            await api.prompt.submit(text="again")
        except EngineError as error:
            if "would wait on the turn" in str(error):
                note("held", next.event)
        return await next(e)
    """
    hooks = "".join(f"on({name!r}, hold)\n" for name in _HOLD_THE_TURN)
    flags = build(place, module(textwrap.dedent(body) + hooks, TOP))
    with on_screen(place, *flags, steps=[bash("true")]) as screen:
        screen.wait_until(lambda: notes(place, "ready"))
        screen.submit("go on")
        screen.wait_until(lambda: "classic.Stop" in notes(place, "held"))
        screen.submit("/free")
        screen.wait_until(lambda: set(notes(place, "held")) == set(_HOLD_THE_TURN))
    assert notes(place, "taken") == ["free"]

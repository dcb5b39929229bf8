"""The same 200-element tree drawn by a Python mod and by a TypeScript one, in one session.

A plugin above both owns a pane, has them draw it in turn, and times its own `next`.
"""

import json
import statistics
import tempfile

from tests.engine.screen import on_screen
from tests.workspace import Workspace

ROUNDS = 150
WARM_UP = 20
TIMER = """
const times = { py: [], ts: [] }
let turn = 0

export function register(on) {
  on("session.start", async ($, e, next) => {
    await $.ui.open({ id: "bench" })
    return next(e)
  })
  on("ui.render", { component: "Pane" }, async ($, e, next) => {
    if (turn >= 2 * ROUNDS) {
      await $.fs.write("times.json", JSON.stringify(times))
      return h($.ui.resolve(e).Text, {}, "finished")
    }
    const title = turn % 2 ? "ts" : "py"
    const start = performance.now()
    const tree = await next({ ...e, props: { ...e.props, title } })
    if (next.signal.aborted) return tree
    times[title].push([performance.now() - start, tree.children?.length])
    turn += 1
    $.clock.after(30, () => $.ui.invalidate("ui.render"))
    return tree
  })
}
"""
# A root, 49 rows of four elements, and three more.
PYTHON = """
from hooktypes import Atom, read, update
from hooktypes.events.ui_render import Pane
from hooktypes.ui import Box, Button, Text

count = Atom[int]("count", 0)

def register(on):
    @on(Pane.where(plugin="timer", props={"title": "py"}))
    async def pane(api, e, next):
        n = await read(api, count)
        more = lambda: update(api, count, lambda n: n + 1)
        return Box(
            Text("title", bold=True),
            [
                Box(
                    Text(f"row {row}", dimColor=True),
                    Text(f"count {n}", color="success"),
                    Button(key=f"more-{row}", label="More", onPress=more),
                    gap="sm",
                )
                for row in range(49)
            ],
            Text("one"),
            Text("two"),
            flexDirection="column",
        )
"""
TYPESCRIPT = """
import { atom, read, update } from "claude-code"

const count = atom({ plugin: "ts", key: "count" } as const, 0)

export const register = (on) => {
  on("ui.render", { component: "Pane", plugin: "timer", props: { title: "ts" } }, async ($, e) => {
    const { Box, Button, Text } = $.ui.resolve(e)
    const n = await read($, count)
    const more = () => update($, count, (n) => n + 1)
    return (
      <Box flexDirection="column">
        <Text bold>title</Text>
        {Array.from({ length: 49 }, (_, row) => (
          <Box gap="sm">
            <Text dimColor>{`row ${row}`}</Text>
            <Text color="success">{`count ${n}`}</Text>
            <Button key={`more-${row}`} label="More" onPress={more} />
          </Box>
        ))}
        <Text>one</Text>
        <Text>two</Text>
      </Box>
    )
  })
}
"""
# Each dispatch of a pane has the mod beneath draw 100 times.
REPEATER = """
export function register(on) {
  on("session.start", async ($, e, next) => {
    await $.ui.open({ id: "bench" })
    return next(e)
  })
  on("ui.render", { component: "Pane" }, async ($, e, next) => {
    let tree = await next(e)
    for (let n = 0; n < 100 && !next.signal.aborted; n++) tree = await next(e)
    if (!next.signal.aborted) $.clock.after(30, () => $.ui.invalidate("ui.render"))
    return tree
  })
}
"""
MEASURED = """
import itertools, psutil
from hooktypes.events.ui_render import Pane
from hooktypes.ui import Button, Text

redraws, resident = itertools.count(), {}

def register(on):
    @on(Pane.where(plugin="repeater"))
    def pane(api, e, next):
        n, ballast = redraws.__next__(), bytearray(b"x" * 10_000)
        if n in (1_000, 11_000):
            resident[n] = psutil.Process().memory_info().rss
        if n >= 11_000:
            return Text(f"grew {resident[11_000] / resident[1_000]:.3f} times")
        return Button(str(n), onPress=lambda: len(ballast + bytes(n)))
"""


def add_script(work, name, source):
    work.write(f"{name}/.claude-plugin/plugin.json", {"name": name})
    work.write(f"{name}/hooks/hooks.json", {"modules": ["./register.tsx"]})
    work.write(f"{name}/hooks/register.tsx", source)
    return "--plugin-dir", name


def add_python(work, source):
    work.write("py.py", source)
    work.hooktypes("build", "py.py", "--out", "py")
    return "--plugin-dir", "py"


def memory_growth():
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(folder)
        flags = [*add_script(work, "repeater", REPEATER), *add_python(work, MEASURED)]
        with on_screen(work, *flags, columns=170) as screen:
            for thousands in range(1, 10):
                screen.wait_for_match(rf"\[ ([{thousands}-9]|\d\d)\d\d\d \]|grew")
            return float(screen.wait_for_match(r"grew (\S+) times")[0])


def medians():
    with tempfile.TemporaryDirectory() as folder:
        work = Workspace(folder)
        flags = [
            *add_script(work, "timer", TIMER.replace("ROUNDS", str(ROUNDS))),
            *add_python(work, PYTHON),
            *add_script(work, "ts", TYPESCRIPT),
        ]
        with on_screen(work, *flags, columns=170) as screen:
            screen.wait_for("finished")
        times = json.loads((work.project / "times.json").read_text())
    assert all(rows == 52 for each in times.values() for _, rows in each), times
    return {name: statistics.median(ms for ms, _ in each[WARM_UP:]) for name, each in times.items()}


def rows():
    ms = medians()
    yield "a redraw of 200 elements: time over a TypeScript mod", ms["py"] / ms["ts"], "at most 3"
    yield "a Python mod's memory: after 10,000 more redraws, over before", memory_growth(), "1"

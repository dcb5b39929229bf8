"""The engine's verdict on each tree that the constructors accept or refuse."""

import json

from tests.engine.screen import on_screen
from tests.ui.trees import CALLBACK, INVALID, VALID

# Draws each row in turn. The engine calls the catch handler for those that it refuses.
JUDGE = """
const rows = ROWS
const verdicts = []
let at = 0, timer

export function register(on) {
  on("ui.render", { component: "AbovePrompt" }, ($, e, next) => {
    const table = $.ui.resolve(e)
    const element = (row) => {
      if (!Array.isArray(row)) return row
      const given = Object.entries(row[1]).map(([k, v]) => [k, v === CALLBACK ? () => {} : v])
      return h(table[row[0]], Object.fromEntries(given), ...row.slice(2).map(element))
    }
    if (at === rows.length) return h(table.Text, {}, `<${verdicts.join("")}>`)
    clearTimeout(timer)
    timer = setTimeout(() => {
      at += !next.signal.aborted
      $.ui.invalidate("ui.render")
    }, 20)
    verdicts[at] = 1
    return element(rows[at])
  }).catch(() => void (verdicts[at] = 0))
}
"""


def test_the_engine_agrees(work):
    rows = VALID + [row for row, _ in INVALID]
    script = JUDGE.replace("ROWS", json.dumps(rows)).replace("CALLBACK", json.dumps(CALLBACK))
    work.write("js/.claude-plugin/plugin.json", {"name": "js"})
    work.write("js/hooks/hooks.json", {"modules": ["./m.js"]})
    work.write("js/hooks/m.js", script)
    with on_screen(work, "--plugin-dir", "js") as screen:
        [verdicts] = screen.wait_for_match(r"<([01]+)>")
    assert [row for row, verdict in zip(rows, verdicts, strict=True) if verdict == "1"] == VALID

"""The engine's verdict on each tree that the constructors accept or refuse."""

import json

from tests.engine.screen import on_screen
from tests.ui.trees import CALLBACK, INVALID, VALID

# The first hook has the second draw each row in turn, and the engine judges each answer.
JUDGE = """
const rows = ROWS
const site = { component: "AbovePrompt" }
let row, isRefused, turn = Promise.resolve()

export function register(on) {
  on("ui.render", site, ($, e, next) => {
    const judge = async () => {
      let verdicts = ""
      for (row of rows) {
        isRefused = false
        await next(e)
        verdicts += isRefused ? 0 : 1
      }
      return { type: "Text", children: [`<${verdicts}>`] }
    }
    return (turn = turn.then(judge, judge))
  })

  on("ui.render", site, ($, e, next) => {
    const table = $.ui.resolve(e)
    const element = (row) => {
      if (!Array.isArray(row)) return row
      const given = Object.entries(row[1]).map(([k, v]) => [k, v === CALLBACK ? () => {} : v])
      return h(table[row[0]], Object.fromEntries(given), ...row.slice(2).map(element))
    }
    return element(row)
  }).catch(() => void (isRefused = true))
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

"""The interactive engine on a terminal that tests can read, type on and click."""

import json
import re
import signal
import time
from contextlib import contextmanager

import pexpect
import pyte

from tests.engine.harness import ENGINE
from tests.engine.model import ScriptedModel

PATIENCE_SECONDS = 60
# Without the second, an interactive engine tries to clone a marketplace from the internet.
INTERACTIVE = {
    "TERM": "xterm-256color",
    "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
}


class Screen:
    def __init__(self, child, columns, rows):
        self.child = child
        self.cells = pyte.Screen(columns, rows)
        self._stream = pyte.ByteStream(self.cells)
        self.text = ""

    def read(self, seconds=0.05):
        """Takes in what the engine has written, and waits up to `seconds` for the first of it."""
        try:
            while True:
                self._stream.feed(self.child.read_nonblocking(1 << 16, seconds))
                seconds = 0
        except (pexpect.TIMEOUT, pexpect.EOF):
            # After `/exit` a test may still be waiting for what a hook writes.
            if self.cells.dirty:
                self.cells.dirty.clear()
                self.text = "\n".join(line.rstrip() for line in self.cells.display)

    def wait_until(self, condition, what="the condition"):
        give_up = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            assert time.monotonic() < give_up, f"waited in vain for {what}:\n{self.text}"
            self.read()
        return found

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text, repr(text))

    def wait_for_match(self, regex):
        return self.wait_until(lambda: re.search(regex, self.text), regex).groups()

    def wait_for_no(self, text):
        self.wait_until(lambda: text not in self.text, f"{text!r} to go")

    def type(self, keys):
        self.child.send(keys)

    def submit(self, prompt):
        self.type(prompt)
        self.wait_for(prompt)
        self.type("\r")

    def click(self, text):
        """Clicks the lowest place that shows `text`."""
        self.wait_for(text)
        # The engine drops a click that comes while it replaces the element.
        pause_ends = time.monotonic() + 0.3
        self.wait_until(lambda: time.monotonic() > pause_ends and text in self.text, repr(text))
        row, line = [each for each in enumerate(self.cells.display) if text in each[1]][-1]
        # A wide character fills two cells, of which the second is empty.
        cells = self.cells.buffer[row]
        columns = [at for at in range(self.cells.columns) for _ in cells[at].data]
        place = f"\x1b[<0;{columns[line.index(text)] + 1};{row + 1}"
        self.type(f"{place}M{place}m")


@contextmanager
def on_screen(engine, *flags, steps=(), columns=120, rows=36, env=None):
    """Starts the engine in `engine`'s scratch project, past its first-run questions."""
    answered = {
        "hasCompletedOnboarding": True,
        "theme": "dark",
        "customApiKeyResponses": {"approved": ["placeholder"], "rejected": []},
        "projects": {str(engine.project): {"hasTrustDialogAccepted": True}},
    }
    (engine.home / ".claude.json").write_text(json.dumps(answered))
    with ScriptedModel(steps) as model:
        child = pexpect.spawn(
            str(ENGINE),
            [*map(str, flags), "--permission-mode", "default", "--allowedTools", "Bash"],
            cwd=engine.project,
            env=engine.environment(model.url) | INTERACTIVE | (env or {}),
            dimensions=(rows, columns),
        )
        try:
            screen = Screen(child, columns, rows)
            screen.model = model
            screen.wait_for("\N{HEAVY RIGHT-POINTING ANGLE QUOTATION MARK ORNAMENT}")
            yield screen
        finally:
            child.kill(signal.SIGKILL)
            child.wait()
            child.close()

"""Starts the real engine, cut off from the machine's account, settings and network."""

import json
import os
import subprocess
import sysconfig
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from tests.engine.model import ScriptedModel

ENGINE = Path(find_spec("claude_agent_sdk").origin).parent / "_bundled" / "claude"


@dataclass
class Session:
    stdout: str
    stderr: str
    returncode: int
    results: list
    requests: list


class Engine:
    """One scratch home and project under `root`."""

    def __init__(self, root):
        self.home, self.project, self.tmp = (Path(root) / n for n in ("home", "project", "tmp"))
        for folder in (self.home, self.project, self.tmp):
            folder.mkdir(parents=True, exist_ok=True)

    def environment(self, url="http://127.0.0.1:9"):
        return {
            "PATH": os.pathsep.join([sysconfig.get_path("scripts"), "/usr/bin", "/bin"]),
            "HOME": str(self.home),
            "TMPDIR": str(self.tmp),
            "CLAUDE_CODE_TMPDIR": str(self.tmp),
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "placeholder",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def spawn(self, argv, steps=(), text="done", env=None):
        """Runs `argv`, the engine or a program that starts it, against a scripted model."""
        with ScriptedModel(steps, text) as model:
            done = subprocess.run(
                [str(part) for part in argv],
                cwd=self.project,
                env=self.environment(model.url) | (env or {}),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=120,
            )
        return Session(done.stdout, done.stderr, done.returncode, model.results, model.requests)

    def run(self, steps=(), *args, prompt="go", settings=None, allowed="Bash", **spawn):
        argv = [ENGINE, "-p", prompt, *args]
        if settings is not None:
            path = self.tmp / "settings.json"
            path.write_text(json.dumps(settings))
            argv += ["--settings", path]
        if allowed:
            argv += ["--allowedTools", allowed]
        return self.spawn(argv, steps, **spawn)

    def declarations(self):
        """Makes the engine write its TypeScript declarations, and gives their path."""
        self.run(prompt="/plugin-authoring")
        return next(self.tmp.glob("**/plugin-authoring/types/claude-code.d.ts"))

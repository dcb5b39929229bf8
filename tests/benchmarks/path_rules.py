"""Path rules on a call that reaches many files: the cost is rules plus files, not their product."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.startup import runner
from tests.benchmarks.timing import medians
from tests.workspace import module

GLOB, SEARCH = "wc -l data/*.csv", "grep -r TODO ."


def rules(count):
    shapes = ("private{}/", "*.key{}", "/data/secret{}.csv", "data/**/{}-old.*")
    patterns = (shapes[number % 4].format(number) for number in range(count))
    return "\n".join(f"on(Touches({pattern!r})).deny()" for pattern in patterns)


def add_files(folder, count):
    folder.mkdir(parents=True)
    for number in range(count):
        (folder / f"{number}.csv").write_text("a,b\n")


def rows():
    with tempfile.TemporaryDirectory() as folder:

        def run(body, command):
            file = Path(folder, f"rules{len(body)}.py")
            file.write_text(module(body, "from hooktypes import SECRETS, Reads, Touches"))
            return runner([sys.executable, "-m", "hooktypes", "run", file], command, folder)

        add_files(Path(folder, "data"), 1000)
        time = medians({count: run(rules(count), GLOB) for count in (20, 200)}, 21)
        yield (
            "200 path rules on a glob over 1,000 files: time over 20",
            time[200] / time[20],
            "at most 3",
        )
        for number in range(400):
            add_files(Path(folder, "node_modules", f"package{number}"), 50)
        contenders = {
            "ours": run("on(Reads(SECRETS)).deny()", SEARCH),
            "grep": lambda: subprocess.run(SEARCH.split(), cwd=folder, capture_output=True),
        }
        time = medians(contenders, 11)
        yield (
            "judging `grep -r` over 21,000 files: time over grep's",
            time["ours"] / time["grep"],
            "",
        )

"""Where a shell command's stdin comes from, and where its stdout and stderr go."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from hooktypes.analysis.scripts.flow import Stream
from hooktypes.analysis.scripts.values import ANYTHING, EVENT, Value
from hooktypes.shell import nodes

# A list collects what is printed into a pipe or a substitution.
Sink = Stream | list[Value]

_DEVICES = {"/dev/stdout": "1", "/dev/fd/1": "1", "/dev/stderr": "2", "/dev/fd/2": "2"}


@dataclass(frozen=True)
class Streams:
    stdin: Value = EVENT
    stdout: Sink = "stdout"
    stderr: Sink = "stderr"

    def redirected(
        self, redirects: Sequence[nodes.Redirect], expand: Callable[[nodes.Word], Value]
    ) -> "Streams":
        stdin, sinks = self.stdin, {"1": self.stdout, "2": self.stderr}
        for redirect in redirects:
            target, operator = expand(redirect.target), redirect.operator
            is_process = redirect.target.source.startswith(("<(", ">("))
            if not operator.startswith("<"):
                sink: Sink = "unknown" if is_process else "elsewhere"
                if operator == ">&" or target.text in _DEVICES:
                    sink = sinks.get(_DEVICES.get(target.text, target.text), "unknown")
                descriptors = "12" if operator.startswith("&") else [redirect.descriptor or "1"]
                sinks.update(dict.fromkeys(descriptors, sink))
            elif redirect.descriptor in ("", "0") and target.text not in ("/dev/stdin", "0"):
                # A copy, so that reading saved text is not taken for reading the script's stdin.
                stdin = replace(target) if operator.startswith("<<") or is_process else ANYTHING
        return Streams(stdin, sinks["1"], sinks["2"])

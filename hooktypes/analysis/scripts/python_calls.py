"""Follows calls of code that a Python script does not define itself, such as `print`."""

import ast
import builtins
import sys
from dataclasses import replace

from hooktypes.analysis.scripts import python_library as library
from hooktypes.analysis.scripts.behaviour import Gap
from hooktypes.analysis.scripts.flow import Flow, Stream
from hooktypes.analysis.scripts.python_expressions import Expressions
from hooktypes.analysis.scripts.values import (
    ANYTHING,
    Argument,
    Value,
    as_json,
    constant,
    joined,
)

_LOGGING_METHODS = ("error", "warning", "critical", "exception", "info", "debug", "log")
_WRITING_TO_STDERR = ("subprocess.", "traceback.", "warnings.", "os.system")
# Methods of strings, containers, files, paths and regexes, which neither print nor exit.
_QUIET_METHODS = {
    *(name for kind in (str, bytes, list, dict, set) for name in dir(kind)),
    *("read", "readline", "write", "close", "flush", "isatty", "isoformat", "strftime"),
    *("read_text", "write_text", "exists", "is_file", "is_dir", "resolve", "mkdir", "open"),
    *("search", "match", "findall", "group", "add_argument", "parse_args"),
}


class OtherCalls:
    def __init__(self, flow: Flow, expressions: Expressions) -> None:
        self._flow, self._expressions = flow, expressions
        self._required_arguments = 0

    def follow(self, node: ast.Call) -> Value:
        flow, evaluate = self._flow, self._expressions.evaluate
        name = self._expressions.dotted_name(node.func) or ""
        if isinstance(node.func, ast.Attribute):
            holder, method = evaluate(node.func.value), node.func.attr
        else:
            holder, method = evaluate(node.func), name.rpartition(".")[2]
        given = [evaluate(argument) for argument in node.args]
        keywords = {each.arg or "": evaluate(each.value) for each in node.keywords}
        if self._writes(node, name, given):
            return ANYTHING
        if self._takes_all_stdin(name, node):
            flow.take_stdin(name, node.lineno)
        if name == "len" and list(map(self._expressions.dotted_name, node.args)) == ["sys.argv"]:
            flow.check_argument_count()
        if (result := library.call_function(flow, name, given, keywords, node.lineno)) is not None:
            return result
        self._allow_for_effects(name, method, [*given, *keywords.values()])
        if "check" in keywords or name.startswith("subprocess.check_"):
            flow.may_exit()
        if method == "add_argument" and given and keywords.keys() <= {"help", "type"}:
            self._add_argument(given[0], node.lineno)
        line = (node.args[0] if node.args else node).lineno
        result = library.call_method(flow, holder, method, [*given, *keywords.values()], line)
        match node.func:
            case ast.Attribute(value=ast.Name(id=variable), attr="append" | "extend" | "add"):
                # A list that is filled when a test holds, such as `problems`, is its outcome.
                is_judgement = result.is_judgement or flow.state.follows_judgement
                flow.state.variables[variable] = replace(result, is_judgement=is_judgement)
        return result

    def _takes_all_stdin(self, name: str, node: ast.Call) -> bool:
        if name == "json.load" and node.args:
            return self._expressions.dotted_name(node.args[0]) in library.STDIN
        holder, _, method = name.rpartition(".")
        return holder in library.STDIN and method in ("read", "readlines") and not node.args

    def _allow_for_effects(self, name: str, method: str, given: list[Value]) -> None:
        is_standard = name.partition(".")[0] in sys.stdlib_module_names or hasattr(builtins, name)
        if name in ("asyncio.run", "atexit.register", "eval"):
            self._flow.run_unseen_code()
        elif name == "exec" or name.startswith(("runpy.", "importlib.import_module", "os.exec")):
            self._flow.run_unseen_code()
            self._flow.behaviour.gap = Gap.IN_PART
        elif method in _LOGGING_METHODS or name.startswith(_WRITING_TO_STDERR):
            self._flow.state.may_have_written_stderr = True
        elif not is_standard and (name or method not in _QUIET_METHODS):
            self._flow.run_unseen_code()
            # The event goes to code that is not followed, or a library for hooks reads it.
            if any(each.path == () for each in given) or "hook" in name.partition(".")[0]:
                self._flow.behaviour.gap = Gap.IN_PART

    def _add_argument(self, name: Value, line: int) -> None:
        if name.is_known and name.text.isidentifier():
            self._required_arguments += 1
            argument = Argument(self._required_arguments)
            self._flow.read(argument, line)
            self._flow.behaviour.aliases[argument] = {name.text}

    def _writes(self, node: ast.Call, name: str, given: list[Value]) -> bool:
        """Follow a call that prints. Return False for any other."""
        files = [each.value for each in node.keywords if each.arg in ("file", "fp", None)]
        holder, _, method = name.replace(".buffer", "").rpartition(".")
        if name == "print":
            parts = [part for each in given for part in (constant(" "), library.as_printed(each))]
            stream, text = self._stream(files[0]) if files else "stdout", joined(parts[1:])
        elif name == "json.dump" and given and (files := files or node.args[1:]):
            stream, text = self._stream(files[0]), as_json(given[0])
        elif holder in library.STREAMS and method in ("write", "writelines") and given:
            stream, text = library.STREAMS[holder], given[0]
        elif name == "os.write" and len(given) == 2:
            stream, text = "unknown", given[1]
        else:
            return False
        self._flow.write(stream, text, node.lineno)
        return True

    def _stream(self, file: ast.expr) -> Stream:
        if isinstance(file, ast.Name) and self._expressions.evaluate(file) is library.OPEN_FILE:
            return "elsewhere"
        return library.STREAMS.get(self._expressions.dotted_name(file) or "", "unknown")

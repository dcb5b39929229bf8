"""What the shell's builtins and a few common programs do with their arguments and stdin."""

import posixpath
import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from hooktypes.analysis.scripts.flow import Flow
from hooktypes.analysis.scripts.values import Value, Variable, constant, derived, with_text
from hooktypes.shell import printing
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNKNOWN

_SEARCH_PROGRAMS = ("grep", "egrep", "fgrep", "rg")
# Programs that read stdin unless they are given more operands than this.
_FILTERS = {
    **dict.fromkeys((*_SEARCH_PROGRAMS, "sed", "awk", "head", "tail", "cut"), 1),
    **dict.fromkeys(("cat", "wc", "sort", "base64"), 0),
    **dict.fromkeys(("tee", "tr", "dd", "xargs", "node", "perl", "ruby", "bun", "yq"), 99),
}
_COMPARISONS = ("=", "==", "!=", "=~", "-eq", "-ne", "-gt", "-ge", "-lt", "-le")


def test_outcome(flow: Flow, arguments: Sequence[Value]) -> bool | None:
    """Follow `[ … ]`, without its brackets. Return its outcome if that is fixed."""
    texts = [argument.text for argument in arguments]
    for at, text in enumerate(texts):
        if text in ("-z", "-n") or len(texts) == 1:
            flow.test(arguments[min(at + 1, len(texts) - 1)])
        elif text in _COMPARISONS and 0 < at < len(texts) - 1:
            flow.compare(arguments[at - 1], [arguments[at + 1]])
    if not all(argument.is_known for argument in arguments):
        return None
    match texts:
        case ["-z" | "-n" as operator, text]:
            return bool(text) == (operator == "-n")
        case [left, "=" | "==" | "!=" as operator, right] if not re.search(r"[*?\[(]", right):
            return (left == right) == (operator != "!=")
    return None


def case_fits(subject: Value, patterns: Sequence[Value]) -> bool | None:
    """Whether an arm of `case` is taken, if that is fixed."""
    if any(pattern.text == "*" for pattern in patterns):
        return True
    if subject.is_known and all(each.is_known and "(" not in each.text for each in patterns):
        return any(fnmatchcase(subject.text, pattern.text) for pattern in patterns)
    return None


def echoed(builtin: str, arguments: Sequence[Value]) -> Value:
    """What `echo` or `printf` prints. A value that is printed alone stays that value."""
    texts = [argument.text for argument in arguments]
    text = printing.echoed(texts) if builtin == "echo" else printing.formatted(texts, Budget())
    text = text.rstrip("\n")
    if arguments and text == texts[-1]:
        return arguments[-1]
    return with_text(derived(arguments), text)


def takes_all_stdin(program: str, texts: Sequence[str]) -> bool:
    """Whether this call surely reads stdin to its end. `jq` has a reader of its own."""
    options = "".join(text for text in texts if text.startswith("-") and text != "-")
    operands = [text for text in texts if not text.startswith("-") and text != "/dev/stdin"]
    if program in ("grep", "egrep", "sed"):
        return len(operands) == 1 and not re.search(r"[rRef]|--", options)
    return program == "tee" or (program in ("cat", "wc", "base64") and not operands)


def parsed_variable(program: str, arguments: Sequence[Value], stdin: Value) -> Variable | None:
    """The environment variable that this call reads as JSON."""
    texts = [argument.text for argument in arguments]
    if program == "jq" and "--argjson" in texts[:-2]:
        return stdin.variable or arguments[texts.index("--argjson") + 2].variable
    seeks_key = program in (*_SEARCH_PROGRAMS, "sed") and re.search(r'"\w+".*:', " ".join(texts))
    return stdin.variable if seeks_key or re.match("jq|python|node", program) else None


def printed_by(
    flow: Flow, program: str, arguments: Sequence[Value], read_stdin: Callable[[], Value]
) -> Value:
    """What an ordinary program prints, as far as that can be told."""
    operands = [each for each in arguments if not each.text.startswith("-")]
    operands = [each for each in operands if each.text != "/dev/stdin"]
    if program == "dirname" and len(operands) == 1 and UNKNOWN not in operands[0].text:
        return constant(posixpath.dirname(operands[0].text))
    if program in ("realpath", "readlink") and len(operands) == 1 and operands[0].is_known:
        return operands[0]
    is_filter = len(operands) <= _FILTERS.get(program, -1) or program.startswith("python")
    given = [read_stdin()] if is_filter else []
    if given and program in ("cat", "tee"):
        return given[0]
    # With -o, grep extracts a value, as people do who have no jq.
    extracts = any(re.fullmatch(r"-\w*o\w*", each.text) for each in arguments)
    if given and program in _SEARCH_PROGRAMS and not extracts:
        given.append(flow.compare(given[0]))
    return derived([*given, *arguments])

"""Forms that can assign a variable or run a command without looking as if they do."""

from collections.abc import Sequence

from hooktypes.shell.nodes import Arithmetic, Parameter, Word, parts_within

# These builtins read an argument such as `a[$(command)]` as arithmetic, and so run the command.
_EVALUATE_SUBSCRIPTS = (
    *("let", "((", "[[", "[", "test", "declare", "typeset", "local", "unset", "read", "printf"),
)


def indirection_in(word: Word) -> str | None:
    """Why an allow-list cannot vouch for `word`, if it cannot."""
    for part in parts_within(word):
        if isinstance(part, Arithmetic):
            if not _is_constant(part.expression):
                return "its arithmetic uses a variable, which can assign or run anything"
        elif isinstance(part, Parameter):
            if part.operator.endswith("="):
                return f"it assigns {part.name}"
            offset = part.operand if part.operator == ":" else None
            plain = _is_constant(part.subscript) and _is_constant(offset)
            if not plain or part.prefix == "!" or part.operator == "@":
                return f"its expansion of {part.name} evaluates text, which can run anything"
    return None


def arithmetic_subscripts(program: str, words: Sequence[str]) -> list[str]:
    if program not in _EVALUATE_SUBSCRIPTS or (program == "printf" and "-v" not in words[:1]):
        return []
    return [word for word in words[: 2 if program == "printf" else None] if _has_command(word)]


def _has_command(word: str) -> bool:
    name, _, subscript = word.partition("[")
    return (name[-1:].isalnum() or name.endswith("_")) and ("$(" in subscript or "`" in subscript)


def _is_constant(expression: Word | None) -> bool:
    text = expression.literal if expression else ""
    return text is not None and not any(each.isalpha() or each in "_$`" for each in text)

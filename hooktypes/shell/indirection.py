"""Forms that can assign a variable or run a command without looking as if they do."""

from hooktypes.shell.nodes import Arithmetic, Array, Parameter, Text, Word, parts_within


def indirection_in(word: Word) -> str | None:
    """Why an allow-list cannot vouch for `word`, if it cannot."""
    for part in parts_within(word):
        if isinstance(part, Array) or (
            isinstance(part, Text) and not part.quoted and "(" in part.text
        ):
            return "it has parentheses in a word, whose contents zsh may run"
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


def _is_constant(expression: Word | None) -> bool:
    text = expression.literal if expression else ""
    return text is not None and not any(each.isalpha() or each in "_$`" for each in text)

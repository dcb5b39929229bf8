"""The simple commands inside a shell command, with quotes removed and variables filled in."""

import re
import shlex
from typing import NamedTuple

from tree_sitter import Node

from hooktypes.settings.bash_rules.syntax import Opaque, text_of

# Stands for text known only at run time. No command that parses can contain it.
RUNTIME = "\0"

_SET_BY_THE_SHELL = (
    *("PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "PATH", "HOSTNAME", "UID", "EUID", "PPID"),
    *("RANDOM", "SECONDS", "LINENO", "TMPDIR", "BASH_VERSION", "BASHPID", "SHLVL"),
    *"?$!#0-",
)
_SEQUENCES = ("program", "list", "negated_command")
_BRANCHES = ("if_statement", "elif_clause", "else_clause", "while_statement", "do_group")
_TEST_EXPRESSIONS = ("unary_expression", "binary_expression", "parenthesized_expression")
_BRACE_EXPANSION = re.compile(r"\{[^{}\s]*(,|\.\.)[^{}\s]*\}")


class Subcommand(NamedTuple):
    argv: list[str]
    text: str  # as written: with its assignments and quotes, without its redirections


def subcommands(root: Node, home: str) -> list[Subcommand]:
    """Raises Opaque on any construct that the engine does not follow."""
    reader = _Reader(home)
    try:
        reader.statement(root)
    except RecursionError:
        raise Opaque from None
    return reader.found


class _Reader:
    def __init__(self, home: str) -> None:
        self.found: list[Subcommand] = []
        self.variables = dict.fromkeys(_SET_BY_THE_SHELL, RUNTIME) | {"HOME": home}

    def statement(self, node: Node) -> None:
        match node.type:
            case kind if kind in _SEQUENCES:
                self._sequence(node.children)
            case kind if kind in _BRANCHES or kind == "pipeline":
                self._enclosed(node.children)
            case "subshell":
                self._subshell(node)
            case "for_statement":
                self._for_loop(node)
            case "redirected_statement":
                self._redirected(node)
            case "command" | "declaration_command" | "unset_command":
                self._command(node)
            case "test_command":
                self.found.append(Subcommand(["[[", *self._test_words(node)], text_of(node)))
            case "variable_assignment":
                name, value = self._assignment(node)
                self.variables[name] = value
            case "variable_assignments":
                self._sequence(node.children)
            case "comment":
                pass
            case _:
                raise Opaque

    def _sequence(self, nodes: list[Node]) -> None:
        before = dict(self.variables)
        for node in nodes:
            if node.is_named:
                self.statement(node)
            elif node.type in ("||", "|", "|&", "&"):
                self._forget_changes_since(before)

    def _enclosed(self, nodes: list[Node]) -> None:
        """Statements whose assignments may not reach the code after them."""
        before = dict(self.variables)
        self._sequence(nodes)
        self._forget_changes_since(before)

    def _forget_changes_since(self, before: dict[str, str]) -> None:
        self.variables = {k: v for k, v in self.variables.items() if before.get(k) == v}

    def _subshell(self, node: Node) -> None:
        if not node.named_children or any(child.type == ";" for child in node.children):
            raise Opaque
        self._enclosed(node.children)

    def _for_loop(self, node: Node) -> None:
        variable, *values, body = node.named_children
        for value in values:
            self._value(value)
        self.variables.pop(text_of(variable), None)
        self.statement(body)

    def _redirected(self, node: Node) -> None:
        for child in node.named_children:
            if child.type.endswith("_redirect"):
                self._redirect(child)
            elif child.type == "subshell" or child.type.endswith("_statement"):
                raise Opaque
            else:
                self.statement(child)

    def _redirect(self, node: Node) -> None:
        parts = [child for child in node.named_children if child.type != "file_descriptor"]
        if node.type == "heredoc_redirect":
            # Only a quoted delimiter keeps the body from being expanded.
            plain = all(part.type.startswith("heredoc_") for part in parts)
            if not plain or text_of(parts[0])[0] not in "'\"\\":
                raise Opaque
        elif len(parts) == 1:
            self._word(parts[0])
        else:
            raise Opaque

    def _command(self, node: Node) -> None:
        argv = []
        for child in node.children:
            if child.type.endswith("_redirect"):
                self._redirect(child)
            elif child.type == "variable_assignment":
                name, value = self._assignment(child)
                if node.type == "declaration_command":
                    self.variables[name] = value
                    argv.append(f"{name}={value}")
            elif child.type == "command_name":
                argv.append(self._word(child.children[0]))
            elif child == node.children[0] or child.type == "variable_name":
                argv.append(text_of(child))
            else:
                argv.append(self._word(child))
        while argv[:1] == ["!"]:
            del argv[0]
        if argv[:1] == ["read"]:
            self.variables |= dict.fromkeys(filter(str.isidentifier, argv[1:]), RUNTIME)
        text = text_of(node)
        if re.search(r"\$[A-Za-z_]|\n", text):
            text = shlex.join(argv)
        self.found.append(Subcommand(argv, text))

    def _test_words(self, node: Node) -> list[str]:
        words = []
        for child in node.children:
            if child.type in _TEST_EXPRESSIONS:
                words += self._test_words(child)
            elif child.type in ("test_operator", "regex", "extglob_pattern"):
                words.append(text_of(child))
            elif child.is_named:
                words.append(self._word(child))
            elif child.type not in ("[", "]", "[[", "]]"):
                words.append(child.type)
        return words

    def _assignment(self, node: Node) -> tuple[str, str]:
        name, *value = node.named_children
        if name.type != "variable_name" or text_of(name) in ("IFS", "PS4"):
            raise Opaque
        return text_of(name), "".join(map(self._value, value))

    def _value(self, node: Node) -> str:
        """A word in a place where the shell does not turn its expansion into arguments."""
        if node.type == "command_substitution":
            return self._substitution(node)
        if node.type == "simple_expansion":
            return self._variable(node)
        return self._word(node)

    def _word(self, node: Node) -> str:
        text = text_of(node)
        match node.type:
            case "word" | "number" if not node.children:
                return re.sub(r"\\(.)", r"\1", text)
            case "raw_string":
                return text[1:-1]
            case "string":
                return self._string(node)
            case "concatenation" if not _BRACE_EXPANSION.search(text):
                word = "".join(map(self._word, node.children))
                if word.startswith("-") and RUNTIME in word:
                    raise Opaque
                return word
            case "arithmetic_expansion" if not re.search(r"[A-Za-z_$`]", text[1:]):
                return text
            case "simple_expansion":
                value = self._variable(node)
                if value and not re.search(rf"[\s*?[{RUNTIME}]", value):
                    return value
        raise Opaque

    def _string(self, node: Node) -> str:
        source, start = node.text or b"", node.start_byte
        value, position = "", 1
        for child in node.named_children:
            if child.type == "string_content":
                continue
            # The parser counts blanks before an expansion as part of it.
            begin = child.end_byte - start - len((child.text or b"").lstrip())
            value += _unescape(source[position:begin]) + self._quoted_expansion(child)
            position = child.end_byte - start
        value += _unescape(source[position:-1])
        # With so little fixed text, the result could turn out to be any option or path.
        if RUNTIME in value and (value[0] == "-" or len(value.replace(RUNTIME, "")) < 2):
            raise Opaque
        return value

    def _quoted_expansion(self, node: Node) -> str:
        body = _QUOTED_HEREDOC.fullmatch(text_of(node).lstrip())
        return body["body"] if body else self._value(node)

    def _substitution(self, node: Node) -> str:
        self._subshell(node)
        return RUNTIME

    def _variable(self, node: Node) -> str:
        value = self.variables.get(text_of(node.children[-1]))
        if value is None:
            raise Opaque
        return value


# `$(cat <<'END' ... END)` is how a multi-line literal is passed, and counts as one.
_QUOTED_HEREDOC = re.compile(r"\$\(cat <<-?\s*(['\"])(\w+)\1\n(?P<body>.*)\n\s*\2\s*\)", re.DOTALL)


def _unescape(quoted: bytes) -> str:
    return re.sub(r'\\([$`"\\])', r"\1", quoted.decode())

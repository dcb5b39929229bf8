"""Assignments, and the builtins that change variables or the working folder."""

import os
from collections.abc import Sequence

from hooktypes.shell.expansion import Expander, split_at
from hooktypes.shell.limits import Budget
from hooktypes.shell.nodes import UNFOLLOWED, UNKNOWN, Array, Assignment, Word
from hooktypes.shell.options import split_arguments
from hooktypes.shell.parameters import integer
from hooktypes.shell.printing import formatted
from hooktypes.shell.variables import (
    ARGUMENTS,
    ENTERED,
    FOLDER,
    MADE,
    STDIN,
    UNKNOWN_VALUE,
    UNSET,
    Value,
    Variables,
)
from hooktypes.shell.windows import native_path
from hooktypes.shell.words import split_word

DECLARATIONS = ("declare", "typeset", "local", "export", "readonly")
_EVALUATE_SUBSCRIPTS = ("let", "[[", "[", "test", "declare", "typeset", "local", "unset", "read")
_PUSHED = "<pushed folders>"


class Builtins:
    def __init__(self, variables: Variables, expander: Expander, budget: Budget) -> None:
        self._variables = variables
        self._expander = expander
        self._budget = budget
        self.exported = {"HOME", "CLAUDE_PROJECT_DIR"}
        self.aliases: dict[str, str] = {}
        # For each function that is running, the names that it made local.
        self.locals: list[set[str]] = [set()]

    def assign(self, assignment: Assignment) -> str:
        """Carries out `name=value`, and returns it as text."""
        is_zsh = self._expander.is_zsh
        name = ARGUMENTS if is_zsh and assignment.name == "argv" else assignment.name
        old = self._variables.value(name)
        self._budget.spend(len(old) // 50, len("".join(old[:1])))
        if assignment.value.parts and isinstance(array := assignment.value.parts[0], Array):
            self._assign_elements(name, old if assignment.appends else UNSET, array.elements)
            return f"{name}=({' '.join(self._variables.value(name))})"
        text = self._expander.text(assignment.value)
        if assignment.subscript:
            self._set_element(name, self._expander.text(assignment.subscript), text)
        elif assignment.appends and name in self._variables.arrays and is_zsh:
            self._variables.set(name, (*old, text))
        else:
            self._expander.zsh_differs |= assignment.appends and name in self._variables.arrays
            before = "".join(old[:1]) if assignment.appends else ""
            self._variables.set(name, (before + text, *old[1:]))
        return f"{name}={text}"

    def _assign_elements(self, name: str, kept: Value, elements: Sequence[Word]) -> None:
        """The elements are expanded first, since they may use the old value."""
        plain, keyed = [], []
        for element in elements:
            if element.source.startswith("[") and (halves := split_word(element, "=")):
                keyed.append(list(map(self._expander.text, halves)))
            else:
                plain.append(element)
        added = self._expander.arguments(plain)
        self._variables.arrays.add(name)
        self._variables.set(name, kept)
        for subscript, text in keyed:
            self._set_element(name, subscript, text)
        self._variables.set(name, (*self._variables.value(name), *added))

    def _set_element(self, name: str, subscript: str, text: str) -> None:
        """Sets `name[key]`. A key that is not a place in the array adds an element at its end."""
        key = subscript.removesuffix("+")[1:-1]
        old = self._variables.value(name)
        elements = [] if old == UNKNOWN_VALUE else list(old)
        self._budget.spend(len(elements) // 50)
        index = integer(key)
        if index is not None and -len(elements) <= index < len(elements):
            elements[index] = text
        else:
            elements.append(text)
            self._variables.set(f"{name}[{key}]", (text,))
        self._variables.set(name, tuple(elements))

    def run(self, name: str, words: Sequence[str]) -> bool:
        """Carries out a builtin. Returns whether it is one that sets variables of the user's."""
        if name in _EVALUATE_SUBSCRIPTS or (name == "printf" and "-v" in words[:1]):
            for word in words[: 2 if name == "printf" else None]:
                self._expander.run_subscripts(word)
        if name == "let":
            self._expander.arithmetic(" ".join(word for word in words if "[" not in word))
        match name, words:
            case "printf", ["-v", variable, *rest]:
                self._variables.set(variable, (formatted(rest, self._budget),))
            case "printf", [option, *rest] if option.startswith("-v"):
                self._variables.set(option[2:], (formatted(rest, self._budget),))
            case "read", _:
                self._read(words)
            case "mapfile" | "readarray", _:
                names = split_arguments(words, "-d -n -O -s -u -C -c").operands or ["MAPFILE"]
                self._variables.set(names[0], tuple(self._variables.text(STDIN).splitlines()))
            case "set", ["-A", variable, *values]:
                self._variables.arrays.add(variable)
                self._variables.set(variable, tuple(values))
            case "unset", _:
                given = split_arguments(words, "")
                for variable in () if given.has("-f") else given.operands:
                    self._variables.set(variable, UNSET)
            case "alias", _:
                self.aliases.update(word.partition("=")[::2] for word in words if "=" in word)
            case _ if name in DECLARATIONS:
                self._declare(name, words)
            case _:
                self._change_shell(name, words)
                return False
        return True

    def _declare(self, builtin: str, words: Sequence[str]) -> None:
        given = split_arguments(words, "")
        lowers, refers, exports, is_global = map(given.has, ("-l", "-n", "-x", "-g"))
        for word in given.operands:
            name, equals, text = word.partition("=")
            if equals and not name.endswith("+") and not text.startswith("("):
                self._variables.set(name, (text.lower() if lowers else text,))
                if refers:
                    self._variables.references[name] = text
            if builtin == "export" or exports:
                self.exported.add(name)
            elif builtin != "readonly" and not is_global:
                self.locals[-1].add(name)

    def _read(self, words: Sequence[str]) -> None:
        """Each variable may get its field of any line, since `read` is often in a loop."""
        given = split_arguments(words, "-a -d -i -n -N -p -t -u")
        source = f"/dev/fd/{given.values('-u')[-1]}" if given.values("-u") else STDIN
        text = self._variables.text(source)
        separators = self._expander.separators()
        # A zero between items is kept as a newline, so `-d ''` may take a line or the whole text.
        lines = text.splitlines() or [UNKNOWN]
        if given.has("-d"):
            lines = text.split(ends[-1][0]) if (ends := given.values("-d")) else [*lines, text]
        lines = [line.strip(separators) for line in lines]
        names = given.operands or ["REPLY"]
        self._budget.spend(len(lines) * len(names) // 4, len(text))
        for array in [*given.values("-a"), *(names[:1] if given.has("-A") else ())]:
            self._variables.arrays.add(array)
            self._variables.set(array, *(tuple(split_at(separators, line)) for line in lines))
        if given.has("-A"):
            return
        rows = [split_at(separators, n, len(names) - 1) if names[1:] else [n] for n in lines]
        for index, name in enumerate(names):
            missing = next((mark for mark in (UNFOLLOWED, UNKNOWN) if mark in text), "")
            fields = (row[index] if index < len(row) else missing for row in rows)
            self._variables.set(name, *dict.fromkeys((field,) for field in fields))

    def _change_shell(self, name: str, words: Sequence[str]) -> None:
        match name:
            case "set":
                dashed = [word.replace("+", "-") for word in words]
                given = len(split_arguments(dashed, "-o", until_operand=1).operands)
                if given or "--" in words:
                    self._variables.set(ARGUMENTS, tuple(words[len(words) - given :]))
            case "shift":
                # zsh also shifts an array by its name.
                names = [word for word in words if word in self._variables.arrays]
                count = integer(words[0]) if len(words) > len(names) else 1
                self._expander.zsh_differs |= bool(names)
                array = names[0] if names and self._expander.is_zsh else ARGUMENTS
                values = self._variables.possible(array)
                shifted = (each for value in values for each in self._shifted(value, count))
                self._variables.set(array, *dict.fromkeys(shifted))
            case "shopt" if "-s" in words:
                self._expander.glob_options |= {"dotglob", "globstar", "nocaseglob"} & set(words)
            case "setopt" if {"globdots", "dotglob"} & {w.lower().replace("_", "") for w in words}:
                self._expander.glob_options |= {"dotglob"}
            case "cd" | "chdir" | "pushd" | "popd" if self._expander.on_disk:
                self._change_folder(
                    name.replace("chdir", "cd"), split_arguments(words, "").operands
                )
            case "mkdir" if self._expander.on_disk:
                for path in split_arguments(words, "-m|--mode").operands:
                    self._variables.set(MADE + self._folder_at(path), UNSET)

    def _shifted(self, arguments: Value, count: int | None) -> list[Value]:
        """An unknown count may be any, and a last argument that is unknown may be many."""
        if len(arguments) == 1 and not arguments[0].strip(UNKNOWN) and arguments[0]:
            return [arguments]
        counts = range(len(arguments) + 1) if count is None else [count]
        self._budget.spend(len(counts) * len(arguments) // 50)
        return [arguments[each:] for each in counts]

    def _change_folder(self, builtin: str, operands: Sequence[str]) -> None:
        current, pushed = self._variables.text(FOLDER), self._variables.value(_PUSHED)
        if builtin == "popd" or (builtin == "pushd" and not operands):
            target, pushed = "".join(pushed[-1:]), pushed[:-1]
        elif not operands or operands[0] == "-":
            target = self._variables.text("OLDPWD" if operands else "HOME")
        else:
            target = operands[0]
        if builtin != "cd":
            self._variables.set(_PUSHED, (*pushed, current) if builtin == "pushd" else pushed)
        self._variables.set("OLDPWD", (current,))
        self.enter_folder(target)

    def enter_folder(self, target: str, may_fail: bool = True) -> None:
        """A folder that is not there yet may be made in time, or the move to it may fail."""
        current, folders = self._variables.text(FOLDER), [self._folder_at(target)]
        if ".." in target and os.path.isdir(unresolved := os.path.join(current, target)):
            folders.append(os.path.realpath(unresolved))
        self._variables.set(ENTERED, *dict.fromkeys((folder,) for folder in folders))
        if may_fail and not any(map(self._is_there, folders)) and self._is_there(current):
            folders.append(current)
        self._variables.set(FOLDER, *dict.fromkeys((folder,) for folder in folders))

    def _is_there(self, folder: str) -> bool:
        return os.path.isdir(folder) or self._variables.possible(MADE + folder) == (UNSET,)

    def _folder_at(self, path: str) -> str:
        path = native_path(path)
        full = (
            path if path.startswith(UNKNOWN) else os.path.join(self._variables.text(FOLDER), path)
        )
        self._budget.spend(0, len(full))
        folder = os.path.normpath(full)
        if full.startswith(UNKNOWN) and not folder.startswith(UNKNOWN):
            # The parent of an unknown folder is unknown too.
            return UNFOLLOWED if UNFOLLOWED in full else UNKNOWN
        return folder

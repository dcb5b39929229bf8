"""Describes the public surface of whichever hooktypes is imported, as JSON."""

import argparse
import importlib
import inspect
import pkgutil
import re

import hooktypes.events
from hooktypes.cli.commands import COMMANDS

MODULES = ("hooktypes", "hooktypes.hosts", "hooktypes.settings", "hooktypes.testing")
# A program is handed these and never makes one, so their constructors are not public.
HANDED_OUT = {
    "Api", "Catalog", "Caught", "Derived", "HookStream", "Next", "On", "Outcome",
    "PluginOptions", "Registration", "StreamCaught", "StreamNext",
}  # fmt: skip


def parameters_of(function):
    """`[name, kind, default]` for each parameter, or None if there is no signature."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[each.name, each.kind.name, _default(each)] for each in parameters]


def _default(parameter):
    if parameter.default is parameter.empty:
        return "required"
    is_plain = isinstance(parameter.default, str | int | float | None)
    return repr(parameter.default) if is_plain else "optional"


def callables():
    """The parameters of each public function, class and method, by its dotted name."""
    found = {}
    for module in map(importlib.import_module, MODULES):
        for name in module.__all__:
            value, dotted = getattr(module, name), f"{module.__name__}:{name}"
            found[dotted] = None if name in HANDED_OUT else parameters_of(value)
            for member in _own_members(value) if inspect.isclass(value) else ():
                found[f"{dotted}.{member}"] = parameters_of(getattr(value, member))
    return found


def _own_members(cls):
    own = [base for base in cls.__mro__ if base.__module__.startswith("hooktypes")]
    return sorted({name for base in own for name in vars(base) if not name.startswith("_")})


def event_classes():
    """The `__all__` of `hooktypes.events` and of its modules of classes."""
    inner = pkgutil.iter_modules(hooktypes.events.__path__, "hooktypes.events.")
    modules = [hooktypes.events, *(importlib.import_module(each.name) for each in inner)]
    return {each.__name__: " ".join(each.__all__) for each in modules if hasattr(each, "__all__")}


def commands():
    """What each flag and positional argument of each command takes."""
    found = {}
    for name in COMMANDS:
        parser = argparse.ArgumentParser()
        importlib.import_module(f"hooktypes.cli.{name}").arguments(parser)
        found |= _arguments(name, parser)
    return found


def _arguments(command, parser):
    found, position = {}, 0
    for action in parser._actions:
        if isinstance(action.choices, dict):
            for name, inner in action.choices.items():
                found |= _arguments(f"{command} {name}", inner)
            continue
        position += not action.option_strings
        for flag in action.option_strings or [f"#{position}"]:
            found[f"{command} {flag}"] = {
                "nargs": action.nargs,
                "choices": action.choices and sorted(action.choices),
                # Some versions of argparse call a positional required that may be left out.
                "required": action.required and action.nargs not in ("?", "*"),
            }
    return found


def finding_codes():
    """The name of each code's rule, spelt as `NOT_LOADED`."""
    rules = importlib.import_module("hooktypes.checking.rules.registry").all_rules()
    return {
        code: re.sub(r"\B(?=[A-Z])", "_", each.__name__).upper() for code, each in rules.items()
    }


def surface():
    return {
        "callables": callables(),
        "events": event_classes(),
        "commands": commands(),
        "codes": finding_codes(),
    }


def shown_in_manual(whole, release):
    """The part of a surface that the release's manual names, which is what is promised."""
    pages = [release / "README.md", *release.glob("docs/**/*.md"), *release.glob("docs/**/*.py")]
    text = "\n".join(page.read_text("utf-8") for page in pages if page.name != "architecture.md")
    words, flags = set(re.findall(r"\w+", text)), set(re.findall(r"--[\w-]+", text))
    return {
        "callables": {
            name: parameters
            for name, parameters in whole["callables"].items()
            if words.issuperset(name.partition(":")[2].split("."))
        },
        "events": {
            module: " ".join(name for name in names.split() if name in words)
            for module, names in whole["events"].items()
        },
        "commands": {
            name: takes
            for name, takes in whole["commands"].items()
            if " --" not in name or name.split()[-1] in flags
        },
        "codes": whole["codes"],
    }

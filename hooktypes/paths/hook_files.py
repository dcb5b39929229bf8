"""What `HOOKS` covers: the files that could switch a guard off.

This runs on every call, so it reads settings and imports in the cheapest way that finds them all.
"""

import json
import os
import re
import sys
from collections.abc import Iterator

from hooktypes.checkouts import checkout_around, folders_from, main_checkout
from hooktypes.engine_folders import MANAGED_FOLDER, config_folder
from hooktypes.paths import Folders

_SETTINGS = ("settings.json", "settings.local.json")
# Beside the settings lie the launchers with their environments, and the scripts of other hooks.
_IN_SETTINGS_FOLDER = (*_SETTINGS, "hooktypes/", "hooktypes.local/", "hooks/")
_IN_PLUGINS_FOLDER = ("installed_plugins.json", "**/hooks/")
_IN_MOD = ("hooks/", ".claude-plugin/plugin.json")
_IN_ENVIRONMENT = (
    "bin/hooktypes",
    "Scripts/hooktypes.exe",
    "hooktypes-cache/",
    "[lL]ib/**/site-packages/*hooktypes*",
)
_IMPORT = r"(?m)(?:^|[;:])[ \t]*(?:from +([.\w]+) +)?import +(\([^)]*|[^\n#;]*)"
_ESCAPES = {ord(mark): f"\\{mark}" for mark in "*?[\\"}
_MOST_IMPORTS = 500


def hook_patterns(folders: Folders, rule_file: str | None) -> list[str]:
    user, projects = os.path.abspath(config_folder()), list(folders_from(folders.project))
    if (checkout := checkout_around(folders.project)) and main_checkout(checkout) != checkout:
        projects.append(main_checkout(checkout))
    places = {os.path.join(project, ".claude"): project for project in projects}
    places |= {user: folders.project}
    files = {os.path.join(place, name): places[place] for place in places for name in _SETTINGS}
    files[os.path.join(MANAGED_FOLDER, "managed-settings.json")] = folders.project
    modules = [module for file in files for module in _modules_in(file, files[file], folders.home)]
    code = _with_imports(modules + ([os.path.abspath(rule_file)] if rule_file else []))
    package = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    lines = [f"/**/.claude/{name}" for name in _IN_SETTINGS_FOLDER]
    lines += _lines([*filter(os.path.isdir, places), user], _IN_SETTINGS_FOLDER)
    lines += _lines([os.path.join(user, "plugins")], _IN_PLUGINS_FOLDER)
    lines += _lines([sys.prefix, os.path.join(folders.project, ".venv")], _IN_ENVIRONMENT)
    lines += _lines([MANAGED_FOLDER, package, *code], ("",))
    if os.path.basename(library := os.path.dirname(package)) == "hooktypes_lib":
        # This copy runs in a built mod, whose bridge and manifest could switch it off too.
        lines += _lines([os.path.dirname(os.path.dirname(library))], _IN_MOD)
    return [*lines, "/hooktypes.catalog.json", "!//**/__pycache__/", "!//**/node_modules/"]


def _lines(paths: list[str], endings: tuple[str, ...]) -> list[str]:
    """Patterns for what lies at these endings of each path, also where its links lead."""
    lines = []
    for path in dict.fromkeys([*paths, *map(os.path.realpath, paths)]):
        plain = path.replace(os.sep, "/").translate(_ESCAPES)
        lines += [f"//{plain.lstrip('/')}" + (f"/{end}" if end else "") for end in endings]
    return lines


def _text_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return file.read().decode(errors="replace").removeprefix("\ufeff")
    except OSError:
        return ""


def _modules_in(settings: str, project: str, home: str) -> Iterator[str]:
    """The modules that `install` noted on entries, and those that `hooktypes run` is given."""
    text, named = _text_of(settings), list[object]()

    def note(fields: dict[str, object]) -> dict[str, object]:
        named.append(fields.get("module"))
        command, arguments = fields.get("command"), fields.get("args")
        if isinstance(command, str) and "hooktypes" in f"{command} {arguments}":
            named.extend(command.replace('"', "").replace("'", "").split())
            named.extend(arguments if isinstance(arguments, list) else ())
        return fields

    try:
        json.loads(text if "hooktypes" in text else "{}", object_hook=note)
    except (ValueError, RecursionError):
        return  # The engine runs no hook of a file that it cannot parse.
    for path in {each for each in named if isinstance(each, str) and each.endswith(".py")}:
        for name, value in (("CLAUDE_PROJECT_DIR", project), ("HOME", home)):
            path = path.replace(f"${{{name}}}", value).replace(f"${name}", value)
        yield os.path.normpath(os.path.join(project, os.path.expanduser(path.replace("\0", ""))))


def _with_imports(modules: list[str]) -> list[str]:
    """The modules, the user's files that importing them runs, and the packages that they use."""
    found = [(module, os.path.dirname(module)) for module in dict.fromkeys(modules)]
    for file, home in found:
        for names, roots in _imports_of(file, home) if len(found) < _MOST_IMPORTS else ():
            paths = next(filter(None, (_files_run(root, names) for root in roots)), [])
            found += [(path, home) for path in paths if (path, home) not in found]
    return [path for path, _ in found]


def _imports_of(file: str, home: str) -> Iterator[tuple[list[str], list[str]]]:
    """The dotted names that a file imports, each with the folders in which Python looks for it."""
    text = "" if "-packages" in file else _text_of(file)
    # Most modules import nothing of the user's, and are spared compiling the regex.
    if all(_imports_no_file(line) for line in text.splitlines() if "import" in line):
        return
    for source, items in re.findall(_IMPORT, text):
        level = len(source) - len(source.lstrip("."))
        nearby = os.path.normpath(os.path.join(file, *[os.pardir] * level))
        for item in re.sub("#.*", "", items).split(",") if "#" in items else items.split(","):
            name = "".join(item.strip("(\\ \t\r\n").split()[:1])
            names = [each for each in f"{source}.{name}".split(".") if each.isidentifier()]
            if names and (level or not _is_ours_or_pythons(names[0])):
                yield names, [nearby] if level else [home, *filter(None, sys.path)]


def _imports_no_file(line: str) -> bool:
    match line.split():
        case ["import", name] | ["from", name, "import", *_] if line.count("import") == 1:
            return "," not in name and _is_ours_or_pythons(name.partition(".")[0])
    return False


def _is_ours_or_pythons(name: str) -> bool:
    return name == "hooktypes" or name in sys.stdlib_module_names


def _files_run(root: str, names: list[str]) -> list[str]:
    """What `import a.b.c` runs from this root. An installed package counts whole."""
    files, path = list[str](), root
    for name in names:
        path = os.path.join(path, name)
        if "-packages" in root and os.path.isdir(path):
            return [path]
        files += filter(os.path.isfile, (f"{path}.py", os.path.join(path, "__init__.py")))
    return files

"""Keeps the options that a manifest marks `sensitive` out of the settings.

An entry's command is committed, and the engine shows it to the model when it fails.
"""

import json
from dataclasses import replace

from hooktypes.hosts.classic.entry_flags import PRIVATE_OPTIONS
from hooktypes.installing.choices import Choices
from hooktypes.installing.target import Target
from hooktypes.loading import manifest_above


def split_private(target: Target, choices: Choices) -> tuple[Choices, dict[str, object]]:
    """The choices with a file's path in place of the sensitive options, and those options."""
    declared = manifest_above(target.file)[1].get("userConfig", {})
    options = choices.options
    private = {key: v for key, v in options.items() if declared.get(key, {}).get("sensitive")}
    if not private:
        return choices, {}
    flags = {flag: value for flag, value in choices.flags.items() if flag != "--options"}
    if shared := {key: value for key, value in options.items() if key not in private}:
        flags["--options"] = json.dumps(shared)
    flags[PRIVATE_OPTIONS] = target.spelt(target.own_file("options"))
    return replace(choices, flags=flags), private

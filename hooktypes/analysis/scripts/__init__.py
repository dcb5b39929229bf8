"""Works out what the code of a command handler does, without running it.

The shell, Python and jq readers step through the code with `Value`s in place of real data, and
record what they see in a `Behaviour`. That record does not depend on the event, so a script is
read once however many handlers name it. `checking/rules/scripts/` then judges it.
"""

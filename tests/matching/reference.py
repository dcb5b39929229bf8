"""The matching rule, written as plainly as it can be. It shares no code with the package."""

import json
import re


def matches(wanted, value):
    if isinstance(value, list):
        return any(matches(wanted, element) for element in value)
    if isinstance(wanted, list):
        return any(matches(option, value) for option in wanted)
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(
            key in value and matches(wanted[key], value[key]) for key in wanted
        )
    if isinstance(wanted, re.Pattern):
        return wanted.search(as_text(value)) is not None
    if is_number(wanted):
        return is_number(value) and float(wanted) == float(value)
    return type(wanted) is type(value) and wanted == value


def is_number(value):
    return type(value) in (int, float)


def as_text(value):
    """JavaScript's `String()`, for numbers that it writes without an exponent."""
    if isinstance(value, dict):
        return "[object Object]"
    if is_number(value) and value == int(value):
        return str(int(float(value)))
    return value if isinstance(value, str) else json.dumps(value)

"""The text that JavaScript's `String()` makes of a JSON value, which a regex then searches."""

import math
from decimal import Decimal


def js_text(value: object) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int | float):
        # By way of Decimal, an integer that is too large becomes infinity, as in JavaScript.
        return _number_text(float(Decimal(value)))
    return "[object Object]"


def _number_text(number: float) -> str:
    if not math.isfinite(number):
        return str(Decimal(number))
    if number == 0:
        return "0"
    shortest = Decimal(repr(number)).normalize()
    return format(shortest, "f" if -7 < shortest.adjusted() < 21 else "e")

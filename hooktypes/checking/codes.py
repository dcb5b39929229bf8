"""The stable code of each kind of finding in a hooks module or in a run of `check`."""

import re
from functools import cache

from hooktypes.settings import codes as settings_codes

NOT_LOADED = "HT101"
BAD_PATTERN = "HT102"
BAD_MATCHER = "HT103"
NEVER_MATCHES = "HT104"
BAD_REGISTRATION = "HT105"
NO_HOOK = "HT106"

DEAD_REGEX = "HT110"
DEAD_ALTERNATIVE = "HT111"
NARROW_ANNOTATION = "HT112"
OUTSIDE_PATTERN = "HT113"
BAD_TIER = "HT114"
BAD_ATOM = "HT115"
CLASS_NEVER_ARRIVES = "HT116"
WRONG_RESULT = "HT117"
WRONG_USE_OF_EVENT = "HT118"
WRONG_CALL = "HT119"

FAILS_OPEN = "HT120"
ENTRY_FAILS_OPEN = "HT121"
GUARD_SKIPPED = "HT122"
GUARD_NOT_AWAITED = "HT123"
BUDGET_CUT_SHORT = "HT124"

UNREACHED = "HT130"
NOT_INSTALLED = "HT131"
UNSERVED = "HT132"
MODULE_RUN_AS_SCRIPT = "HT133"

NOTHING_TO_CHECK = "HT140"
BAD_CONFIG = "HT141"

# The code for each kind of refused registration that has one of its own.
OF_REFUSAL = {
    **dict.fromkeys(("bad-pattern", "unknown-event"), BAD_PATTERN),
    **dict.fromkeys(("impossible-key", "impossible-value", "never-matches"), NEVER_MATCHES),
    **dict.fromkeys(("empty-any-of", "not-an-object", "bad-value", "reserved-key"), BAD_MATCHER),
    **dict.fromkeys(("too-deep", "too-many-values", "bad-spec", "bad-type"), BAD_MATCHER),
    **dict.fromkeys(("bad-regex", "stateful-flag", "nested-quantifier"), BAD_MATCHER),
}


@cache
def names() -> dict[str, str]:
    """Every code, those of classic settings too, with the name of its constant."""
    constants = (*globals().items(), *vars(settings_codes).items())
    return {code: name for name, code in constants if re.fullmatch(r"HT\d+", str(code))}

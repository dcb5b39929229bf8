"""The stable code of each kind of finding in a hooks module."""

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

FAILS_OPEN = "HT120"
ENTRY_FAILS_OPEN = "HT121"

UNREACHED = "HT130"
NOT_INSTALLED = "HT131"
UNSERVED = "HT132"

OF_REFUSAL = {
    **dict.fromkeys(("bad-pattern", "unknown-event"), BAD_PATTERN),
    **dict.fromkeys(("impossible-key", "impossible-value", "never-matches"), NEVER_MATCHES),
    **dict.fromkeys(("empty-any-of", "not-an-object", "bad-value", "reserved-key"), BAD_MATCHER),
    **dict.fromkeys(("too-deep", "too-many-values"), BAD_MATCHER),
    **dict.fromkeys(("bad-regex", "stateful-flag", "nested-quantifier"), BAD_MATCHER),
}

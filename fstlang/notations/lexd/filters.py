"""lexd's tag filters."""

import re
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Span

MOST_ALTERNATIVES = 10_000

_TERM = re.compile(r"([|^])\[([^\[\]]+)\]|(-?)([^\[\],]+)")


class Filter(NamedTuple):
    required: frozenset[str] = frozenset()
    forbidden: frozenset[str] = frozenset()

    def passes(self, tags: frozenset[str]) -> bool:
        return self.required <= tags and self.forbidden.isdisjoint(tags)

    def with_(self, other: "Filter") -> "Filter":
        return Filter(self.required | other.required, self.forbidden | other.forbidden)


def filters_in(text: str, place: Span) -> list[Filter]:
    """The alternatives that the inside of a pair of brackets stands for."""
    text = re.sub(r"[\s,]+", ",", text)
    if set(_TERM.sub("", text)) - {","} or not text:
        raise FstlangError("these tags are malformed", place, "write [a,-b], [|[a,b]] or [^[a,b]]")
    alternatives = [Filter()]
    for operator, listed, sign, tag in _TERM.findall(text):
        tags = frozenset(listed.split(",") if operator else [tag])
        if sign:
            choices = [Filter(forbidden=tags)]
        else:
            choices = [
                Filter(frozenset([one]), tags - {one} if operator == "^" else frozenset()) for one in sorted(tags)
            ]
        alternatives = [so_far.with_(choice) for so_far in alternatives for choice in choices]
        if len(alternatives) > MOST_ALTERNATIVES:
            raise FstlangError(
                f"these tags make more than the limit of {MOST_ALTERNATIVES:,} alternatives", place, "use fewer"
            )
    return alternatives

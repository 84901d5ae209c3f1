"""Regular patterns over words and tags, as the rules of taggers and chunkers write them.

Compiled files hold these tuples as lists, so the order of their fields and the names of the operators are fixed.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, NamedTuple

from fstlang.base.model import require, stored_texts
from fstlang.text import limits
from fstlang.text.attributes import attribute_named

BARE_TAG = r"[^\W\d_]\w*(?:-\w+)*\$?"
TAG_PARTS = r"(?:\+[^\W_]\w*(?:-\w+)*)+"
RESERVED = ("select", "remove", "unknown")
WILDCARD = "\0"  # stands for * in a tag
OR = "\0"  # stands between the values of an attribute or a lemma, of which any will do
OF_READINGS = ("tag", "parts", "lemma", "rarer")
QUANTIFIERS = ("only", "first")

# Operators, and how many parts each takes. A test looks at one word; `in` may take up several.
_TESTS = dict.fromkeys(("any", *OF_READINGS, "unknown", "attribute", "regex"), 0) | {"not": 1, "only": 1, "first": 1}
_OTHERS = {"edge": 0, "in": 0, "repeat": 1, "role": 1}
_CHAINS = ("and", "or", "sequence")

Stored = Sequence[Any]  # a list from a compiled file, not yet checked


class TokenPattern(NamedTuple):
    operator: str
    text: str = ""  # the tag, the attribute's value, the name of a captured group (a `role`), or the key of a gazetteer
    parts: tuple[TokenPattern, ...] = ()
    attribute: str = ""
    least: int = 0  # of repetitions; for `rarer`, how many times less likely
    most: int | None = None

    def walk(self) -> Iterator[TokenPattern]:
        yield self
        for part in self.parts:
            yield from part.walk()

    @property
    def texts(self) -> list[str]:
        return self.text.split(OR)

    @property
    def is_test(self) -> bool:
        """Whether it can stand for exactly one word."""
        if self.operator in ("or", "and", "not", *QUANTIFIERS):
            return all(part.is_test for part in self.parts)
        return self.operator in _TESTS or self.operator == "in"

    @property
    def is_one_word(self) -> bool:
        """Whether it never stands for anything else."""
        if self.operator == "or":
            return all(part.is_one_word for part in self.parts)
        return self.operator in _TESTS or self.operator == "and"

    @property
    def may_be_empty(self) -> bool:
        empty = [part.may_be_empty for part in self.parts]
        if self.operator == "repeat":
            return not self.least or empty[0]
        return all(empty) if self.operator in ("sequence", "role") else self.operator == "or" and any(empty)

    @property
    def size(self) -> int:
        return 1 + sum(part.size for part in self.parts) * max(self.least, self.most or 1)

    @property
    def depth(self) -> int:
        return 1 + max((part.depth for part in self.parts), default=0)

    def __str__(self) -> str:
        def inner(*loose: str) -> list[str]:
            return [f"({part})" if part.operator in loose else str(part) for part in self.parts]

        match self.operator:
            case "sequence":
                return " ".join(inner("or"))
            case "or":
                return " | ".join(inner())
            case "and":
                return " & ".join(inner("or"))
            case "not":
                return "~" + inner(*_CHAINS)[0]
            case "role":
                return f"{self.text}={inner(*_CHAINS)[0]}"
            case "repeat":
                signs = {(0, None): "*", (1, None): "+", (0, 1): "?", (self.most, self.least): f"{{{self.least}}}"}
                sign = signs.get((self.least, self.most)) or f"{{{self.least},{self.most or ''}}}"
                return inner(*_CHAINS, "not", "role")[0] + sign
            case "only" | "first":
                return f"{self.operator}({self.parts[0]})"
            case "rarer":
                return f"rarer({self.least})"
            case "parts" if not re.fullmatch(TAG_PARTS, self.text):
                return f"has({quoted(self.text)})"
            case "tag":
                return written_tag(self.text)
            case "attribute" if self.attribute == "word" and self.text.split() == self.texts:
                return quoted(self.text)
            case "attribute" | "lemma":
                return f"{self.attribute.partition('(')[0] or 'lemma'}({' | '.join(map(quoted, self.texts))})"
        return {"any": ".", "edge": "#", "unknown": "unknown"}.get(self.operator, self.text)


NOTHING = TokenPattern("sequence")
ANY = TokenPattern("any")
EDGE = TokenPattern("edge")
UNKNOWN = TokenPattern("unknown")


def chained(operator: str, parts: list[TokenPattern]) -> TokenPattern:
    return parts[0] if len(parts) == 1 else TokenPattern(operator, parts=tuple(parts))


def quoted(text: str) -> str:
    escaped = (f"\\{c}" if c in '"\\' else c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in text)
    return f'"{"".join(escaped)}"'


def looks_like_a_regex(tag: str) -> bool:
    """As in NLTK's chunk grammars. Unnoticed, such a tag would simply never match."""
    return bool(re.search(r"\w\.[*?+]|^\.[*+]|.\|.|\\[.$?]|\w\?|\[[A-Z-]+\]|\w\.\.", tag))


def written_tag(tag: str) -> str:
    if re.fullmatch(BARE_TAG, tag) and tag not in RESERVED:
        return tag
    # Quotes, braces and slashes would mislead the search for the end of the declaration, unless they are in quotes.
    if (re.search(r'["{}*<>\s]|//', tag) or looks_like_a_regex(tag)) and WILDCARD not in tag:
        return f"<{quoted(tag)}>"
    return f"<{tag.replace(WILDCARD, '*')}>"


def fits(tag: str, wanted: str) -> bool:
    """Whether the tag is the wanted one, in which each wildcard stands for any text."""
    if WILDCARD not in wanted:
        return tag == wanted
    return fnmatchcase(tag, re.sub(r"[*?[]", r"[\g<0>]", wanted).replace(WILDCARD, "*"))


@lru_cache(1 << 14)
def _shared(pattern: TokenPattern) -> TokenPattern:
    """Equal patterns that are one object are compared at once."""
    return pattern


def stored_pattern(value: Stored, gazetteers: Collection[str]) -> TokenPattern:
    def revived(operator: str, text: str, parts: Stored, attribute: str, least: int, most: int | None) -> TokenPattern:
        stored_texts([operator, text, attribute])
        pattern = TokenPattern(operator, text, tuple(revived(*part) for part in parts), attribute)
        require(operator in _CHAINS or len(parts) == (_TESTS | _OTHERS)[operator], "a pattern is malformed")
        require(operator != "attribute" or attribute_named(attribute), "a pattern tests an unknown attribute")
        require(operator not in ("in", "regex") or text in gazetteers, "a gazetteer is missing")
        require(operator not in ("not", "and", *QUANTIFIERS) or (parts and pattern.is_test), "a test is malformed")
        require(0 <= int(least) <= (least if most is None else int(most)), "a count is malformed")
        return _shared(pattern._replace(least=int(least), most=most and int(most)))

    pattern = revived(*value)
    is_small = pattern.size <= limits.MAX_PATTERN_SIZE and pattern.depth <= limits.MAX_PATTERN_NESTING
    require(is_small, "a pattern is too large")
    return pattern


class TokenContext(NamedTuple):
    left: TokenPattern = NOTHING
    right: TokenPattern = NOTHING

    def __str__(self) -> str:
        left, right = (f"({side})" if side.operator == "or" else str(side) for side in self)
        return f"{left} _ {right}".strip()


class SpanRule(NamedTuple):
    """Labels the matches of a pattern, which must take up a word and hold no edge."""

    label: str
    pattern: TokenPattern
    contexts: tuple[TokenContext, ...] = ()
    written: str = ""  # as in the source, where that names sets

    @property
    def roles(self) -> list[str]:
        return [part.text for part in self.pattern.walk() if part.operator == "role"]

    def __str__(self) -> str:
        return self.written or f"{self.label}: {self.pattern}{written_contexts(self.contexts)}"


def written_contexts(contexts: Sequence[TokenContext]) -> str:
    return " / " + ", ".join(map(str, contexts)) if contexts else ""


def stored_contexts(value: Stored, gazetteers: Collection[str]) -> tuple[TokenContext, ...]:
    return tuple(TokenContext(*(stored_pattern(side, gazetteers) for side in sides)) for sides in value)


def stored_rule(value: Stored, gazetteers: Collection[str]) -> SpanRule:
    label, pattern, where, *written = value
    rule = SpanRule(stored_texts([label])[0], stored_pattern(pattern, gazetteers), stored_contexts(where, gazetteers))
    require(EDGE not in rule.pattern.walk(), "a rule is malformed")
    return rule._replace(written="".join(stored_texts(written)))

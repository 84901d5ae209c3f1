"""Reading the tokens that have an inside: quoted text, classes and weights."""

import re

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Span, placed
from fstlang.base.symbols import is_mark, nfc
from fstlang.language.syntax import LetterClass

_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|(.))")
_COUNTS = {"*": "0,", "+": "1,", "?": "0,1"}
_NAMED = {"n": "\n", "t": "\t", "r": "\r"}


def _escaped(match: re.Match[str], span: Span) -> str:
    if digits := match[1] or match[2]:
        code = int(digits, 16)
        if code == 0 or 0xD800 <= code <= 0xDFFF or code > 0x10FFFF:
            raise FstlangError(f"{match[0]} is not a character", span.narrowed_to(match[0]), "check the digits")
        return chr(code)
    if match[3].isalnum() and match[3] not in _NAMED:
        hint = r'write \\ for a backslash; \d, \w and \s work in re"..."'
        raise FstlangError(f"there is no escape {match[0]}", span.narrowed_to(match[0]), hint)
    return _NAMED.get(match[3], match[3])


def unquote(quoted: str, span: Span) -> str:
    text = quoted[1:-1]
    return nfc(_ESCAPE.sub(lambda match: _escaped(match, span), text)) if "\\" in text else text


def quote(text: str) -> str:
    escapes = {"\\": r"\\", '"': r"\"", **{character: f"\\{name}" for name, character in _NAMED.items()}}
    return '"' + "".join(escapes.get(character, character) for character in text) + '"'


def weight_of(number: str, span: Span) -> float:
    weight = float(number)
    if not abs(weight) <= limits.MAX_WEIGHT:
        raise FstlangError(
            f"a weight must lie within the limit of ±{limits.MAX_WEIGHT:g}", span, "scale the weights down"
        )
    return weight


def repeat_bounds(sign: str) -> tuple[int, int | None]:
    """The least and most copies that `*`, `+`, `?` or a count in braces allows."""
    least, comma, most = (part.strip()[:18] for part in _COUNTS.get(sign, sign[1:-1]).partition(","))
    return int(least or 0), int(most) if most else None if comma else int(least)


def letters_between(first: str, last: str) -> list[str]:
    if ord(last) - ord(first) >= limits.MAX_CLASS_SIZE:
        raise limits.too_large(
            "letters in one class", limits.MAX_CLASS_SIZE, "say what the class leaves out, with [^...]"
        )
    return [chr(code) for code in range(max(ord(first), 1), ord(last) + 1) if not 0xD800 <= code <= 0xDFFF]


def letter_class(span: Span) -> LetterClass:
    negated = span.text.startswith("[^")
    with placed(span):
        return LetterClass(span, tuple(class_letters(span.text[1 + negated : -1], span)), negated)


def class_letters(body: str, span: Span) -> list[str]:
    """The letters of a class, in order and with repeats, from the text between its brackets."""
    items: list[tuple[str, bool]] = []  # each letter, and whether it was escaped
    for match in re.finditer(f"{_ESCAPE.pattern}|.", body):
        is_escaped = match[0].startswith("\\")
        letter = _escaped(match, span) if is_escaped else match[0]
        if items and is_mark(letter) and not is_escaped and not is_mark(items[-1][0][0]) and items[-1] != ("-", False):
            items[-1] = items[-1][0] + letter, True
        else:
            items.append((letter, is_escaped))
    if not items:
        raise FstlangError("this class is empty", span, 'the empty string is written ""')
    is_spaced_out = len(items) == 3 and items[1] == ("|", False) and items[0][0].isalpha() and items[2][0].isalpha()
    if is_spaced_out or items.count((" ", False)) > 1 or items.count(("|", False)) > 1 or items.count(('"', False)) > 1:
        hint = 'write the letters together, as in [aeiou], or use ("ch" | "sh") for longer choices'
        raise FstlangError("a class lists single letters, with nothing between them", span, hint)
    letters: list[str] = []
    at = 0
    while at < len(items):
        if at + 2 < len(items) and items[at + 1] == ("-", False):
            first, last = items[at][0], items[at + 2][0]
            if len(first) > 1 or len(last) > 1 or first > last:
                raise FstlangError(
                    f"{first}-{last} is not a range", span, r"put the earlier letter first, or write \- for a hyphen"
                )
            letters += map(nfc, letters_between(first, last))
            at += 3
        else:
            letters.append(nfc(items[at][0]))
            at += 1
    return letters

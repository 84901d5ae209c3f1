"""Python's regular expressions as machines, as far as they are regular. Python's own parser reads them.

A pattern matches a whole string. Anchors hold at the ends of that string.
"""

import re
import sys
import warnings
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from typing import Any

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import MARKED_LETTER, RESERVED, Inventory, is_mark, nfc
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.boolean import difference
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.algebra.rational import concat, concat_unoptimized, ignoring, repeat, star, union
from fstlang.fst.alphabet import renamed
from fstlang.fst.atoms import ANY_SYMBOL, ANYTHING, none_of, one_of, string
from fstlang.fst.table import ArcTable
from fstlang.language.literals import letters_between

_parser = import_module("re._parser")

_ANCHORS = {
    "AT_BEGINNING": RESERVED + "start",
    "AT_BEGINNING_STRING": RESERVED + "start",
    "AT_END": RESERVED + "end",
    "AT_END_STRING": RESERVED + "end",
    "AT_BOUNDARY": RESERVED + "boundary",
    "AT_NON_BOUNDARY": RESERVED + "inside",
}
_UNSUPPORTED = {
    "GROUPREF": "a back-reference is not regular",
    "GROUPREF_EXISTS": "a conditional group is not regular",
    "ASSERT": "lookahead and lookbehind are not supported",
    "ASSERT_NOT": "lookahead and lookbehind are not supported",
    "FAILURE": "lookahead and lookbehind are not supported",
    "ATOMIC_GROUP": "an atomic group depends on the order of backtracking",
    "POSSESSIVE_REPEAT": "a possessive repeat depends on the order of backtracking",
}
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}

Items = Iterable[tuple[Any, Any]]


@cache
def _all_characters() -> str:
    return "".join(map(chr, range(1, sys.maxunicode + 1)))


@cache
def _matching(pattern: str, flags: int) -> frozenset[str]:
    found = re.findall(pattern, _all_characters()[: 127 if flags & re.ASCII else None], flags)
    return frozenset(character for character in found if nfc(character) == character)  # input holds no others


def _members(category: str, flags: int, inventory: Inventory) -> frozenset[str]:
    """A letter includes its marks, and the letters that a grammar declares are letters too."""
    members = _matching(category, flags & re.ASCII)
    if category != r"\w" or flags & re.ASCII:
        return members
    declared = (symbol for symbol in inventory.symbols if all(c.isalpha() or is_mark(c) for c in symbol))
    return members.union(declared, [MARKED_LETTER])


def compile_pattern(pattern: str, inventory: Inventory) -> ArcTable:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            parsed = _parser.parse(pattern)
        table = _Pattern(inventory).sequence(parsed, parsed.state.flags)
    except re.error as error:
        raise FstlangError(
            f"this pattern is malformed: {error.msg}", hint="the notation is that of Python's re"
        ) from None
    except (OverflowError, ValueError) as error:  # a huge count, or flags that exclude each other
        raise FstlangError(f"this pattern is malformed: {str(error).partition(';')[0]}") from None
    except RecursionError:
        raise limits.too_large("levels of nesting", limits.MAX_NESTING) from None
    return _anchored(table, parsed.state.flags, inventory) if set(table.alphabet) & set(_ANCHORS.values()) else table


def _anchored(table: ArcTable, flags: int, inventory: Inventory) -> ArcTable:
    """The strings whose anchors all hold, without them."""
    start, end, boundary, inside = (string([anchor]) for anchor in dict.fromkeys(_ANCHORS.values()))
    anchor = union(start, end, boundary, inside)
    gap, whatever = star(anchor), ignoring(ANYTHING, anchor)
    faults = [
        concat_unoptimized(whatever, ANY_SYMBOL, gap, start, whatever),
        concat_unoptimized(whatever, end, gap, ANY_SYMBOL, whatever),
    ]
    if set(table.alphabet) & {*boundary.alphabet, *inside.alphabet}:
        letter = one_of(_members(r"\w", flags, inventory))
        after_letter, before_letter = concat(whatever, letter, gap), concat(gap, letter, whatever)
        after_other, before_other = difference(whatever, after_letter), difference(whatever, before_letter)
        faults += [
            concat_unoptimized(after_letter, boundary, before_letter),
            concat_unoptimized(after_other, boundary, before_other),
            concat_unoptimized(after_letter, inside, before_other),
            concat_unoptimized(after_other, inside, before_letter),
        ]
    for fault in faults:
        table = aligned_difference(table, fault)
    return optimize(renamed(table, dict.fromkeys(_ANCHORS.values(), "")))


class _Pattern:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory

    def sequence(self, items: Items, flags: int) -> ArcTable:
        parts, text = [], ""
        for operator, argument in items:
            if operator.name == "LITERAL" and not flags & re.IGNORECASE:
                text += _character(argument)
            else:
                parts += [string(self.inventory.split(nfc(text)))] if text else []
                parts.append(self._item(operator, argument, flags))
                text = ""
        return concat(*parts, string(self.inventory.split(nfc(text))))

    def _item(self, operator: Any, argument: Any, flags: int) -> ArcTable:
        match operator.name:
            case "LITERAL":
                return self._class([(operator, argument)], flags)
            case "NOT_LITERAL":
                return self._class([(_parser.NEGATE, None), (_parser.LITERAL, argument)], flags)
            case "IN":
                return self._class(argument, flags)
            case "ANY":
                return ANY_SYMBOL if flags & re.DOTALL else none_of("\n")
            case "BRANCH":
                return union(*(self.sequence(branch, flags) for branch in argument[1]))
            case "SUBPATTERN":
                return self.sequence(argument[3], (flags | argument[1]) & ~argument[2])
            case "MAX_REPEAT" | "MIN_REPEAT":
                least, most, body = argument
                if body and body[0][0].name == "LITERAL" and self.inventory.is_stray_mark(chr(body[0][1])):
                    raise FstlangError(
                        "this repeats a combining mark without its letter", hint="put the letter in brackets"
                    )
                return repeat(self.sequence(body, flags), least, None if most == _parser.MAXREPEAT else most)
            case "AT" if not (flags & re.MULTILINE and argument.name in ("AT_BEGINNING", "AT_END")):
                return string([_ANCHORS[argument.name]])
        cause = _UNSUPPORTED.get(operator.name, "anchors at inner line ends are not supported")
        raise FstlangError(cause, hint="say it with &, - and ~, or with a rule's context")

    def _class(self, items: Items, flags: int) -> ArcTable:
        letters: list[str] = []
        left_out: list[frozenset[str]] = []
        negated = follows_letter = False
        for operator, argument in items:
            if operator.name == "NEGATE":
                negated = True
            elif operator.name == "RANGE":
                letters += map(nfc, letters_between(chr(argument[0]), chr(argument[1])))
            elif operator.name == "CATEGORY":
                members = _members(_CATEGORIES[argument.name.rpartition("_")[2]], flags, self.inventory)
                if "NOT" in argument.name:
                    left_out.append(members)
                else:
                    letters += members
            elif follows_letter and is_mark(chr(argument)) and self.inventory.is_stray_mark(chr(argument)):
                letters[-1] += chr(argument)
            else:
                letters.append(_character(argument))
            follows_letter = operator.name == "LITERAL"
        if flags & re.IGNORECASE:
            cases = [
                case
                for letter in set(letters) - {MARKED_LETTER}
                for case in (letter.lower(), letter.upper())
                if len(case) == len(letter)
            ]
            letters += [case for case in cases if case.isascii() or not flags & re.ASCII]
        if left_out:
            return (one_of if negated else none_of)(frozenset.intersection(*left_out).difference(letters))
        return (none_of if negated else one_of)(letters)


def _character(code: int) -> str:
    if code == 0 or 0xD800 <= code <= 0xDFFF:
        raise FstlangError(f"U+{code:04X} cannot stand in text", hint="remove it")
    return chr(code)

"""lexd's tag filters, and one column of an entry: `upper:lower[tags]`, or a regular expression between slashes."""

import re
from itertools import zip_longest
from typing import NamedTuple

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Span, placed
from fstlang.base.symbols import is_mark
from fstlang.language import syntax
from fstlang.language.literals import letters_between, repeat_bounds, weight_of
from fstlang.language.operators import CONCAT, CROSS, UNION
from fstlang.language.syntax import Node
from fstlang.language.tokens import NUMBER

MOST_ALTERNATIVES = 10_000

_TERM = re.compile(r"([|^])\[([^\[\]]+)\]|(-?)([^\[\],]+)")
TAG_LIST = r"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_COLUMN = rf"/(?:\\.|[^\\/])*/(?:{TAG_LIST}|\S)*|(?:\\.|<[^<>]*>|\{{[^{{}}]*\}}|{TAG_LIST}|\S)+"
COLUMN = re.compile(_COLUMN, re.ASCII)  # to lexd a non-breaking space is a letter
COLUMN_BETWEEN_ANY_SPACES = re.compile(_COLUMN)
_REGEX = re.compile(r"/((?:\\.|[^\\/])*)/(.*)")
_PIECE = re.compile(rf"::{NUMBER}|{TAG_LIST}|\\.|<[^>]*>|\{{[^}}]*\}}|.")
_REGEX_PIECE = re.compile(r"\\.|<[^>]*>|\{[^}]*\}|.")
# lexd's letters are ICU's grapheme clusters. Besides a letter and its marks, these pairs stay together.
_CLUSTER = re.compile(
    "|".join(
        [
            *(
                f"{chr(at + 0x4D)}\u200d?[{chr(at + 0x15)}-{chr(at + 0x39)}]"
                for at in (0x900, 0x980, 0xA80, 0xB00, 0xC00, 0xD00)
            ),
            ".[\u200c\u200d\u0e33\u0eb3\U0001f3fb-\U0001f3ff]",  # joiners, the Thai and Lao am, skin tones
            "\u200d[\u2600-\u27bf\U0001f300-\U0001faff]",
            "^[\U0001f1e6-\U0001f1ff]{2}",  # a flag
            "[\u1100-\u11ff\uac00-\ud7a3][\u1160-\u11ff]",  # the vowel or last consonant of a Hangul syllable
        ]
    ).replace("|", "$|")
    + "$"
)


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


class Segment(NamedTuple):
    upper: tuple[str, ...]
    lower: tuple[str, ...]
    tags: frozenset[str]
    weight: float = 0.0
    regex: Node | None = None
    joints: tuple[int, ...] = ()  # see `Entries`


def _add_symbol(symbols: list[str], piece: str, place: Span) -> None:
    """lexd keeps a backslash that stands before a mark."""
    if piece in ("<", "{", "[", "]", "\\"):
        fault = {"]": "closes nothing", "\\": "escapes nothing"}.get(piece, "is not closed")
        raise FstlangError(
            f"this {piece} {fault}", place.narrowed_to(piece), f"write \\{piece} for the character itself"
        )
    may_join = len(piece) == 1 and not piece.isascii() and symbols and symbols[-1][0] not in "<{"
    if may_join and (is_mark(piece) or (piece > "\u0900" and _CLUSTER.search(symbols[-1] + piece))):
        symbols[-1] += piece
    else:
        symbols.append(piece[1] if piece[0] == "\\" and not is_mark(piece[1]) else piece)


def read_segment(text: str, place: Span, defaults: frozenset[str], report: Report) -> Segment:
    if text.isalnum() and max(text) < "\u0900":
        return Segment(tuple(text), tuple(text), defaults)
    regex = None
    if slashed := _REGEX.fullmatch(text):
        with placed(place):
            regex, text = _Regex(slashed[1], place).whole(), slashed[2]
    elif text.startswith("/"):
        raise FstlangError("this regular expression has no / at its end", place, "write \\/ for a slash")
    if not text.isascii() and any(
        side.strip() not in ("", side) for side in re.split(r"[:\[]", text.replace("\\ ", "_"))
    ):
        message = "the non-breaking space at the edge of this form is one of its letters"
        report.warn(message, place, "remove it if it is not meant", "non-breaking space")
    sides: list[list[str]] = [[]]
    tags, weight = defaults, 0.0
    pieces = _PIECE.findall(text)
    for piece, following in zip(pieces, [*pieces[1:], " "], strict=False):
        if piece == ":" and is_mark(following[0]):
            sides[-1].append(piece)  # lexd reads a colon with a mark on it as a letter
        elif piece == ":" and len(sides) == 1:
            sides.append([])
        elif piece == ":":
            raise FstlangError("an entry has one colon at most", place, "write \\: for the character itself")
        elif piece.startswith("::"):
            weight = weight_of(piece[2:], place)
        elif piece[0] == "[" and len(piece) > 1:
            [changes, *_] = filters_in(piece[1:-1], place)
            if tags != defaults:
                report.warn("lexd keeps only the last list of tags in an entry", place, "join them in one", "tag lists")
            for tag in sorted(changes.forbidden - defaults):
                report.warn(
                    f"this lexicon gives no tag {tag} to take away", place.narrowed_to(piece), "", "unknown tag"
                )
            tags = (defaults | changes.required) - changes.forbidden
        else:
            _add_symbol(sides[-1], piece, place)
    if regex and any(sides):
        raise FstlangError("only tags can follow a regular expression", place, "write \\/ for a slash")
    return Segment(tuple(sides[0]), tuple(sides[-1]), tags, weight, regex)


class _Regex:
    def __init__(self, text: str, place: Span) -> None:
        self.pieces = _REGEX_PIECE.findall(text)[::-1]
        self.place = place

    def _takes(self, *choices: str) -> str:
        return self.pieces.pop() if self.pieces and self.pieces[-1] in choices else ""

    def _fault(self, message: str) -> FstlangError:
        return FstlangError(message, self.place, "write \\ before a character that is meant as itself")

    def whole(self) -> Node:
        node = self._choices(0)
        if self.pieces:
            raise self._fault("this expression has a ) too many")
        return node

    def _choices(self, depth: int) -> Node:
        if depth > limits.MAX_NESTING // 4:
            raise limits.too_large("levels of nesting", limits.MAX_NESTING // 4)
        choices: list[list[Node]] = [[]]
        while self.pieces and self.pieces[-1] != ")":
            if self._takes("|"):
                choices.append([])
            elif self._takes("("):
                node = self._choices(depth + 1)
                if not self._takes(")"):
                    raise self._fault("a ( in this expression is not closed")
                sign = self._takes("?", "*", "+")
                choices[-1].append(syntax.Repeat(self.place, node, *repeat_bounds(sign)) if sign else node)
            elif sign := self._takes("?", "*", "+"):
                raise self._fault(f"{sign} can only follow a group in round brackets")
            else:
                upper = self._run()
                choices[-1].append(_paired(upper, self._run() if self._takes(":") else upper, self.place))
                if self._takes(":"):
                    raise self._fault("between two | or brackets there is one colon at most")
        return UNION(self.place, *(CONCAT(self.place, *choice) for choice in choices))

    def _run(self) -> list[list[str]]:
        """The symbols and classes on one side of a colon, each as its choices."""
        run: list[list[str]] = []
        letters: list[str] = []
        while self.pieces and self.pieces[-1] not in ":|()?*+":
            if self._takes("["):
                run += [*([letter] for letter in letters), self._class() or [""]]
                letters = []
            elif self._takes("]"):
                raise self._fault("this expression has a ] too many")
            else:
                _add_symbol(letters, self.pieces.pop(), self.place)
        return run + [[letter] for letter in letters]

    def _class(self) -> list[str]:
        symbols: list[str] = []
        while not self._takes("]"):
            if not self.pieces:
                raise self._fault("a [ in this expression is not closed")
            if symbols and len(self.pieces) > 1 and self.pieces[-2] != "]" and self._takes("-"):
                symbols += letters_between(symbols.pop()[0], self.pieces.pop()[-1])
            else:
                piece = self.pieces.pop()
                _add_symbol(symbols, "\\[" if piece == "[" else piece, self.place)
        return symbols


def _paired(upper: list[list[str]], lower: list[list[str]], place: Span) -> Node:
    """The two runs aligned from the left. A run without a colon maps each choice to itself."""

    def one_of(symbols: list[str]) -> Node:
        return UNION(place, *(syntax.Symbols(place, (symbol,) if symbol else ()) for symbol in symbols))

    if upper is lower:
        return CONCAT(place, *map(one_of, upper))
    pairs = zip_longest(upper, lower, fillvalue=[""])
    return CONCAT(place, *(CROSS(place, one_of(above), one_of(below)) for above, below in pairs))

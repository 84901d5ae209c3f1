"""The regular expressions of `<re>`. They have ( ) | * + ? and classes; a full stop is only itself."""

from collections.abc import Callable

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Span
from fstlang.base.symbols import Flag
from fstlang.language import syntax
from fstlang.language.operators import CONCAT, UNION, on_tables
from fstlang.language.syntax import Node, Operator

_SIGNS = "()[]*?+-^\\|"
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_LATIN_1 = [*map(chr, range(0x20, 0x7F)), *map(chr, range(0xA0, 0x100))]  # all that [^...] ranges over in lttoolbox
# A flag that always passes. Without it an expression such as [a-z]+ would be determinised together with the stems,
# and each of their states would gain an arc for every letter.
_APART = Flag("C", "re")
# To the workbench an expression is one morpheme, not a network of letters.
_WHOLE = Operator("re", on_tables(lambda table: table), flags="any", changes="none")


def read_regex(text: str, place: Span, place_at: Callable[[int], Span]) -> Node:
    """`place_at` gives the place of an offset in the text."""
    reader = _RegexReader(text, place, place_at)
    node = reader.choice(0)
    if reader.at < len(text):
        raise reader.unexpected()
    if any(isinstance(part, syntax.Repeat) and part.most is None for part in node.walk()):
        node = CONCAT(place, syntax.FlagUse(place, _APART), node)
    return _WHOLE(place, node)


class _RegexReader:
    def __init__(self, text: str, place: Span, place_at: Callable[[int], Span]) -> None:
        self.text, self.place, self.place_at = text, place, place_at
        self.at = 0

    @property
    def next(self) -> str:
        return self.text[self.at : self.at + 1]

    def _takes(self, sign: str) -> bool:
        is_next = self.next == sign
        self.at += is_next
        return is_next

    def unexpected(self) -> FstlangError:
        if not self.next:
            return FstlangError("this expression ends too soon", self.place_at(self.at), "close each ( and [")
        hint = f"write \\{self.next} for the sign itself"
        return FstlangError(f"did not expect {self.next} in this expression", self.place_at(self.at), hint)

    def choice(self, depth: int) -> Node:
        if depth > limits.MAX_NESTING:
            raise limits.too_large("levels of nesting", limits.MAX_NESTING)
        choices = [self._sequence(depth)]
        while self._takes("|"):
            choices.append(self._sequence(depth))
        return UNION(self.place, *choices) if choices[1:] else choices[0]

    def _sequence(self, depth: int) -> Node:
        terms = [self._term(depth)]
        while self.next not in ("", "|", ")"):
            term = self._term(depth)
            if isinstance(term, syntax.Symbols) and isinstance(terms[-1], syntax.Symbols):
                terms[-1].symbols += term.symbols
            else:
                terms.append(term)
        return CONCAT(self.place, *terms) if terms[1:] else terms[0]

    def _term(self, depth: int) -> Node:
        if self._takes("("):
            term = self.choice(depth + 1)
            if not self._takes(")"):
                raise self.unexpected()
        else:
            term = self._class() if self._takes("[") else syntax.Symbols(self.place, (self._character(),))
        if self.next in _REPEATS:
            term = syntax.Repeat(self.place, term, *_REPEATS[self.next])
            self.at += 1
        return term

    def _character(self) -> str:
        is_escaped = self._takes("\\")
        if not self.next or (self.next in _SIGNS and not is_escaped):
            raise self.unexpected()
        if is_escaped and self.next not in _SIGNS:
            hint = f"only {' '.join(_SIGNS)} take a backslash; a class is written out, as in [0-9]"
            raise FstlangError(f"\\{self.next} means nothing in <re>", self.place_at(self.at - 1), hint)
        self.at += 1
        return self.text[self.at - 1]

    def _class(self) -> Node:
        is_negated = self._takes("^")
        members: set[str] = set()
        while not self._takes("]"):
            start, first = self.at, self._character()
            last = self._character() if self._takes("-") else first
            if last < first:
                message = f"the range {first}-{last} runs backwards"
                raise FstlangError(message, self.place_at(start), "write \\- for a hyphen")
            members.update(chr(code) for code in range(ord(first), ord(last) + 1) if not 0xD800 <= code <= 0xDFFF)
            if len(members) > limits.MAX_CLASS_SIZE:
                raise limits.too_large("letters in a class", limits.MAX_CLASS_SIZE)
        return syntax.LetterClass(self.place, tuple(sorted(set(_LATIN_1) - members if is_negated else members)))

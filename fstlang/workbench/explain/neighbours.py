"""What the finished machine accepts near a rejected input: words a few edits away, and its longest valid prefix.

Near words come from composition with an edit transducer (Mohri 2003), at most the product of the two sizes.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from fstlang.base.diagnostics import listed
from fstlang.base.symbols import FIRST_SYMBOL, IDENTITY, MARKED_LETTER, UNKNOWN, is_reserved, is_tag, nfc, nfd
from fstlang.fst.algebra.flag_search import trim_by_flags
from fstlang.fst.algebra.rational import concat, union, weighted, without_weights
from fstlang.fst.algebra.relations import compose, cross, invert
from fstlang.fst.atoms import ANY_SYMBOL, ANYTHING, EMPTY_STRING
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.table import ArcTable, Side
from fstlang.workbench.paths import on_side, passing_paths, side_of, text_of

MOST_NEAR = 3
SOME_OTHER = "any unknown symbol"


def is_unseen(character: str) -> bool:
    """Whether it shows as nothing, or as a plain space."""
    return character != " " and (
        unicodedata.category(character) in ("Cf", "Cc", "Zs", "Zl", "Zp") or "\ufe00" <= character <= "\ufe0f"
    )


def visible(text: str) -> str:
    return "".join(f"⟨U+{ord(character):04X}⟩" if is_unseen(character) else character for character in text)


def with_spaces_shown(text: str) -> str:
    return text.replace(" ", "␣")


def named(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


def _edits(word: ArcTable) -> Iterator[ArcTable]:
    """The word paired with all that lies one edit from it, and then two."""
    edit = union(cross(ANY_SYMBOL, ANY_SYMBOL), cross(ANY_SYMBOL, EMPTY_STRING), cross(EMPTY_STRING, ANY_SYMBOL))
    for _ in range(2):
        yield (word := compose(word, concat(ANYTHING, weighted(edit, 1), ANYTHING)))


def as_misspelling(table: ArcTable, side: Side, word: ArcTable) -> ArcTable:
    """The word paired with the results of the strings near it, weighted by the number of edits."""
    near = union(*_edits(word))
    return on_side(side, near if side == "upper" else invert(near), without_weights(table))


def nearest_words(lookup: Lookup, word: ArcTable) -> list[str]:
    """The grammar's strings that lie one or two edits from the input."""
    side = lookup.reads
    for near in _edits(word):
        held = side_of(on_side(side, side_of(near, "lower"), lookup.table), side, with_flags=True)
        texts = (text_of(path.upper) for path in islice(passing_paths(held, side), 20 * MOST_NEAR))
        if found := list(dict.fromkeys(texts))[:MOST_NEAR]:
            return found
    return []


def foreign_letters(lookup: Lookup, text: str) -> list[str]:
    """The characters beyond ASCII that no string of that side holds. They may look just like ones that it does."""
    table = lookup.table
    if table.is_open_on(lookup.reads):
        return []
    known = set(nfd("".join(table.symbol(label) for label in table.labels_on(lookup.reads) if label >= FIRST_SYMBOL)))
    return [c for c in dict.fromkeys(nfc(text)) if not c.isascii() and not known.issuperset(nfd(c))]


def _following(lookup: Lookup, beginning: str) -> list[str]:
    """The symbols that come next in the strings that begin so."""
    # Seen from the machine's side, this writes the next symbol alone, and so leaves just those to be listed.
    picking = concat(cross(lookup.acceptor(beginning), EMPTY_STRING), ANY_SYMBOL, cross(ANYTHING, EMPTY_STRING))
    side = lookup.reads
    held = trim_by_flags(on_side(side, picking if side == "lower" else invert(picking), lookup.table), side)
    labels = np.unique(held.side(side)).tolist()
    symbols = [held.symbol(label) for label in labels if label >= FIRST_SYMBOL]
    named_ones = [symbol for symbol in symbols if not is_reserved(symbol) and symbol != MARKED_LETTER]
    return [SOME_OTHER, *named_ones] if IDENTITY in labels or UNKNOWN in labels else named_ones


def _listed(symbols: Sequence[str]) -> str:
    return listed([symbol if symbol == SOME_OTHER else with_spaces_shown(symbol) for symbol in symbols])


def where_it_breaks_off(lookup: Lookup, text: str, long_symbols: Sequence[str]) -> str:
    """The longest beginning of the input that the grammar knows, and what may follow it."""
    if not (text := nfc(text)):
        return "the grammar has no empty word"
    exact = Lookup(lookup.table, lookup.reads)
    known, following = "", []
    for length in (length for length in range(len(text), -1, -1) if exact.may_begin(text[:length])):
        known, following = text[:length], _following(exact, text[:length])
        if following or exact.texts(known, 1):
            break
    if not (known or following or exact.texts("", 1)):
        return "the grammar has no words at all"
    if not (rest := text[len(known) :]):
        return f"it cannot end after {known}; what can follow is {_listed(following)}"
    length = max((len(symbol) for symbol in long_symbols if is_tag(symbol) and rest.startswith(symbol)), default=1)
    while length < len(rest) and any(nfd(symbol).startswith(nfd(rest[:length])) for symbol in following):
        length += 1
    culprit = with_spaces_shown(rest[:length])
    if any(nfd(symbol).startswith(nfd(rest)) for symbol in following):
        return f"it cannot end after {text}; what can follow {known or 'the beginning'} is {_listed(following)}"
    if not known:
        return f"nothing begins with {culprit}"
    return f"{culprit} cannot follow {known}; what can follow is {_listed(following)}"

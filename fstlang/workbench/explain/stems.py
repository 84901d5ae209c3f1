"""Stems that a lexicon lacks: what their entries would look like, and whether they are listed after all."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, INVISIBLE, RESERVED, is_reserved, is_tag, nfc
from fstlang.fst.algebra.aligned import aligned_difference
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.algebra.rational import concat, star, union, weighted, without_weights
from fstlang.fst.algebra.substitution import substituted
from fstlang.fst.alphabet import extend_alphabet
from fstlang.fst.atoms import one_of, string
from fstlang.fst.splits import Digraphs, missed_matches
from fstlang.fst.table import NOT_FINAL, ArcTable, new_arcs
from fstlang.workbench.paths import compact
from fstlang.workbench.structure import Component

STEM = RESERVED + "stem"
BOUNDARIES = "^<>|~#+="
# A letter that the input lacks costs a little more, so that `ladies` has the stem `lady`, and not `ladie`.
COST_OF_A_LETTER, COST_OF_A_CAPITAL, COST_OF_A_CHANGED_LETTER = 1, 1.1, 1.4
_UNSEEN = re.compile(f"[{INVISIBLE}\u200c\u200d]")


def is_letter(symbol: str) -> bool:
    return not (is_reserved(symbol) or is_tag(symbol) or symbol in BOUNDARIES or symbol.isdigit())


def letter_labels(table: ArcTable) -> NDArray[np.bool_]:
    return np.array([False] * FIRST_SYMBOL + list(map(is_letter, table.alphabet)))


def _template(table: ArcTable) -> ArcTable:
    """What the entries have beside their letters, such as tags and flags, with STEM where the letters begin."""
    table = extend_alphabet(without_weights(table), [STEM])
    is_a_letter = letter_labels(table)
    has_letter = is_a_letter[table.side("upper")] | is_a_letter[table.side("lower")]
    after = table.arcs.copy()
    after["target"] += table.states
    for side in ("upper", "lower"):
        after[side][is_a_letter[after[side]]] = EPSILON
    starts = np.unique(table.sources[has_letter])
    crossings = new_arcs(starts + table.states, table.label_of[STEM])
    sources = np.concatenate([table.sources[~has_letter], starts, table.sources + table.states])
    arcs = np.concatenate([table.arcs[~has_letter], crossings, after])
    finals = np.concatenate([np.full(table.states, NOT_FINAL), table.finals])
    return compact(optimize(ArcTable.packed(table.alphabet, sources, arcs, finals)))


def guessed_entries(lexicon: Component, typed: Collection[str]) -> ArcTable:
    """Entries shaped like the lexicon's, for any stem. Shorter stems are lighter."""
    own = {symbol for symbol in lexicon.table.alphabet if symbol.isalpha() and symbol.islower()}
    given = {symbol for symbol in typed if is_letter(symbol) or symbol.isdigit()}
    small = {symbol.lower() for symbol in given}  # the capitals may be those of `capitals`, or of a rule
    letter = union(weighted(one_of(small), COST_OF_A_LETTER), weighted(one_of(given - small), COST_OF_A_CAPITAL))
    other = union(letter, weighted(one_of(own - small), COST_OF_A_CHANGED_LETTER))
    # Written into the lexicon, a stem would be split by longest match.
    stems = aligned_difference(concat(letter, star(other)), missed_matches(Digraphs(given | own).letters))
    return substituted(_template(lexicon.table), string([STEM]), stems)


class Listing(NamedTuple):
    lexicon: Component
    upper: str
    lower: str
    line: int


def listings(stem: str, lexicons: Iterable[Component]) -> Iterator[Listing]:
    """The entries with the stem on either side, perhaps between tags or boundaries. An ending is no stem."""
    stem = _as_seen(stem)
    helpers = r"(?:<[^<>\s]+>|\{[^{}\s]+\}|\[[^\[\]\s]+\]|[\^>#=])"
    pattern = re.compile(rf"(?:{helpers}|[^\s+]+\+)*?{re.escape(stem)} ?(?:$|[{re.escape(BOUNDARIES)}{{\[%\d])")
    for lexicon in lexicons:
        if stem in _as_seen(f"{lexicon.details['uppers']} {lexicon.details['lowers']}"):
            for upper, lower, line in lexicon.entries():
                if any(pattern.match(_as_seen(side)) for side in (upper, lower)[: 2 if lexicon.stem_count else 1]):
                    yield Listing(lexicon, upper, lower, line)


def _as_seen(text: str) -> str:
    return text if text.isascii() else _UNSEEN.sub("", nfc(text))

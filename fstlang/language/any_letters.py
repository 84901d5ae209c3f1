"""The open end of a guesser."""

import string
from unicodedata import category

from fstlang.base.symbols import FIRST_SYMBOL, IDENTITY, MARKED_LETTER, Inventory, is_reserved, is_tag
from fstlang.fst.atoms import numbered
from fstlang.fst.table import ArcTable
from fstlang.language.syntax import AnyLetters

COST_OF_A_RARE_LETTER = 7.0  # about one in a thousand
# No machine can tell an unknown letter from an unknown sign, so the usual signs are made known.
_SIGNS = frozenset(
    [*string.punctuation, *string.digits, *" \t\n\r\u00a0«»¡¿·§°£€।。、，؟،", *map(chr, range(0x2010, 0x2027))]
)


def any_letters(node: AnyLetters, grammar: ArcTable, inventory: Inventory) -> ArcTable:
    """A capital or a modifier letter that the grammar names and never writes is taken for an archiphoneme.

    Capitals come only first, unless they are common in the stems: each letter is an arc at very many states.
    """
    written = {grammar.symbol(label) for label in grammar.labels_on("lower") if label >= FIRST_SYMBOL}
    known = {symbol for symbol in (*grammar.alphabet, *inventory.symbols, *_SIGNS) if not is_reserved(symbol)}
    alphabet, label_of = numbered(known.union(node.costs) - {MARKED_LETTER})
    first, later = [(IDENTITY, IDENTITY, 1, node.cost_of_others)], [(IDENTITY, IDENTITY, 1, node.cost_of_others)]
    for symbol in alphabet:
        is_letter = symbol[0].isalpha() and (symbol in written or category(symbol[0]) in ("Ll", "Lo"))
        if (symbol in node.costs and not symbol.isspace()) or (is_letter and not is_tag(symbol)):
            first.append((label_of[symbol], label_of[symbol], 1, cost := node.costs.get(symbol, node.cost_of_others)))
            later += first[-1:] if not symbol.isupper() or cost < COST_OF_A_RARE_LETTER else []
    return ArcTable.from_rows(alphabet, [first, later], {1: 0})

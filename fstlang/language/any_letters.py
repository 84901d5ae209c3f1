"""The open end of a guesser."""

import string

from fstlang.base.symbols import FIRST_SYMBOL, IDENTITY, MARKED_LETTER, Inventory, is_reserved, is_tag
from fstlang.fst.atoms import numbered
from fstlang.fst.table import ArcTable
from fstlang.language.syntax import AnyLetters

# No machine can tell an unknown letter from an unknown sign, so the usual signs are made known.
_SIGNS = frozenset(
    [*string.punctuation, *string.digits, *" \t\n\r\u00a0«»¡¿·§°£€।。、，؟،", *map(chr, range(0x2010, 0x2027))]
)


def any_letters(node: AnyLetters, grammar: ArcTable, inventory: Inventory) -> ArcTable:
    """A capital that the grammar names and never writes is taken for an archiphoneme."""
    written = {grammar.symbol(label) for label in grammar.labels_on("lower") if label >= FIRST_SYMBOL}
    known = {symbol for symbol in (*grammar.alphabet, *inventory.symbols, *_SIGNS) if not is_reserved(symbol)}
    alphabet, label_of = numbered(known.union(node.costs) - {MARKED_LETTER})
    costs = {IDENTITY: node.cost_of_others}
    for symbol in alphabet:
        is_letter = symbol[0].isalpha() and not is_tag(symbol) and (symbol in written or not symbol.isupper())
        if symbol in node.costs or is_letter:
            costs[label_of[symbol]] = node.costs.get(symbol, node.cost_of_others)
    arcs = [(label, label, 1, cost) for label, cost in costs.items()]
    return ArcTable.from_rows(alphabet, [arcs, arcs], {1: 0})

"""Arc tables as records, and the checks that make a stored table safe to hand to a kernel."""

from itertools import pairwise

from fstlang.base.model import Record, require, stored_bytes, stored_texts
from fstlang.base.symbols import FIRST_SYMBOL, FLAG_PREFIX, Flag, is_reserved
from fstlang.fst._table import is_valid
from fstlang.fst.table import ARC_BYTES, ArcTable


def table_record(table: ArcTable) -> Record:
    return {
        "alphabet": list(table.alphabet),
        "offsets": table.offsets,
        "arcs": table.arcs.view("<i4"),  # four numbers an arc; the fourth holds a float's bits
        "finals": table.finals,
    }


def stored_table(record: Record) -> ArcTable:
    alphabet = stored_texts(record["alphabet"])
    offsets, arcs = stored_bytes(record["offsets"], "<i4"), stored_bytes(record["arcs"], "<i4")
    finals = stored_bytes(record["finals"], "<f4")
    require(all(first < second for first, second in pairwise(("", *alphabet))), "the alphabet is out of order")
    for symbol in filter(is_reserved, alphabet):
        require(symbol > FLAG_PREFIX and (symbol[1].isalpha() or Flag.parse(symbol)), "a flag is malformed")
    require(len(finals) and len(offsets) == len(finals) + 4 and len(arcs) % ARC_BYTES == 0, "the states do not add up")
    table = ArcTable(alphabet, (offsets, arcs, finals))
    require(is_valid(table, FIRST_SYMBOL + len(alphabet)), "an arc is out of range or out of order")
    return table

"""OpenFst's binaries and archives, and what their labels mean: rows of a symbol table, bytes or code points."""

import re
from collections.abc import Callable, Mapping

import numpy as np

from fstlang.base.diagnostics import FstlangError, placed, shortened
from fstlang.base.symbols import BYTE_SYMBOLS, FIRST_SYMBOL, byte_symbols, encoded
from fstlang.fst.algebra.rational import concat
from fstlang.fst.atoms import string
from fstlang.fst.lookup.rewriting import WHOLE_WORDS, keeps_to_words
from fstlang.fst.table import NOT_FINAL, SIDES, Arc, ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.notations.machines.att import for_openfst, openfst_names, unescaped
from fstlang.notations.machines.foreign_arcs import with_symbols_of_ours
from fstlang.notations.machines.openfst_layout import (
    Cursor,
    Stored,
    SymbolTable,
    check_weights,
    machine_bytes,
    read_members,
    with_places,
)
from fstlang.notations.machines.runtimes import notice, respelt_arcs

# A machine of bytes that needs more steps to become one of letters takes nearly any letter, and keeps its bytes.
DECODING_STEPS = 300_000
_GENERATED = 0xF0000  # Pynini and Thrax number their [symbols] from here on
_EDGES = {0xF8FE: "[BOS]", 0xF8FF: "[EOS]"}
_BUILT_IN_TABLES = ("**Byte", "**UTF8")  # which old versions of those attach
_OF_WHOLE_WORDS = "fstlang: whole words"  # as the name of a symbol table, which no operation of OpenFst heeds
_NUMBERED = re.compile(r"\[([1-9][0-9]{0,8})\]")

Warn = Callable[[str, str], None]


def _warn(message: str, hint: str) -> None:
    notice(f"{message}; {hint}")


def machines_in(
    data: bytes, name: str, beside: Mapping[int, str] | None = None, warn: Warn = _warn
) -> list[Transducer]:
    """Each named by its key, if it has one. `beside` is the symbol table for a side that has none."""
    rest, key = Cursor(data), ""
    try:
        with placed(name):
            members = list(read_members(rest))
            if not members or len(dict(members)) < len(members):
                raise FstlangError("two machines of this archive have one key" if members else "this archive is empty")
    except ValueError as error:
        fault = str(error) or "its states do not add up"
        message = f"this OpenFst binary may be cut short, or is damaged after byte {rest.at:,}: {fault}"
        raise FstlangError(message, name, "copy or save it again") from None
    machines = []
    for key, stored in members:
        try:
            with placed(name):
                machines.append(Transducer(_table_of(stored, beside, warn), key))
        except ValueError as error:
            raise FstlangError(f"{shortened(key) if key else 'this machine'} is damaged: {error}", name) from None
    return machines


def _table_of(stored: Stored, beside: Mapping[int, str] | None, warn: Warn) -> ArcTable:
    table, *attached = stored
    check_weights(table.weights, table.finals)
    listed = [found.symbols if found and not found.name.startswith(_BUILT_IN_TABLES) else beside for found in attached]
    if listed[0] and not listed[1] and table.is_acceptor:  # fstcompile --acceptor keeps one table
        listed[1] = listed[0]
    bare = [np.unique(table.side(side)).tolist() for side, symbols in zip(SIDES, listed, strict=True) if not symbols]
    labels = set[int]().union(*bare) - {0}
    if min(labels, default=0) < 0:
        raise ValueError("a label is negative")
    if {1, 2} <= labels and not labels.issuperset(range(1, 128)):
        hint = "if they number symbols, compile it with --keep_isymbols --keep_osymbols, or put their table beside it"
        warn("this machine has no symbol table, and its labels are read as code points", hint)
    keeps_bytes = False
    if len(bare) == 2 and _seem_bytes(table, labels):
        if letters := _in_code_points(table):
            table, labels = letters, set(np.union1d(letters.side("upper"), letters.side("lower")).tolist())
        keeps_bytes = not letters
    spelt = {
        label: BYTE_SYMBOLS[label] if keeps_bytes and label in BYTE_SYMBOLS else _symbol(label) for label in labels
    }
    named = [{number: unescaped(text) for number, text in symbols.items()} if symbols else spelt for symbols in listed]
    table = with_symbols_of_ours(*with_places(table, [{**symbols, 0: ""} for symbols in named]))
    is_of_words = any(found and found.name == _OF_WHOLE_WORDS for found in attached)
    return concat(string([WHOLE_WORDS]), table) if is_of_words else table


def _symbol(label: int) -> str:
    is_letter = label < _GENERATED and not 0xD800 <= label < 0xE000
    return _EDGES.get(label) or (chr(label) if is_letter else f"[{label}]")


def _seem_bytes(table: ArcTable, labels: set[int]) -> bool:
    """Not if they are code points. Those of Latin-1 alone have no controls, and are not in the order of UTF-8."""
    if any(0xFF < label < _GENERATED and label not in _EDGES for label in labels):
        return False
    if not labels.isdisjoint(range(0x80, 0xA0)):
        return True
    high, sources = labels.intersection(BYTE_SYMBOLS), table.sources
    if high.isdisjoint(range(0xA0, 0xC0)) or high.isdisjoint(range(0xC2, 0xF5)):
        return False
    for side in map(table.side, SIDES):
        is_lead, goes_on = (side >= 0xC0) & (side <= 0xFF), (side >= 0x80) & (side < 0xC0)
        inside = table.targets[is_lead]
        breaks_off = np.isin(sources, inside) & (side != 0) & ~goes_on
        if breaks_off.any() or (table.finals[inside] != NOT_FINAL).any():
            return False
    return True


def _after_byte(begun: bytes, label: int) -> tuple[bytes, int] | None:
    """The bytes of a letter that is not yet whole, and the code point of one that is; or None if it is not UTF-8."""
    if not label or (not begun and label not in BYTE_SYMBOLS):
        return begun, label
    if not (0x80 <= label < 0xC0 if begun else 0xC2 <= label < 0xF5):
        return None
    begun += bytes([label])
    if len(begun) < 2 + (begun[0] >= 0xE0) + (begun[0] >= 0xF0):
        return begun, 0
    letter = begun.decode(errors="ignore")
    return (b"", ord(letter)) if letter else None


def _in_code_points(table: ArcTable) -> ArcTable | None:
    """Each state also holds the letters begun on both sides. None if that is too large.

    A letter is held back while only the other side goes on with its own, so that the two come to share an arc.
    """
    is_high = [(side >= 0x80) & (side <= 0xFF) for side in map(table.side, SIDES)]
    steps = DECODING_STEPS + len(table.arcs) + int((is_high[0] | is_high[1]).sum())
    has_upper, has_lower = (set(table.sources[table.side(side) != 0].tolist()) for side in SIDES)
    found = [(0, b"", b"", 0, 0)]
    numbers, finals = {found[0]: 0}, {}
    rows: list[list[Arc]] = []
    for state, upper_begun, lower_begun, upper_held, lower_held in found:
        if not (upper_begun or lower_begun):
            finals[len(rows)] = float(table.finals[state])
        row: list[Arc] = []
        for upper, lower, target, weight in table.leaving(state):
            steps -= 1
            if (above := _after_byte(upper_begun, upper)) and (below := _after_byte(lower_begun, lower)):
                up, down = above[1] or upper_held, below[1] or lower_held
                held = (
                    up * bool(below[0] and target not in has_upper),
                    down * bool(above[0] and target not in has_lower),
                )
                if (reached := (target, above[0], below[0], *held)) not in numbers:
                    numbers[reached] = len(found)
                    found.append(reached)
                row.append((up - held[0], down - held[1], numbers[reached], weight))
        if steps < 0:
            return None
        rows.append(row)
    return ArcTable.from_rows((), rows, finals)


def _own_label(symbol: str) -> int | None:
    """Of a symbol that `_symbol` made for a label that is no letter."""
    labels = [*_EDGES, int(found[1])] if (found := _NUMBERED.fullmatch(symbol)) else _EDGES
    return next((label for label in labels if _symbol(label) == symbol), None)


def as_binary(model: Transducer, format_name: str) -> bytes:
    """The name is `vector` or `const`, and then `-bytes` or `-utf8` unless it is to have symbol tables."""
    layout, _, labels = format_name.partition("-")
    table = for_openfst(model, model.table)
    if not labels:
        names = openfst_names(table)
        numbers = [0, 0, 0, *range(1, len(table.alphabet) + 1)]
        symbols = dict(enumerate([names[0], *names[FIRST_SYMBOL:]]))
        attached = SymbolTable(_OF_WHOLE_WORDS if keeps_to_words(model.table) else "", symbols)
        return machine_bytes(table, numbers, layout, [attached, attached])
    if labels == "utf8" and not set(BYTE_SYMBOLS.values()).isdisjoint(table.alphabet):
        raise FstlangError(f"{model.name} reads bytes, which are not code points", hint=f"use {layout}-bytes")
    split = byte_symbols if labels == "bytes" else list
    pieces = {s: split(s) for s in table.alphabet if not _own_label(s) and len(encoded(s)) > 1}
    table = respelt_arcs(table, pieces, pieces)
    codes = [_own_label(s) or (encoded(s)[0] if labels == "bytes" else ord(s[0])) for s in table.alphabet]
    return machine_bytes(table, [0, 0, 0, *codes], layout, [])

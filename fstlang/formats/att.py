"""Machines as text: AT&T's format in HFST's and OpenFst's conventions, and the Prolog that foma and xfst write."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fstlang.automata.alphabet import used_symbols
from fstlang.automata.atoms import numbered
from fstlang.automata.directions import as_read_from, one_way_flags
from fstlang.automata.flags import eliminate_flags
from fstlang.automata.optimize import tidy
from fstlang.automata.table import NOT_FINAL, Arc, ArcTable, format_weight
from fstlang.automata.transducer import Transducer
from fstlang.diagnostics import FstlangError, FstlangWarning, Source
from fstlang.formats.sources import module_of_models
from fstlang.language.literals import NUMBER, weight_of
from fstlang.symbols import ANY_UNKNOWN, IDENTITY, RESERVED, SAME_UNKNOWN, UNKNOWN, Flag

if TYPE_CHECKING:
    from fstlang.formats.sources import Loader
    from fstlang.language.syntax import Module

HFST_EPSILONS = ("@0@", "@_EPSILON_SYMBOL_@")
_ESCAPES = {" ": "@_SPACE_@", "\t": "@_TAB_@"}
_PROLOG_SYMBOL = r'"((?:\\.|[^"\\])*)"'
_PROLOG = re.compile(
    rf"arc\([^,]*,\s*(\d+),\s*(\d+),\s*{_PROLOG_SYMBOL}(?::{_PROLOG_SYMBOL})?(?:,\s*({NUMBER}))?\)\."
    rf"|final\([^,]*,\s*(\d+)(?:,\s*({NUMBER}))?\)\.|symbol\([^,]*,\s*{_PROLOG_SYMBOL}\)\.|network\(.*\)\.|[#%].*|"
)

TextArc = tuple[int, int, str, str, float]  # source, target, upper, lower, weight; an empty side is epsilon


def table_of_arcs(
    start: int, arcs: Sequence[TextArc], finals: Mapping[int, float], known: Iterable[str] = ()
) -> ArcTable:
    """From states with any numbers, and symbols as other tools spell them."""
    written = {side for arc in arcs for side in arc[2:4]}.union(known)
    ours = {text: flag.symbol if (flag := Flag.parse(text)) else text for text in written - {SAME_UNKNOWN, ANY_UNKNOWN}}
    alphabet, label_of = numbered(ours.values())
    labels = {text: label_of[symbol] for text, symbol in ours.items()} | {SAME_UNKNOWN: IDENTITY, ANY_UNKNOWN: UNKNOWN}
    states = {
        old: new for new, old in enumerate(dict.fromkeys([start, *finals, *(end for arc in arcs for end in arc[:2])]))
    }
    rows: list[list[Arc]] = [[] for _ in states]
    for source, target, upper, lower, weight in arcs:
        sides = [labels[side] if upper == lower or side != SAME_UNKNOWN else UNKNOWN for side in (upper, lower)]
        rows[states[source]].append((sides[0], sides[1], states[target], weight))
    return tidy(ArcTable.from_rows(alphabet, rows, {states[state]: weight for state, weight in finals.items()}))


def read_att(paths: Sequence[Path], loader: Loader) -> Module:
    source = loader.foreign_text_of(paths[0])
    if not source.text.strip():
        loader.report.warn("this machine is empty", source.span(0, 0), "did the program that wrote it fail?")
    return module_of_models(paths[0], [Transducer(table_in(source, loader), paths[0].stem)])


def table_in(source: Source, loader: Loader) -> ArcTable:
    arcs: list[TextArc] = []
    finals: dict[int, float] = {}
    first_state = None
    for index, line in enumerate(source.text.split("\n")):
        if not line.strip():
            continue
        fields = _fields(line)
        is_final = len(fields) <= 2
        weights = [field.strip().replace(",", ".") for field in fields[1 if is_final else 4 :]]
        if line.strip() == "--":
            raise FstlangError(
                "this file holds more than one machine", source.line_span(index), "give each a file of its own"
            )
        if (
            not all(re.fullmatch(r" *\d{1,18} *", state) for state in fields[: 1 if is_final else 2])
            or len(fields) > 5
            or not all(re.fullmatch(f"{NUMBER}|Infinity", weight) for weight in weights)
        ):
            hint = "a line is `source target upper lower` or `state`, each with an optional weight"
            raise FstlangError("this line is not in AT&T format", source.line_span(index), hint)
        first_state = int(fields[0]) if first_state is None else first_state
        if weights == ["Infinity"]:
            continue
        weight = weight_of(weights[0], source.line_span(index)) if weights else 0.0
        if is_final:
            finals[int(fields[0])] = weight
        else:
            arcs.append((int(fields[0]), int(fields[1]), fields[2], fields[min(3, len(fields) - 1)], weight))
    written = {side for arc in arcs for side in arc[2:4]}
    names = _meanings(written, source, loader)
    arcs = [(here, there, names[upper], names[lower], weight) for here, there, upper, lower, weight in arcs]
    # HFST and foma start at state 0, OpenFst at the first state written.
    is_hfst = not written.isdisjoint(HFST_EPSILONS) and any(arc[0] == 0 for arc in arcs)
    return table_of_arcs(0 if is_hfst else first_state or 0, arcs, finals)


def _fields(line: str) -> list[str]:
    """Between tabs a space may be a symbol, or part of one. At the end of a line it is more often left over."""
    if "\t" not in line:
        return line.split()
    fields = line.rstrip("\t").split("\t")
    if len(fields) == 4 and fields[2] != fields[3]:
        fields[3] = fields[3].rstrip(" ") or " "
    while len(fields) not in (1, 3, 4) and not fields[-1].strip(" "):
        fields.pop()
    return fields


def _meanings(written: set[str], source: Source, loader: Loader) -> dict[str, str]:
    """Each label's symbol. OpenFst's bare numbers are looked up in the .syms file beside the machine."""
    names = {text: text for text in written}
    table_path = Path(source.name).with_suffix(".syms")
    if written and all(map(str.isdecimal, written)) and loader.files.exists(table_path):
        listed = {row[-1]: row[0] for row in map(str.split, loader.files.read(table_path).text.split("\n")) if row}
        if not written <= set(listed.values()):
            names = {number: "" if number == "0" else listed.get(number, number) for number in written}
    epsilons: tuple[str, ...] = HFST_EPSILONS if not written.isdisjoint(HFST_EPSILONS) else ("<eps>", "<epsilon>")
    # lt-print ends each arc with a tab, and writes ε for nothing. Beside other Greek letters it may well be one.
    is_greek = any(re.fullmatch("[α-δζ-ω]", text) for text in written)
    if "ε" in written and epsilons != HFST_EPSILONS and "\t\n" in source.text and not is_greek:
        epsilons = ("ε",)
    for text, name in names.items():
        for character, escape in (*_ESCAPES.items(), (":", "@_COLON_@")):
            name = name.replace(escape, character)
        names[text] = "" if name in epsilons else name
    return names


def table_in_prolog(source: Source) -> ArcTable:
    def symbol(text: str, unknown: str) -> str:
        return {"0": "", "?": unknown, "%0": "0", "%?": "?"}.get(text, re.sub(r"\\(.)", r"\1", text))

    arcs: list[TextArc] = []
    finals, known = {}, []
    for index, line in enumerate(source.text.split("\n")):
        place = source.line_span(index)
        if not (fact := _PROLOG.fullmatch(line.strip())):
            raise FstlangError("this is not a fact about a network", place, "expected network, symbol, arc or final")
        if fact[1]:
            sides = (
                [symbol(fact[3], SAME_UNKNOWN)] * 2
                if fact[4] is None
                else [symbol(fact[at], ANY_UNKNOWN) for at in (3, 4)]
            )
            arcs.append((int(fact[1][:18]), int(fact[2][:18]), sides[0], sides[1], weight_of(fact[5] or "0", place)))
        elif fact[6]:
            finals[int(fact[6][:18])] = weight_of(fact[7] or "0", place)
        elif fact[8]:
            known.append(symbol(fact[8], ""))
    return table_of_arcs(0, arcs, finals, known)


def table_to_export(model: Transducer, format_name: str) -> ArcTable:
    if bad := [symbol for symbol in model.table.alphabet if "\n" in symbol or "\r" in symbol]:
        raise FstlangError(f"{format_name} cannot hold the symbol {bad[0]!r}")
    return model.table


def _names(table: ArcTable, epsilon: str) -> list[str]:
    symbols = [symbol.removeprefix(RESERVED).translate(str.maketrans(_ESCAPES)) for symbol in table.alphabet]
    return [epsilon, SAME_UNKNOWN, ANY_UNKNOWN, *symbols]


def _lines(table: ArcTable, names: list[str]) -> Iterator[str]:
    def cost(weight: float) -> str:
        return f"\t{format_weight(weight)}" if table.is_weighted else ""

    for state, final in enumerate(table.finals.tolist()):
        for upper, lower, target, weight in table.leaving(state):
            yield f"{state}\t{target}\t{names[upper]}\t{names[lower]}{cost(weight)}\n"
        if final != NOT_FINAL:
            yield f"{state}{cost(final)}\n"


def as_att(model: Transducer) -> bytes:
    table = table_to_export(model, "AT&T text")
    names = _names(table, HFST_EPSILONS[0])
    # The format has no alphabet. Arcs into a dead state keep the unknown-symbol arcs from matching these symbols.
    unused = sorted(set(table.alphabet) - used_symbols(table)) if table.is_open else []
    dead = (f"0\t{table.states}\t{names[table.label_of[s]]}\t{names[table.label_of[s]]}\n" for s in unused)
    return "".join([*_lines(table, names), *dead]).encode()


def _for_openfst(model: Transducer) -> ArcTable:
    table = table_to_export(model, "OpenFst")
    if one_way_flags(table):
        notice = "OpenFst has no one-way paths: this file parses as the model does, and generates all that it parses"
        warnings.warn(notice, FstlangWarning, stacklevel=1)
    table = eliminate_flags(as_read_from(table, "lower"))
    if table.is_open:
        hint = "compose it with a lexicon, or with the set of letters that it will meet"
        raise FstlangError(f"{model.name} has arcs for any other symbol, which OpenFst cannot express", hint=hint)
    return table


def as_openfst(model: Transducer) -> bytes:
    table = _for_openfst(model)
    return "".join(_lines(table, _names(table, "<eps>"))).encode()


def as_symbol_table(model: Transducer) -> bytes:
    epsilon, _, _, *symbols = _names(_for_openfst(model), "<eps>")
    return "".join(f"{symbol}\t{number}\n" for number, symbol in enumerate([epsilon, *symbols])).encode()

"""xfst's compile-replace: what one side spells between ^[ and ^] is an expression, and gives way to its value.

The algorithm is that of Beesley and Karttunen (2000). Each ^[ must be closed, with no loop and no unknown symbol before
its ^]. Every delimited path is listed, which is exponential in the states at worst, and each distinct expression is
compiled once.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, Report, Source, Span, placed
from fstlang.base.files import Files
from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, Flag
from fstlang.fst.algebra.optimization import minimize
from fstlang.fst.algebra.rational import concat_unoptimized, spliced, union, weighted
from fstlang.fst.algebra.relations import cross, invert, project
from fstlang.fst.atoms import EMPTY_STRING, string
from fstlang.fst.table import NOT_FINAL, ArcTable, Side
from fstlang.language.compiler import Compiler
from fstlang.language.syntax import Definition, Module, Node
from fstlang.notations.xerox.environment import Environment
from fstlang.notations.xerox.regex import read_regex

OPENING, CLOSING = "^[", "^]"
_ENDLESS = f"infinitely many strings stand between {OPENING} and {CLOSING}"
_ENDLESS_HINT = "leave out loops and ? between them"


class _Stretch(NamedTuple):
    """A path from an opening to its closing."""

    source: int
    target: int
    pairs: tuple[tuple[int, int], ...]
    weight: float


def compile_replace(node: Node, side: Side, line: Span, environment: Environment, files: Files) -> ArcTable | None:
    """None if the network has errors, which are reported. Only its paths tell the expressions, so it is built now."""
    compiler = Compiler(Module(line.source), files, Report())

    def table_of(body: Node) -> ArcTable | None:
        definition = Definition(line, line.text, "define", body)
        is_sound = compiler.build(definition)
        compiler.report.raise_errors()
        return compiler.evaluator.table(body) if is_sound else None

    @cache
    def value_of(text: str) -> ArcTable | None:
        if not text.strip():
            return EMPTY_STRING
        inner = environment.for_generated_text()
        try:
            body = read_regex(Source(line.source.name, text).span(0, len(text)), inner)
            inner.report.raise_errors()
            value = table_of(body)
        except FstlangError as error:
            message = f"cannot compile {OPENING}{text}{CLOSING}: {error.diagnostics[0].message}"
            raise FstlangError(message, line, "mend the entries that spell it") from None
        for symbol in inner.symbols:
            environment.note_symbol(symbol, line)
        return value and project(value, side)

    if (whole := table_of(node)) is None:
        return None
    with placed(line):
        table = minimize(whole if side == "lower" else invert(whole))
        if OPENING not in table.alphabet:
            hint = f'declare {OPENING} and {CLOSING} in Multichar_Symbols, or write "{OPENING}" and "{CLOSING}"'
            environment.report.warn(f"this changes nothing, as there is no symbol {OPENING}", line, hint)
            return whole
        between = " " if environment.variables.get("retokenize") == "OFF" else ""
        parts: dict[tuple[int, int], list[ArcTable]] = {}
        for source, target, pairs, weight in _stretches(table):
            flags = [(up, down) for up, down in _spelt(table, pairs) if Flag.parse(up) or Flag.parse(down)]
            kept, expression = (
                [symbol for symbol in symbols if symbol and not Flag.parse(symbol)]
                for symbols in zip(*_spelt(table, pairs), strict=True)
            )
            if (value := value_of(between.join(expression[1:-1]))) is None:
                return None
            lead = string(*([s if Flag.parse(s) else "" for s in (pair[at] for pair in flags)] for at in (0, 1)))
            parts.setdefault((source, target), []).append(
                concat_unoptimized(lead, weighted(cross(string(kept), value), weight))
            )
        rest = table.only_arcs(table.side("lower") != table.label_of[OPENING])
        result = spliced(rest, [(source, union(*tables), target) for (source, target), tables in parts.items()])
    return result if side == "lower" else invert(result)


def _spelt(table: ArcTable, pairs: tuple[tuple[int, int], ...]) -> list[tuple[str, str]]:
    return [(table.symbol(up) if up else "", table.symbol(down) if down else "") for up, down in pairs]


def _stretches(table: ArcTable) -> Iterator[_Stretch]:
    opening, closing = table.label_of[OPENING], table.label_of.get(CLOSING)
    leaving = cache(table.leaving)
    is_opening = table.side("lower") == opening
    pending = [
        (_Stretch(source, target, ((upper, lower),), weight), frozenset([target]))
        for source, (upper, lower, target, weight) in zip(
            table.sources[is_opening].tolist(), table.arcs[is_opening].tolist(), strict=True
        )
    ]
    listed = 0
    while pending:
        stretch, visited = pending.pop()
        if any(EPSILON < label < FIRST_SYMBOL for label in stretch.pairs[-1]):
            raise FstlangError(_ENDLESS, hint=_ENDLESS_HINT)
        if stretch.pairs[-1][1] == closing:
            listed += 1
            if listed > limits.MAX_LISTED_PAIRS:
                raise limits.too_large("expressions to compile", limits.MAX_LISTED_PAIRS)
            yield stretch
            continue
        arcs = leaving(stretch.target)
        if table.finals[stretch.target] != NOT_FINAL or any(arc[1] == opening for arc in arcs):
            text = "".join(lower for _, lower in _spelt(table, stretch.pairs))
            raise FstlangError(f"{text} is not closed", hint=f"end each expression with the one symbol {CLOSING}")
        for upper, lower, target, weight in arcs:
            if target in visited and lower != closing:
                raise FstlangError(_ENDLESS, hint=_ENDLESS_HINT)
            longer = _Stretch(stretch.source, target, (*stretch.pairs, (upper, lower)), stretch.weight + weight)
            pending.append((longer, visited | {target}))

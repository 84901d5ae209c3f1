"""A lexc file as a network whose states are its lexicons."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Source, Span, did_you_mean
from fstlang.language import syntax
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, span_of, terminals_of
from fstlang.language.loader import Loader
from fstlang.language.syntax import Definition, Module, Node
from fstlang.notations.foreign import check_flags, long_symbols
from fstlang.notations.lexc import lexer
from fstlang.notations.lexc.entries import Plain, plain_lines, sides_of, unusual_entry, weight_in
from fstlang.notations.lexc.spelling import Spelling
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.environment import Environment
from fstlang.notations.xerox.operators import LIVE_FLAGS
from fstlang.notations.xerox.regex import read_regex
from fstlang.notations.xerox.script_files import ScriptFiles

END = "#"
ROOT = "Root"

_TERMINALS = terminals_of(SYMBOL=f"(?s:{lexer.LONG_SYMBOL})", NAME=lexer.NAME, MULTICHAR_WORD=f"(?:{lexer.MULTICHAR})")
_END_BEFORE_ENTRIES = re.compile(r"\n[ \t]*(END)[ \t]*(?:!.*)?\n(?=(?:[^!;]++|!.*)*+;)")


def read_lexc(sources: Sequence[Source], environment: Environment) -> Node:
    return LexcReader(environment).read(sources)


def read_lexc_files(paths: Sequence[Path], loader: Loader) -> Module:
    environment = Environment(loader.report, Dialect.HFST)
    sources = [loader.foreign_text_of(path) for path in paths]
    environment.read_file = ScriptFiles(sources[0].folder, loader, environment, read_lexc).read
    network = read_lexc(sources, environment)
    environment.check_bare_words()
    check_flags(environment.symbols, loader.report)
    body = LIVE_FLAGS(network.span, network) if environment.flags else network
    root = Definition(network.span, ROOT, "lexicon", body)
    return Module(sources[0], definitions=[root], symbols=long_symbols(environment.symbols), scope={ROOT: root})


@dataclass
class _Group:
    """The entries of one file that lead from one lexicon to one other."""

    source: Source
    lexicon: str
    continuation: str
    forms: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    glosses: dict[int, str] = field(default_factory=dict)

    def place_of(self, entry: int) -> Span:
        return self.source.line_span(self.lines[entry])

    def weights(self) -> list[float]:
        """Empty if there are none."""
        given = {at: weight_in(gloss, self.place_of(at)) for at, gloss in self.glosses.items()}
        return [given.get(at, 0.0) for at in range(len(self.forms))] if any(given.values()) else []


class _Sections:
    def start(self, _noflags: Token | None, *rest: Any) -> Any:
        return rest[:-1], rest[-1]

    def multichar(self, *tokens: Token) -> Any:
        return LexcReader.multichar, tokens

    def definitions(self, _keyword: Token, *pairs: tuple[Token, Token]) -> Any:
        return LexcReader.definitions, [token for pair in pairs for token in pair]

    def definition(self, *tokens: Token) -> Any:
        return tokens

    def lexicon(self, *tokens: Token) -> Any:
        return LexcReader.lexicon, tokens


class LexcReader:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.report = environment.report
        self.as_foma = not environment.is_hfst
        self.spelling = Spelling(self.report, as_foma=self.as_foma)
        self.lexicons: dict[str, Span] = {}
        self.groups: dict[tuple[Source, str], dict[str, _Group]] = {}
        self.links: list[syntax.Link] = []

    def read(self, sources: Sequence[Source]) -> Node:
        for source in sources:
            self._read_file(source)
        if not self.lexicons:
            raise FstlangError("there is no LEXICON here", sources[0].name, "begin with LEXICON Root")
        for symbol, span in self.spelling.declared.items():
            self.environment.note_symbol(symbol, span)
        self._check_expressions()
        self._link_groups()
        start = ROOT if ROOT in self.lexicons else next(iter(self.lexicons))
        return syntax.Network(
            self.lexicons[start],
            start,
            dict.fromkeys([END, *self._undefined_ends()], 0.0),
            tuple(self.links),
            self.lexicons,
        )

    def _check_expressions(self) -> None:
        """They are the only links so far. To HFST their `?` is no flag."""
        flags = frozenset(() if self.as_foma else self.environment.flags)
        for link in self.links:
            self.spelling.check_expression(link.label)
            link.label = self.environment.survey.without_flags_as_any(
                self.environment.with_edge_spelt(link.label), flags
            )

    def _link_groups(self) -> None:
        """All forms are decoded and checked at once, since there may be as many groups as entries."""
        inventory = self.spelling.inventory()
        groups = [group for by_continuation in self.groups.values() for group in by_continuation.values()]
        sides = self.spelling.decoded([side for group in groups for form in group.forms for side in sides_of(form)])
        starts = [0, *accumulate(2 * len(group.forms) for group in groups)]
        for group, (start, end) in zip(groups, pairwise(starts), strict=True):
            place, uppers, lowers = group.place_of(0), sides[start:end:2], sides[start + 1 : end : 2]
            costs = group.weights() if group.glosses and not self.as_foma else []
            entries = syntax.Entries(place, uppers, None if lowers == uppers else lowers, costs, group.lines, inventory)
            self.links.append(syntax.Link(place, group.lexicon, group.continuation, entries))

        def place_of(side: int) -> Span:
            at = bisect_right(starts, side) - 1
            return groups[at].place_of((side - starts[at]) // 2)

        self.spelling.check(sides, place_of)

    def _undefined_ends(self) -> list[str]:
        """Warn of continuations that lead nowhere. foma ends the word there; HFST drops it."""
        undefined: dict[str, Span] = {}
        for link in self.links:
            if link.destination not in self.lexicons and link.destination != END:
                undefined.setdefault(link.destination, link.span)
        effect = "foma ends the word here" if self.as_foma else "HFST drops the words that lead to it"
        for at, (name, span) in enumerate(undefined.items()):
            hint = did_you_mean(name, self.lexicons if at < 100 else (), "define it, or end the word with #")
            self.report.warn(
                f"there is no LEXICON {name}, so {effect}", span.narrowed_to(name), hint, "undefined lexicon"
            )
        return list(undefined) if self.as_foma else []

    def _read_file(self, source: Source) -> None:
        text = source.text + "\n"
        if self.environment.dialect is Dialect.FOMA and (idle := _END_BEFORE_ENTRIES.search(text)):
            hint = "remove the END, or what follows it"
            self.report.warn(
                "foma knows no END, and reads on", source.span(*idle.span(1)), hint, "foma and HFST differ"
            )
            text = text[: idle.start(1)] + "   " + text[idle.end(1) :]
        try:
            with building(_Sections()):
                parsed: Any = parser_for(Path(__file__).with_name("lexc.lark"), _Sections, terminals=_TERMINALS).parse(
                    text
                )
        except UnexpectedInput as error:
            place = place_of_error(error, source)
            hint = "a lexc file holds Multichar_Symbols, Definitions (each ending in ;) and LEXICON sections"
            raise FstlangError(f"did not expect {found_at(place)}", place, hint) from None
        sections, end = parsed
        for action, tokens in sections:
            action(self, source, *tokens)
        if end and re.search(r"^\s*[^\s!]", end[3:], re.MULTILINE):
            place = span_of(source, end).narrowed_to("END")
            self.report.warn("what follows END is not read", place, "remove the END if the rest is meant to count")

    def multichar(self, source: Source, _keyword: Token, *symbols: Token) -> None:
        for token in symbols:
            self.spelling.declare(span_of(source, token))

    def definitions(self, source: Source, *tokens: Token) -> None:
        for written, expression in zip(tokens[::2], tokens[1::2], strict=True):
            name, span = written[:-1].strip(), span_of(source, expression)
            place = span_of(source, written).narrowed_to(name)
            body = read_regex(source.span(span.start, span.end - 1), self.environment)
            if (earlier := self.environment.definitions.get(name)) and earlier.span.source is source:
                self.report.warn(
                    f"{name} is defined twice", place, f"this replaces the one at {earlier.span}", "defined twice"
                )
            self.environment.definitions[name] = Definition(place, name, "define", body)
            self.spelling.check_expression(body)

    def lexicon(self, source: Source, header: Token, *entries: Token) -> None:
        name, whole = header.split(None, 1)[1], span_of(source, header)  # both tools keep a % as part of the name
        place = replace(whole, start=whole.end - len(name))
        if (first := self.lexicons.setdefault(name, place)) is not place:
            self.report.warn(
                f"LEXICON {name} is defined twice", place, f"its entries join those at {first}", "defined twice"
            )
        self.groups.setdefault((source, name), {})
        for token in entries:
            span = span_of(source, token)
            if token.type == "PLAIN_LINES":
                self._add(name, plain_lines(token), span)
                continue
            with self.report.collecting("malformed entry"):
                entry = unusual_entry(span, self.report, as_foma=self.as_foma)
                if entry and isinstance(entry.form, Span):
                    weight = 0 if self.as_foma else weight_in(entry.gloss, span)
                    label = syntax.Weighted(span, read_regex(entry.form, self.environment), weight)
                    self.links.append(syntax.Link(span, name, entry.continuation, label))
                elif entry and isinstance(entry.form, str):
                    self._add(name, [(entry.form.replace("%\n", "% "), entry.continuation, entry.gloss)], span)

    def _add(self, lexicon: str, lines: list[Plain], span: Span) -> None:
        groups = self.groups[span.source, lexicon]
        for line, (form, continuation, gloss) in enumerate(lines, span.line_index):
            if continuation:
                group = groups.get(continuation) or groups.setdefault(
                    continuation, _Group(span.source, lexicon, continuation)
                )
                if "weight" in gloss:
                    group.glosses[len(group.forms)] = gloss
                group.forms.append(form)
                group.lines.append(line)

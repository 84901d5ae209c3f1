"""What a grammar says of a sentence: trees, meanings, numbers, charts and a parser's steps."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import FstlangWarning, noting_more_results, printable, shortened
from fstlang.base.limits import LimitError
from fstlang.output.table import NO_RESULT, Formatter, json_line, tsv_line, writes

if TYPE_CHECKING:
    from fstlang.models.grammar.answering import (
        ChartCells,
        Meanings,
        ParseCount,
        ParsedSentence,
        ParserSteps,
        SentenceProbability,
    )
    from fstlang.models.grammar.dependencies import Dependency

SHOWN_TREES = 5


def _why_not(found: ParsedSentence, out: Formatter) -> str:
    lines = str(found.failure).split("\n") if found.failure else []
    return "".join(out.styled(printable(f"  no parse: {line}"), "red") + "\n" for line in lines)


def _heading(found: ParsedSentence, out: Formatter) -> str:
    return out.styled(printable(found.text), "bold") + "\n"


def _probability(logarithm: float | None, name: str) -> dict[str, float]:
    return {} if logarithm is None else {name: float(f"{10**logarithm:.12g}"), "log10_probability": logarithm}


@writes("text")
def trees_text(found: ParsedSentence | Meanings, out: Formatter) -> Iterator[str]:
    yield _heading(found, out) + _why_not(found, out)
    shown = 0
    for shown, tree in enumerate(found.trees(SHOWN_TREES), 1):
        lines = [*found.lines_of(tree), *(out.styled(f"probability {p}", "dim") for p in found.probability_of(tree))]
        yield (found.between_trees if shown > 1 else "") + "".join(f"  {line}\n" for line in lines)
    if shown and not found.options.grammar.default_best:
        advice = ", and --best N shows N" if shown < found.chart.count() else ""
        yield out.styled(f"  {found.tally(shown)}{advice}", "dim") + "\n"


@writes("tsv")
def trees_tsv(found: ParsedSentence | Meanings, _out: Formatter) -> Iterator[str]:
    tree = None
    for text, tree in found.results():
        yield tsv_line(found.text, text, *found.probability_of(tree))
    if tree is None:
        yield tsv_line(found.text, NO_RESULT)


@writes("json")
def trees_json(found: ParsedSentence | Meanings, _out: Formatter) -> str:
    with noting_more_results() as notices:
        results = [
            {"output": text, **_probability(tree.log_probability, "weight"), "tree": tree.as_json()}
            for text, tree in found.results()
        ]
    for notice in notices:
        warnings.warn(notice.message, stacklevel=1)
    has_more = bool(notices) or found.is_cut_by_default
    answer = {"input": found.text, "words": found.chart.words, "results": results, "more": has_more}
    try:
        return json_line({**answer, "failure": found.failure.as_json()} if found.failure else answer)
    except RecursionError:
        raise LimitError("a tree nests too deep for JSON", hint="use --format tsv") from None


@writes("conllu", is_numbered=True)
def trees_conllu(found: ParsedSentence, _out: Formatter) -> Iterator[str]:
    from fstlang.io import conllu

    def written(words: Sequence[Dependency], *comments: str) -> Iterator[str]:
        bare = conllu.sentence_of(found.text, [word.word for word in words]).rows
        rows = [
            row._replace(lemma=word.lemma, xpos=word.tag, head=str(word.head), deprel=word.relation)
            for row, word in zip(bare, words, strict=True)
        ]
        return conllu.write([conllu.ConlluSentence(rows, [*comments])])

    if found.chart.words and found.failure:
        cause = f"no_parse = {found.failure}".replace("\n", "; ")
        if found.options.grammar.rules.has_heads:
            yield from written(words := found.chart.dependencies(), cause, f"joined_pieces = {words.pieces}")
        else:
            rows = conllu.sentence_of(found.text, found.chart.words).rows
            yield from conllu.write([conllu.ConlluSentence(rows, [cause])])
    for number, tree in enumerate(found.trees() if found.chart.words else (), 1):
        yield from written(tree.dependencies(), f"parse = {number}")


@writes("svg")
def trees_svg(found: ParsedSentence, _out: Formatter) -> Iterator[str]:
    if found.failure:
        warnings.warn(f"{shortened(found.text)} has no parse: {found.failure}", FstlangWarning, stacklevel=1)
    return (tree.svg(features=found.options.features) for tree in found.trees(1))


@writes("text")
def number_text(found: ParseCount | SentenceProbability, out: Formatter) -> str:
    return f"{_heading(found, out)}  {found.number_text()}\n{_why_not(found, out)}"


@writes("tsv")
def number_tsv(found: ParseCount | SentenceProbability, _out: Formatter) -> str:
    return tsv_line(found.text, found.number_text())


@writes("json")
def count_json(found: ParseCount, _out: Formatter) -> str:
    return json_line({"input": found.text, "count": "infinite" if (count := found.chart.count()) == inf else count})


@writes("json")
def probability_json(found: SentenceProbability, _out: Formatter) -> str:
    return json_line({"input": found.text, **_probability(found.chart.log_probability(), "probability")})


@writes("text")
def chart_text(found: ChartCells, out: Formatter) -> str:
    return f"{found.chart}\n{_why_not(found, out)}"


@writes("tsv")
def chart_tsv(found: ChartCells, out: Formatter) -> str:
    rows = [
        [found.text, f"{start + 1}-{end}", " ".join(labels)] for (start, end), labels in found.chart.cells().items()
    ]
    return out.table(rows or [[found.text, NO_RESULT]])


@writes("json")
def chart_json(found: ChartCells, _out: Formatter) -> str:
    cells = [
        {"first": start + 1, "last": end, "labels": labels} for (start, end), labels in found.chart.cells().items()
    ]
    return json_line({"input": found.text, "words": found.chart.words, "cells": cells})


@writes("svg")
def chart_svg(found: ChartCells, _out: Formatter) -> str:
    return found.chart.svg()


@writes("text")
def steps_text(found: ParserSteps, out: Formatter) -> str:
    return out.table([["step", "to find" if found.options.trace == "top-down" else "stack", "input"], *found.rows()])


@writes("tsv")
def steps_tsv(found: ParserSteps, out: Formatter) -> str:
    return out.table([[found.text, *row] for row in found.rows()])


@writes("json")
def steps_json(found: ParserSteps, _out: Formatter) -> str:
    return json_line({"input": found.text, "steps": [step._asdict() for step in found.steps()]})

"""Answering sentences with a grammar, in each output format."""

import itertools
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.reports import finite, table_text
from fstlang.apps.cli.streams import json_line, placed_batches, tsv_line
from fstlang.apps.cli.words import NO_RESULT
from fstlang.base.diagnostics import FstlangWarning, noting_more_results, placed, printable, shortened
from fstlang.base.limits import LimitError
from fstlang.base.parallel import ParallelMap
from fstlang.io import conllu
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.parses import Parse, count_text, probability_text
from fstlang.models.grammar.parsing.chart import Chart, list_trees
from fstlang.models.grammar.parsing.failure import failure_of

if TYPE_CHECKING:
    from fstlang.models.tagger.guiding import Guide

ANSWERED_IN = {"conllu": ["trees"], "svg": ["trees", "chart"]}
SHOWN_TREES = 5


@dataclass
class SentenceAnswers:
    grammar: Grammar
    output_format: str
    question: str  # trees, count, probability, meaning, chart, top-down or bottom-up
    best: int | None
    tokenized: bool
    features: bool
    guide: "Guide | None" = None

    def run(self, inputs: Sequence[str], encoding: str) -> None:
        """A sentence past a limit gets its error and no parse; the others are still answered."""
        self._answerer()
        has_failed, finished = False, conllu.SentenceNumbering() if self.output_format == "conllu" else str
        # A worker would not know the terminal's width and colours.
        with ParallelMap(self._answers, in_workers=True, may_share=lambda: not sys.stdout.isatty()) as workers:
            for batch in placed_batches(inputs, encoding):
                for answer in workers.results(batch):
                    if isinstance(answer, str):
                        sys.stdout.write(finished(answer))
                        continue
                    sys.stdout.flush()
                    if answer:
                        click.echo(str(answer), err=True)
                        has_failed = True
        if has_failed:
            sys.exit(1)

    def _answers(self, sentences: Sequence[tuple[str, str]]) -> Iterator[str | LimitError | None]:
        """For each sentence and its place: the pieces of its answer, and then its error or None."""
        answer, chart_of = self._answerer(), self.guide.chart if self.guide else partial(Chart, self.grammar.parser)
        for sentence, place in sentences:
            try:
                with placed(place):
                    yield from answer(sentence, chart_of(self.grammar.words(sentence, tokenized=self.tokenized)))
                yield None
            except LimitError as error:
                yield error

    def _answerer(self) -> Callable[[str, Chart], Iterable[str]]:
        if self.question not in ANSWERED_IN.get(self.output_format, [self.question]):
            raise click.UsageError(
                f"--format {self.output_format} shows only {' and '.join(ANSWERED_IN[self.output_format])}"
            )
        if self.question in ("count", "probability"):
            return self._number
        if self.question == "chart":
            return self._cells
        if self.question in ("top-down", "bottom-up"):
            return self._steps
        return {"text": self._text, "tsv": self._tsv, "json": self._json, "conllu": self._conllu, "svg": self._svg}[
            self.output_format
        ]

    def _trees(self, chart: Chart, best: int | None = None) -> Iterator[Parse]:
        return list_trees(chart, self.best or self.grammar.default_best or best)

    def _results(self, chart: Chart) -> Iterator[tuple[str, Parse]]:
        seen: set[str] = set()
        for tree in self._trees(chart):
            if self.question == "trees":
                yield tree.brackets(features=self.features), tree
            else:
                fresh = [meaning for meaning in tree.meanings() if meaning not in seen]
                seen.update(fresh)
                yield from ((meaning, tree) for meaning in fresh)

    def _number(self, sentence: str, chart: Chart) -> Iterator[str]:
        value: Mapping[str, object]
        if self.question == "count":
            count = chart.count()
            text, value = count_text(count), {"count": "infinite" if count == inf else count}
        else:
            logarithm = chart.log_probability()
            text, value = probability_text(logarithm), _chance(logarithm, "probability")
        if self.output_format == "json":
            yield json_line({"input": sentence, **value})
        elif self.output_format == "tsv":
            yield tsv_line(sentence, text)
        else:
            yield _heading(sentence) + f"  {text}\n" + _why_not(chart)

    def _tsv(self, sentence: str, chart: Chart) -> Iterator[str]:
        is_answered = False
        for text, tree in self._results(chart):
            is_answered = True
            yield tsv_line(
                sentence, text, *([] if tree.log_probability is None else [probability_text(tree.log_probability)])
            )
        if not is_answered:
            yield tsv_line(sentence, NO_RESULT)

    def _json(self, sentence: str, chart: Chart) -> Iterator[str]:
        with noting_more_results() as notices:
            results = [
                {"output": text, **_chance(tree.log_probability, "weight"), "tree": tree.as_json()}
                for text, tree in self._results(chart)
            ]
        for notice in notices:
            warnings.warn(notice.message, stacklevel=1)
        failure = failure_of(chart)
        is_cut_by_default = self.grammar.default_best and not self.best
        has_more = bool(notices or (is_cut_by_default and next(itertools.islice(chart.trees(), 1, None), None)))
        answer = {"input": sentence, "words": chart.words, "results": results, "more": has_more}
        try:
            yield json_line({**answer, **({"failure": failure.as_json()} if failure else {})})
        except RecursionError:
            raise LimitError("a tree nests too deep for JSON", hint="use --format tsv") from None

    def _text(self, sentence: str, chart: Chart) -> Iterator[str]:
        yield _heading(sentence) + _why_not(chart)
        shown = 0
        for shown, tree in enumerate(self._trees(chart, SHOWN_TREES), 1):
            if self.question == "meaning":
                lines = [*map(printable, tree.meanings())] or ["no meaning"]
            else:
                lines = tree.art(features=self.features, width=shutil.get_terminal_size().columns - 2).split("\n")
            if tree.log_probability is not None:
                lines.append(_styled(f"probability {probability_text(tree.log_probability)}", dim=True))
            yield "\n" * (shown > 1 and self.question == "trees") + "".join(f"  {line}\n" for line in lines)
        if shown and not self.grammar.default_best:
            count = chart.count()
            total = "infinitely many parses" if count == inf else f"{count:,} parse{'s' * (count != 1)}"
            yield (
                _styled(
                    f"  {total}" + f"; these are the first {shown}, and --best N shows N" * (shown < count), dim=True
                )
                + "\n"
            )

    def _conllu(self, sentence: str, chart: Chart) -> Iterator[str]:
        if chart.words and (failure := failure_of(chart)):
            rows = conllu.sentence_of(sentence, chart.words).rows
            yield from conllu.write([conllu.ConlluSentence(rows, [f"no_parse = {failure}".replace("\n", "; ")])])
        for number, tree in enumerate(self._trees(chart) if chart.words else (), 1):
            words = tree.dependencies()
            rows = [
                row._replace(lemma=word.lemma, xpos=word.tag, head=str(word.head), deprel=word.relation)
                for row, word in zip(conllu.sentence_of(sentence, tree.words()).rows, words, strict=True)
            ]
            yield from conllu.write([conllu.ConlluSentence(rows, [f"parse = {number}"])])

    def _svg(self, sentence: str, chart: Chart) -> Iterator[str]:
        if failure := failure_of(chart):
            warnings.warn(f"{shortened(sentence)} has no parse: {failure}", FstlangWarning, stacklevel=1)
        return (tree.svg(features=self.features) for tree in self._trees(chart, 1))

    def _cells(self, sentence: str, chart: Chart) -> Iterator[str]:
        cells = [(start + 1, end, labels) for (start, end), labels in chart.cells().items()]
        if self.output_format == "json":
            found = [{"first": first, "last": last, "labels": labels} for first, last, labels in cells]
            yield json_line({"input": sentence, "words": chart.words, "cells": found})
        elif self.output_format == "tsv":
            yield "".join(tsv_line(sentence, f"{a}-{b}", " ".join(names)) for a, b, names in cells) or tsv_line(
                sentence, NO_RESULT
            )
        else:
            yield chart.svg() if self.output_format == "svg" else f"{chart}\n{_why_not(chart)}"

    def _steps(self, sentence: str, chart: Chart) -> Iterator[str]:
        from fstlang.models.grammar.parsing.traces import trace

        steps = list(trace(chart, "top-down" if self.question == "top-down" else "bottom-up"))
        rows = [[f"{step.action} {step.detail}".strip(), " ".join(step.stack), " ".join(step.rest)] for step in steps]
        if self.output_format == "json":
            yield json_line({"input": sentence, "steps": [step._asdict() for step in steps]})
        elif self.output_format == "tsv":
            yield from (tsv_line(sentence, *row) for row in rows)
        else:
            yield table_text([["step", "to find" if self.question == "top-down" else "stack", "input"], *rows], "text")


def _chance(logarithm: float | None, name: str) -> dict[str, float | None]:
    if logarithm is None:
        return {}
    return {name: float(f"{10**logarithm:.12g}"), "log10_probability": finite(logarithm)}


def _styled(text: str, *, bold: bool = False, dim: bool = False, fg: str | None = None) -> str:
    return click.style(printable(text), bold=bold, dim=dim, fg=fg) if sys.stdout.isatty() else printable(text)


def _heading(sentence: str) -> str:
    return _styled(sentence, bold=True) + "\n"


def _why_not(chart: Chart) -> str:
    failure = failure_of(chart)
    return (
        "".join(_styled(f"  no parse: {line}", fg="red") + "\n" for line in str(failure).split("\n")) if failure else ""
    )

"""Answering words with a transducer, in each output format."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import click

from fstlang.apps.cli.streams import (
    answer_each_line,
    answer_in_bulk,
    input_arguments,
    json_line,
    numbered_blocks,
    tsv_line,
)
from fstlang.base.diagnostics import noting_more_results, printable
from fstlang.fst.lookup.lookup import Layout
from fstlang.fst.table import Side, format_weight
from fstlang.fst.transducer import Transducer
from fstlang.io.streams import LAYOUTS, apertium_escaped, apertium_unit, cg_cohort
from fstlang.text.analysis import TagSet

if TYPE_CHECKING:
    from fstlang.text.units import Sentence

FORMATS = ("text", "tsv", "json", *LAYOUTS, "apertium", "cg")
NO_RESULT = Layout().no_result.rstrip()
MOST_WRITTEN = 20_000_000  # characters of answers that are kept


class WordAnswers:
    def __init__(self, model: Transducer, reads: Side, output_format: str, best: int | None) -> None:
        self.model = model
        self.lookup = lookup = model.parser if reads == "lower" else model.generator
        self.best = best
        self.output_format = output_format
        self.is_weighted = lookup.table.is_weighted
        tsv = Layout(write_weight=(lambda weight: "\t" + format_weight(weight)) if self.is_weighted else None)
        self.layout = {"tsv": tsv, **LAYOUTS}.get(output_format)
        self._written: dict[str, str] = {}
        self._written_size = 0

    @cached_property
    def tag_set(self) -> TagSet:
        return TagSet(self.model.long_symbols)

    def run(self, inputs: Sequence[str], encoding: str) -> None:
        # The kernel writes lines by itself, where nothing in them needs an escape.
        layout = None if any(c in "".join(self.lookup.table.alphabet) for c in "\t\n\r") else self.layout
        self._write(map(self.answer, input_arguments(inputs)))
        for block in () if inputs else numbered_blocks(encoding):
            if layout is None or "\t" in block.text:
                answer_each_line(block, self.answer)
            else:
                answer_in_bulk(block, self.lookup.answer_lines(block.text.encode(), layout, self.best), self.answer)

    def run_on_text(self, batches: Iterable[list[Sentence]]) -> None:
        for batch in batches:
            self._write(map(self._sentence, batch))

    @staticmethod
    def _write(answers: Iterable[str]) -> None:
        sys.stdout.writelines(answers)
        sys.stdout.flush()

    def _sentence(self, sentence: Sentence) -> str:
        if self.output_format != "apertium":
            return "".join(map(self.answer, sentence.words)) + "\n" * (self.output_format in ("text", "tsv"))
        # An Apertium stream keeps what stands between the words.
        pieces, first = [], sentence.tokens[0].start
        for token, before in zip(sentence.tokens, [sentence.tokens[0], *sentence.tokens], strict=False):
            pieces += [
                apertium_escaped(sentence.text[before.end - first : token.start - first]),
                self.answer(token.text)[:-1],
            ]
        return "".join(pieces) + "\n"

    def answer(self, word: str) -> str:
        """Writing an answer takes far longer than finding it, and in a text most words come again."""
        if (answer := self._written.get(word)) is None:
            answer = self._formatted(word)
            if self._written_size > MOST_WRITTEN:
                self._written, self._written_size = {}, 0
            self._written[word] = answer
            self._written_size += len(answer) + 100
        return answer

    def _formatted(self, word: str) -> str:
        if self.output_format == "json":
            return self._json(word)
        results = self.lookup.weighted(word, self.best)
        if self.layout:
            return _lines(word, results, self.layout)
        if self.output_format == "apertium":
            return apertium_unit(self.tag_set, word, results) + "\n"
        if self.output_format == "cg":
            return cg_cohort(self.tag_set, word, results, with_weights=self.is_weighted)
        return self._text(word, results)

    def _json(self, word: str) -> str:
        with noting_more_results() as notices:
            results = self.lookup.weighted(word, self.best)
        listed = [{"output": text, "weight": float(format_weight(weight))} for text, weight in results]
        for notice in notices:
            warnings.warn(notice.message, stacklevel=1)
        return json_line({"input": word, "results": listed, "more": bool(notices)})

    def _text(self, word: str, results: list[tuple[str, float]]) -> str:
        lines = [click.style(printable(word), bold=True)]
        for text, weight in results:
            cost = click.style(f"  <{format_weight(weight)}>", dim=True) if self.is_weighted else ""
            lines.append(f"  {printable(text) or 'ε'}{cost}")
        shown = "\n".join(lines if results else [*lines, click.style("  no result", fg="red")]) + "\n"
        return shown if sys.stdout.isatty() else click.unstyle(shown)


def _lines(word: str, results: list[tuple[str, float]], layout: Layout) -> str:
    """As the kernel writes them, but with escapes."""
    lines = [
        tsv_line(word, text)[:-1] + (layout.write_weight(w) if layout.write_weight else "") + "\n"
        for text, w in results
    ]
    unknown = tsv_line(word, word * layout.repeats_unknown_input)[:-1] + layout.no_result
    return ("".join(lines) or unknown) + layout.after_input

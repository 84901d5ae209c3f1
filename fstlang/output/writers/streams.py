"""Analyses as other tools' pipelines expect them: the streams of Apertium and of Constraint Grammar."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from fstlang.fst.table import format_weight
from fstlang.output.table import Formatter, writes
from fstlang.text.analysis import tag_name

if TYPE_CHECKING:
    from fstlang.models.machine.answering import AnalysedSentence
    from fstlang.text.units import Cohort

_APERTIUM_ESCAPES = str.maketrans({special: "\\" + special for special in "\\^$/<>[]{}@*"})
_TAG_ESCAPES = str.maketrans({special: "\\" + special for special in "\\^$/<>"})


@writes("apertium")
def apertium_unit(cohort: Cohort, out: Formatter) -> str:
    surface = cohort.form.translate(_APERTIUM_ESCAPES)
    readings = [_apertium_reading(out.tag_set.runs(text)) for text, _ in cohort.results]
    return f"^{surface}/{'/'.join(readings or ['*' + surface])}$\n"


@writes("apertium")
def apertium_sentence(found: AnalysedSentence, out: Formatter) -> str:
    """The stream keeps what stands between the words."""
    (text, tokens), pieces = found.sentence, []
    first = end = tokens[0].start
    for token in tokens:
        blank, end = text[end - first : token.start - first], token.end
        pieces += [blank.translate(_APERTIUM_ESCAPES), out.word(found.cohort_of, token.text)[:-1]]
    return "".join(pieces) + "\n"


def _apertium_reading(runs: list[str]) -> str:
    return "".join([_apertium_tag(r) if at % 2 else r and r.translate(_APERTIUM_ESCAPES) for at, r in enumerate(runs)])


@cache
def _apertium_tag(tag: str) -> str:
    return f"<{tag_name(tag).translate(_TAG_ESCAPES)}>"


@writes("cg")
def cg_cohort(cohort: Cohort, out: Formatter) -> str:
    """The last part of an analysis is the reading, and each earlier part a subreading below it."""
    lines = [f'"<{_one_line(cohort.form)}>"']
    for text, weight in cohort.results:
        cost = [_cg_weight(weight)] if out.is_weighted else []
        for depth, part in enumerate(reversed(out.tag_set.analysis(text).parts), 1):
            lines.append("\t" * depth + " ".join([f'"{_one_line(part.lemma)}"', *map(_cg_tag, part.tags), *cost]))
    return "\n".join(lines if cohort.results else [*lines, f'\t"{_one_line(cohort.form)}" ?']) + "\n"


@cache
def _cg_tag(tag: str) -> str:
    return "_".join(tag_name(tag).split())


def _cg_weight(weight: float) -> str:
    from decimal import Decimal

    return f"<W:{Decimal(format_weight(weight)):f}>"  # vislcg3 reads no exponent


def _one_line(text: str) -> str:
    """The stream has no escapes: a quote mark ends a lemma only before a space."""
    return text.replace("\n", " ").replace('" ', '"\u00a0')

"""Analyses as other tools' pipelines expect them: flookup, hfst-lookup, Apertium and Constraint Grammar."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from fstlang.fst.lookup.lookup import Layout
from fstlang.fst.table import format_weight
from fstlang.text.analysis import TagSet, tag_name

LAYOUTS = {
    "flookup": Layout("+?\n", after_input="\n"),
    "hfst": Layout("+?\tinf\n", "\t{:.6f}".format, after_input="\n", repeats_unknown_input=True),
}

_APERTIUM_ESCAPES = str.maketrans({special: "\\" + special for special in "\\^$/<>[]{}@*"})
_TAG_ESCAPES = str.maketrans({special: "\\" + special for special in "\\^$/<>"})

Results = Sequence[tuple[str, float]]


def apertium_escaped(text: str) -> str:
    return text.translate(_APERTIUM_ESCAPES)


def apertium_unit(tag_set: TagSet, word: str, results: Results) -> str:
    surface = apertium_escaped(word)
    readings = (_apertium_reading(tag_set, text) for text, _ in results)
    return f"^{surface}/{'/'.join(readings) if results else '*' + surface}$"


def _apertium_reading(tag_set: TagSet, analysis: str) -> str:
    runs = enumerate(tag_set.runs(analysis))
    return "".join(_apertium_tag(run) if at % 2 else run and apertium_escaped(run) for at, run in runs)


@cache
def _apertium_tag(tag: str) -> str:
    return f"<{tag_name(tag).translate(_TAG_ESCAPES)}>"


def cg_cohort(tag_set: TagSet, word: str, results: Results, *, with_weights: bool) -> str:
    """The last part of an analysis is the reading, and each earlier part a subreading below it."""
    lines = [f'"<{_one_line(word)}>"']
    for text, weight in results:
        cost = [f"<W:{Decimal(format_weight(weight)):f}>"] if with_weights else []  # vislcg3 reads no exponent
        for depth, part in enumerate(reversed(tag_set.analysis(text).parts), 1):
            tags = ("_".join(tag_name(tag).split()) for tag in part.tags)
            lines.append("\t" * depth + " ".join([f'"{_one_line(part.lemma)}"', *tags, *cost]))
    return "\n".join(lines if results else [*lines, f'\t"{_one_line(word)}" ?']) + "\n"


def _one_line(text: str) -> str:
    """The stream has no escapes: a quote mark ends a lemma only before a space."""
    return text.replace("\n", " ").replace('" ', '"\u00a0')

"""Analyses as other tools' pipelines expect them: the streams of Apertium and of Constraint Grammar."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fstlang.output.table import Formatter, writes
from fstlang.text.analysis import tag_name
from fstlang.text.streams.syntax import escaped, stream_reading

if TYPE_CHECKING:
    from fstlang.models.machine.answering import AnalysedSentence, WhiteSpace
    from fstlang.text.units import Cohort


@writes("apertium")
def apertium_unit(cohort: Cohort, out: Formatter) -> str:
    surface = _without_marks(escaped(cohort.form))
    readings = [_without_marks(stream_reading(out.tag_set.runs(text))) for text, _ in cohort.results]
    return f"^{surface}/{'/'.join(readings or ['*' + surface])}$\n"


def _without_marks(text: str) -> str:
    return text.replace("*", "\\*")


@writes("apertium")
def apertium_sentence(found: AnalysedSentence, out: Formatter) -> str:
    """The stream keeps what stands between the words."""
    (text, tokens), pieces = found.sentence, []
    first = end = tokens[0].start
    for token in tokens:
        blank, end = text[end - first : token.start - first], token.end
        pieces += [blank, out.word(found.cohort_of, text[token.start - first : end - first])[:-1]]
    return "".join(pieces)


@writes("apertium")
def apertium_space(space: WhiteSpace, _out: Formatter) -> str:
    return space.text


@writes("cg")
def cg_cohort(cohort: Cohort, out: Formatter) -> str:
    """As `cg-conv -a` converts Apertium's stream if the tags are like `<n>`, and else as `cg-conv -f` does lookup's."""
    from fstlang.text.streams.constraint_grammar import one_line, reading_lines, subreadings

    tag_set, readings = out.tag_set, []
    for text, weight in cohort.results:
        if tag_set.are_apertiums:
            parts = subreadings(stream_reading(tag_set.runs(text)))
        else:
            parts = [(part.lemma, list(map(tag_name, part.tags))) for part in tag_set.analysis(text).parts]
        cost = [f"<W:{weight:.6f}>"] if out.is_weighted else []
        readings.append(reading_lines([(lemma, tags + cost) for lemma, tags in parts]))
    unknown = ("*" + cohort.form, []) if tag_set.are_apertiums else (cohort.form, ["?"])
    return f'"<{one_line(cohort.form)}>"\n{"".join(dict.fromkeys(readings)) or reading_lines([unknown])}'

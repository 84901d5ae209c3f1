"""How taggers and chunkers are evaluated: the options, and the report."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from fstlang.base.diagnostics import FstlangError, Source
from fstlang.base.files import Files
from fstlang.base.measures import Overlap
from fstlang.base.model import Model
from fstlang.models.evaluating import EvaluationOption, Evaluator, OptionError, overlap_figures, percent
from fstlang.models.results import Tables
from fstlang.models.tagger.drawing import confused_tags, confusion_picture
from fstlang.models.tagger.evaluation import TaggerEvaluation
from fstlang.models.tagger.tagged_files import FORMATS, CorpusLayout, read_gold
from fstlang.models.tagger.tagger import Tagger
from fstlang.workbench.drawing.pictures import format_for, write_picture

M = TypeVar("M", bound=Model)

EXAMPLES = 3
_OPTIONS = [
    EvaluationOption(
        "--column", "The column of the right tags, if not the one that was trained on.", str, is_repeatable=True
    ),
    EvaluationOption("--word-column", "In a column file, the column of the words.", str),
    EvaluationOption("--tag-column", "For a chunker: the column of the tags that it reads.", str),
    EvaluationOption("--input-format", "The format of DATA, if it cannot be told.", list(FORMATS)),
    EvaluationOption("--ignore", "Read spans of this type in DATA as O.", str, metavar="TYPE", is_repeatable=True),
    EvaluationOption("--errors", "List the N commonest errors.", (0, None), 10, "N"),
    EvaluationOption("--confusion", "Print the confusion matrix."),
    EvaluationOption("--picture", "Draw it in a .svg, .png or .pdf.", Path),
]


def evaluator_for(
    measure: Callable[[M, list[Source], CorpusLayout, Sequence[str], str | None], TaggerEvaluation],
) -> Evaluator:
    """`measure` takes the model, the data, their layout, the types of span to ignore, and the column of given tags."""

    def run(
        model: M,
        data: Sequence[Path],
        files: Files,
        column: tuple[str, ...],
        word_column: str | None,
        tag_column: str | None,
        input_format: str | None,
        ignore: Sequence[str],
        errors: int,
        confusion: bool,
        picture: Path | None,
    ) -> Tables:
        try:
            if picture:
                format_for(picture)
        except FstlangError as error:
            raise OptionError(error.diagnostics[0].hint, "--picture") from None
        if tag_column and isinstance(model, Tagger):
            raise OptionError("--tag-column is for chunkers; the right tags are chosen with --column")
        layout = CorpusLayout(input_format or "", column, word_column)
        found = measure(model, list(map(files.read, data)), layout, ignore, tag_column)
        if picture:
            write_picture(confusion_picture(found.confusion), picture)
        return _report(found, errors, confused_tags(found.confusion) if confusion else [])

    return Evaluator(run, "DATA is tagged text: CoNLL-U, a column file or word/TAG. Shares are percentages.", _OPTIONS)


def measure_tagger(
    tagger: Tagger, sources: list[Source], layout: CorpusLayout, ignored: Sequence[str], tag_column: str | None
) -> TaggerEvaluation:
    if tagger.mapped_columns:
        tagger = tagger.in_columns([name.lower() for name in layout.columns])
    return tagger.evaluate(read_gold(sources, layout, ignored, tagger.profile))


def _span_figures(score: Overlap) -> dict[str, float]:
    return {"spans": score.wanted, **overlap_figures(score)}


def _report(found: TaggerEvaluation, most_errors: int, tags: list[str]) -> Tables:
    figures: dict[str, float] = {"sentences": found.sentences.total, "words": found.words.total}
    figures |= {"accuracy": percent(found.accuracy), "whole sentences": percent(found.sentences.value)}
    if unknown := found.unknown_words:
        figures["unknown words"] = unknown.total
        figures |= {"unknown accuracy": percent(unknown.value)} if unknown.total else {}
    if found.lemmas and found.lemmas.total:
        figures["lemma accuracy"] = percent(found.lemmas.value)
    if found.spans_by_label:
        figures |= _span_figures(found.spans)
    labels = {label: _span_figures(score) for label, score in found.spans_by_label.items()}
    errors = [
        (right, given, count, [word for word, _ in found.mistagged[right, given].most_common(EXAMPLES)])
        for right, given, count in found.commonest_errors(most_errors)
    ]
    matrix = [[found.confusion[right, given] for given in tags] for right in tags]
    listed = [dict(zip(("right", "given", "count", "words"), error, strict=True)) for error in errors]
    more = {"labels": labels, "errors": listed, "confusion": tags and {"tags": tags, "counts": matrix}}
    tables: list[list[list[object]]] = [
        [[name, value] for name, value in figures.items()],
        [["label", *_span_figures(found.spans)], *([label, *row.values()] for label, row in labels.items())],
        [["right", "given", "count", "words"], *([*error[:3], " ".join(error[3])] for error in errors)],
        [["right \\ given", *tags], *([tag, *row] for tag, row in zip(tags, matrix, strict=True))],
    ]
    facts = {**figures, **{name: value for name, value in more.items() if value or name == "errors"}}
    return Tables([[list(map(str, row)) for row in rows] for rows in tables if rows[1:]], facts)

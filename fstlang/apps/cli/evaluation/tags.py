"""`fstlang evaluate` for taggers and chunkers."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from fstlang.apps.cli.common import showing_progress
from fstlang.apps.cli.options import data_argument, format_option, input_encoding_option
from fstlang.apps.cli.reports import overlap_figures, percent, table_text
from fstlang.apps.cli.streams import emit, json_line
from fstlang.base.diagnostics import FstlangError
from fstlang.base.files import Files
from fstlang.base.measures import Overlap
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.tagger import tagged_files as tagged
from fstlang.models.tagger.evaluation import TaggerEvaluation, compare
from fstlang.models.tagger.tagger import Tagger

if TYPE_CHECKING:
    from fstlang.base.diagnostics import Source

EXAMPLES = 3


@click.command()
@data_argument
@click.option("--column", multiple=True, help="The column of the right tags, if not the one that was trained on.")
@click.option("--word-column", help="In a column file, the column of the words.")
@click.option("--tag-column", help="For a chunker: the column of the tags that it reads.")
@click.option("--input-format", type=click.Choice(tagged.FORMATS), help="The format of DATA, if it cannot be told.")
@click.option("--ignore", multiple=True, metavar="TYPE", help="Read spans of this type in DATA as O.")
@click.option("--errors", type=click.IntRange(0), default=10, metavar="N", help="List the N commonest errors.")
@click.option("--confusion", is_flag=True, help="Print the confusion matrix.")
@click.option("--picture", type=click.Path(dir_okay=False, path_type=Path), help="Draw it in a .svg, .png or .pdf.")
@format_option()
@input_encoding_option
@click.pass_obj
def evaluate_tags(model: Tagger | Chunker, /, **given: Any) -> None:
    """DATA is tagged text: CoNLL-U, a column file or word/TAG. Shares are percentages."""
    from fstlang.models.tagger.drawing import confused_tags, confusion_picture
    from fstlang.workbench.drawing.pictures import format_for, write_picture

    try:
        _ = given["picture"] and format_for(given["picture"])
    except FstlangError as error:
        raise click.BadParameter(error.diagnostics[0].hint, param_hint="--picture") from None
    if given["tag_column"] and isinstance(model, Tagger):
        raise click.UsageError("--tag-column is for chunkers; the right tags are chosen with --column")
    sources = [Files(given["input_encoding"]).read(path) for path in given["data"]]
    layout = tagged.CorpusLayout(given["input_format"] or "", given["column"], given["word_column"])
    with showing_progress():
        found = _evaluated(model, sources, layout, given["ignore"], given["tag_column"])
    if given["picture"]:
        write_picture(confusion_picture(found.confusion), given["picture"])
    tags = confused_tags(found.confusion) if given["confusion"] else []
    _show(found, given["errors"], tags, given["output_format"])


def _evaluated(
    model: Tagger | Chunker,
    sources: list[Source],
    layout: tagged.CorpusLayout,
    ignored: list[str],
    tag_column: str | None,
) -> TaggerEvaluation:
    corpus = tagged.read_gold(sources, layout, ignored, model.profile if isinstance(model, Tagger) else None)
    if isinstance(model, Tagger):
        return model.evaluate(corpus)
    sentences: list[Any] = [sentence.words for sentence in corpus.sentences]
    if tag_column:
        read = tagged.read_corpus(sources, layout._replace(columns=(tag_column,))).sentences
        sentences = [list(zip(words, tags, strict=True)) for words, tags, _ in read]
    elif model.needs_tags:
        raise FstlangError(f"{model.name} tests tags, and has no tagger", hint="name their column with --tag-column")
    return compare(corpus.sentences, [found.labels for found in model.chunk_many(sentences)], (), as_spans=True)


def _span_figures(score: Overlap) -> dict[str, float]:
    return {"spans": score.wanted, **overlap_figures(score)}


def _show(found: TaggerEvaluation, most_errors: int, tags: list[str], output_format: str) -> None:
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
    if output_format == "json":
        listed = [dict(zip(("right", "given", "count", "words"), error, strict=True)) for error in errors]
        more = {"labels": labels, "errors": listed, "confusion": tags and {"tags": tags, "counts": matrix}}
        emit(json_line({**figures, **{name: value for name, value in more.items() if value or name == "errors"}}))
        return
    tables: list[list[list[Any]]] = [
        [[name, value] for name, value in figures.items()],
        [["label", *_span_figures(found.spans)], *([label, *row.values()] for label, row in labels.items())],
        [["right", "given", "count", "words"], *([*error[:3], " ".join(error[3])] for error in errors)],
        [["right \\ given", *tags], *([tag, *row] for tag, row in zip(tags, matrix, strict=True))],
    ]
    emit("\n".join(table_text([list(map(str, row)) for row in rows], output_format) for rows in tables if rows[1:]))

"""The output of `fstlang tag`, one sentence at a time, in each format."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fstlang.apps.cli.streams import json_line, tsv_line
from fstlang.apps.cli.tagging.input import Given
from fstlang.base.diagnostics import printable
from fstlang.io import conllu
from fstlang.models.chunker.chunker import Chunked
from fstlang.text.analysis import Reading
from fstlang.text.spans import Chunk, flattened

_BREAKS_A_LINE = re.compile(r"[\t\n\r]")
_LEMMA, _MISC = map(conllu.ConlluRow._fields.index, ("lemma", "misc"))


@dataclass
class Tagged:
    given: Given
    words: list[str]
    tags: Sequence[str]  # for a chunker, its BIO labels
    readings: Sequence[Reading] = ()  # if there are lemmas
    spans: Chunked | None = None
    probabilities: Sequence[float] = ()
    columns: Sequence[str] = ()  # of CoNLL-U, for the readings' tags

    @property
    def table(self) -> list[Sequence[str]]:
        return [self.words, self.tags, *[[f"{p:.6g}" for p in self.probabilities]] * bool(self.probabilities)]


def as_tsv(found: Tagged) -> str:
    rows = zip(*found.table, strict=True)
    if _BREAKS_A_LINE.search("".join(found.words) + "".join(found.tags)):
        return "".join(tsv_line(*row) for row in rows) + "\n"
    return "\n".join(map("\t".join, rows)) + "\n\n"


def as_slashes(found: Tagged) -> str:
    return tsv_line(" ".join(map("/".join, zip(found.words, found.tags, strict=True))))


def as_brackets(found: Tagged) -> str:
    return tsv_line(str(found.spans))


def as_relations(found: Tagged) -> str:
    assert found.spans
    text_of = found.spans.text_of
    return "".join(
        tsv_line(relation.label, *(f"{role.label}={text_of(role)}" for role in flattened(relation.parts)))
        for relation in found.spans.relations
    )


def as_text(found: Tagged) -> str:
    from fstlang.base.columns import aligned

    if found.spans and not found.probabilities:
        return "".join(
            f"{printable(line)}\n" for line in (str(found.spans), *(f"  {s}" for s in found.spans.statements))
        )
    analysed = [[reading.analysis or reading.lemma for reading in found.readings]] * bool(found.readings)
    return aligned([list(row) for row in zip(*found.table, *analysed, strict=True)]) + "\n\n"


def as_json(found: Tagged) -> str:
    tokens = found.given.tokens
    listed: list[dict[str, Any]] = [
        {**token._asdict(), "tag": tag} for token, tag in zip(tokens, found.tags, strict=True)
    ]
    for entry, reading, tag in zip(listed, found.readings, found.tags, strict=False):
        entry |= {"lemma": reading.lemma, "analysis": reading.analysis or None} if reading.lemma else {}
        entry |= {"pos": reading.tag} if reading.tag != tag else {}
    for entry, probability in zip(listed, found.probabilities, strict=False):
        entry["probability"] = round(probability, 6)

    def span(chunk: Chunk, inner: str) -> dict[str, Any]:
        start, end, base = tokens[chunk.start].start, tokens[chunk.end - 1].end, tokens[0].start
        place = {"start": start, "end": end, "tokens": [chunk.start, chunk.end]}
        parts = {inner: [span(part, inner) for part in chunk.parts]} if chunk.parts else {}
        return {"label": chunk.label, "text": found.given.text[start - base : end - base], **place, **parts}

    result: dict[str, Any] = {"input": found.given.text, "tokens": listed}
    if found.spans:
        result["chunks"] = [span(chunk, "chunks") for chunk in found.spans.chunks]
        result["relations"] = [span(relation, "roles") for relation in found.spans.relations]
    return json_line(result)


def as_conllu(found: Tagged) -> str:
    """What the input had and the model does not give is kept. Labels of spans, and analyses, go into MISC."""
    sentence = found.given.treebank or conllu.sentence_of(found.given.text, found.words)
    words = (at for at, row in enumerate(sentence.rows) if row.is_word)
    places = [conllu.ConlluRow._fields.index(column) for column in found.columns]
    for word, at in enumerate(words):
        cells, notes = list(sentence.rows[at]), {"Chunk": found.tags[word]} if found.spans else {}
        if found.readings:
            tag, lemma, analysis = found.readings[word]
            for place, part in zip(places, tag.split(" ", len(places) - 1), strict=False):
                cells[place] = part
            cells[_LEMMA] = lemma or cells[_LEMMA]
            if analysis:
                notes["Analysis"] = analysis
        if found.probabilities:
            notes["Probability"] = f"{found.probabilities[word]:.6g}"
        if notes or _MISC in places:
            cells[_MISC] = _misc(cells[_MISC], notes, space_after=sentence.rows[at].space_after)
        sentence.rows[at] = conllu.ConlluRow._make(cells)
    return "".join(conllu.write([sentence]))


def _misc(cell: str, notes: dict[str, str], *, space_after: bool) -> str:
    """Spacing is a fact of the text, even if a model has learned to guess this column."""
    kept = [note for note in cell.split("|") if note != conllu.EMPTY and note.partition("=")[0] not in notes]
    if space_after:
        kept = [note for note in kept if note != conllu.NO_SPACE]
    elif conllu.NO_SPACE not in kept:
        kept.append(conllu.NO_SPACE)
    return "|".join(
        kept + [f"{name}={value}".replace("\\", "\\\\").replace("|", "\\p") for name, value in notes.items()]
    )


WRITERS: dict[str, Callable[[Tagged], str]] = {
    "text": as_text,
    "tsv": as_tsv,
    "json": as_json,
    "conllu": as_conllu,
    "slashes": as_slashes,
    "bio": as_tsv,
    "brackets": as_brackets,
    "relations": as_relations,
}

"""Tagged and chunked sentences, and trellises."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import printable
from fstlang.output.table import PAGE, Formatter, html_table, json_line, tsv_line, writes

if TYPE_CHECKING:
    from fstlang.io.conllu import ConlluSentence
    from fstlang.models.tagger.answering import SentenceTrellis, Tagging
    from fstlang.text.spans import Chunk

_EVERYTHING = ("readings", "spans", "probabilities")


def _columns(found: Tagging) -> list[Sequence[str]]:
    if found.annotations and found.chunks is None and found.statements is None:
        return [found.words, found.tags, [word.lemma for word in found.annotations]]
    return [found.words, found.tags, *([[f"{p:.6g}" for p in found.probabilities]] if found.probabilities else [])]


@writes("text", shows=_EVERYTHING)
def tags_text(found: Tagging, out: Formatter) -> str:
    if found.chunks is not None and not found.probabilities:
        return "".join(
            f"{printable(line)}\n" for line in (found.brackets(), *(f"  {s}" for s in found.statements or ()))
        )
    analysed = [[reading.analysis or reading.lemma for reading in found.readings]] if found.readings else []
    if found.annotations:
        rows = zip(found.words, found.annotations, strict=True)
        return out.table([[form, *attrgetter("lemma", *found.columns)(word)] for form, word in rows]) + "\n"
    return out.table([list(row) for row in zip(*_columns(found), *analysed, strict=True)]) + "\n"


@writes("json", shows=_EVERYTHING)
def tags_json(found: Tagging, _out: Formatter) -> str:
    return json_line(tagged_object(found)[0])


def tagged_object(found: Tagging) -> tuple[dict[str, object], list[dict[str, object]]]:
    """For JSON; and the tokens in it."""
    tokens = found.given.tokens
    listed: list[dict[str, object]] = [
        {**token._asdict(), "tag": tag} for token, tag in zip(tokens, found.tags, strict=True)
    ]
    for entry, reading, tag in zip(listed, found.readings, found.tags, strict=False):
        entry |= {"lemma": reading.lemma, "analysis": reading.analysis or None} if reading.lemma else {}
        entry |= {"pos": reading.tag} if reading.tag != tag else {}
    for entry, word in zip(listed, found.annotations, strict=False):
        entry |= {name: getattr(word, name) or None for name in ("lemma", *found.columns, "analysis")}
    for entry, probability in zip(listed, found.probabilities, strict=False):
        entry["probability"] = round(probability, 6)

    def span(chunk: Chunk, inner: str) -> dict[str, object]:
        start, end, base = tokens[chunk.start].start, tokens[chunk.end - 1].end, tokens[0].start
        place = {"start": start, "end": end, "tokens": [chunk.start, chunk.end]}
        parts = {inner: [span(part, inner) for part in chunk.parts]} if chunk.parts else {}
        return {"label": chunk.label, "text": found.given.text[start - base : end - base], **place, **parts}

    result: dict[str, object] = {"input": found.given.text, "tokens": listed}
    if found.chunks is not None:
        result["chunks"] = [span(chunk, "chunks") for chunk in found.chunks]
        result["relations"] = [span(relation, "roles") for relation in found.relations]
    return result, listed


@writes("conllu", shows=_EVERYTHING, is_numbered=True)
def tags_conllu(found: Tagging, _out: Formatter) -> str:
    from fstlang.io import conllu

    return "".join(conllu.write([tagged_sentence(found)]))


def tagged_sentence(found: Tagging) -> ConlluSentence:
    """What the input had and the model does not give is kept. Labels of spans, and analyses, go into MISC."""
    from fstlang.io import conllu

    if found.annotations and not found.given.treebank and found.chunks is None:
        *columns, _ = zip(*found.annotations, strict=True)
        filled = ([cell or conllu.EMPTY for cell in column] for column in columns)
        return conllu.sentence_of(found.given.text, found.words, *filled)
    sentence = found.given.treebank or conllu.sentence_of(found.given.text, found.words)
    words = (at for at, row in enumerate(sentence.rows) if row.is_word)
    lemma_at, misc_at, *places = map(conllu.ConlluRow._fields.index, ("lemma", "misc", *found.columns))
    for word, at in enumerate(words):
        cells, notes = list(sentence.rows[at]), {} if found.chunks is None else {"Chunk": found.tags[word]}
        if found.annotations:
            annotation = found.annotations[word]
            for place, column in zip([lemma_at, *places], ("lemma", *found.columns), strict=True):
                cells[place] = getattr(annotation, column) or conllu.EMPTY
        elif found.readings or found.chunks is None:
            tag, lemma, analysis = found.readings[word] if found.readings else (found.tags[word], "", "")
            for place, part in zip(places, tag.split(" ", len(places) - 1), strict=False):
                cells[place] = part
            cells[lemma_at] = lemma or cells[lemma_at]
            if analysis:
                notes["Analysis"] = analysis
        if found.probabilities:
            notes["Probability"] = f"{found.probabilities[word]:.6g}"
        if notes or misc_at in places:
            cells[misc_at] = conllu.misc_with(cells[misc_at], notes, space_after=sentence.rows[at].space_after)
        sentence.rows[at] = conllu.ConlluRow._make(cells)
    return sentence


@writes("slashes")
def tags_slashes(found: Tagging, _out: Formatter) -> str:
    return tsv_line(" ".join(map("/".join, zip(found.words, found.tags, strict=True))))


@writes("bio", shows=["probabilities"], needs="spans")
@writes("tsv", shows=["probabilities"])
def tags_tsv(found: Tagging, _out: Formatter) -> str:
    rows = zip(*(columns := _columns(found)), strict=True)
    if "".join(map("".join, columns)).isprintable():
        return "\n".join(map("\t".join, rows)) + "\n\n"
    return "".join(tsv_line(*row) for row in rows) + "\n"


@writes("brackets", shows=["spans"], needs="spans")
def tags_brackets(found: Tagging, _out: Formatter) -> str:
    return tsv_line(found.brackets())


@writes("relations", shows=["spans"], needs="relations")
def tags_relations(found: Tagging, _out: Formatter) -> str:
    return "".join(tsv_line(relation.label, *found.roles_in(relation)) for relation in found.relations)


@writes(PAGE)
def tags_page(found: Tagging, _out: Formatter) -> str:
    if found.statements is not None:
        return html_table([["chunks"], [found.brackets()], *([statement] for statement in found.statements)])
    if not found.rules_fired:
        return html_table([["word", "tag"], *zip(found.words, found.tags, strict=True)])
    tags = iter(["tag", *found.tags])
    return html_table([[word, next(tags) if word else "", *steps] for word, *steps in found.rules_fired])


@writes("text", "tsv")
def trellis_tables(found: SentenceTrellis, out: Formatter) -> str:
    return "".join(out.table(rows) + "\n" for rows in found.tables())


@writes("json")
def trellis_json(found: SentenceTrellis, _out: Formatter) -> str:
    trellis = found.trellis
    about = {"input": found.given.text, "words": found.given.words, "tags": trellis.tags, "path": trellis.path}
    return json_line({**about, **found.logarithms(), "log_best": trellis.log_best, "log_total": trellis.log_total})

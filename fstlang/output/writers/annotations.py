"""Sentences with their tags, names and trees together."""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import printable
from fstlang.output.table import Formatter, json_line, writes
from fstlang.output.writers.tags import tagged_object, tagged_sentence

if TYPE_CHECKING:
    from fstlang.io.conllu import ConlluSentence
    from fstlang.models.annotating import AnnotatedSentence


def _sentence(found: AnnotatedSentence) -> ConlluSentence:
    sentence = tagged_sentence(found.tagging)
    for at, word in enumerate(found.dependencies):
        sentence.rows[at] = sentence.rows[at]._replace(head=str(word.head), deprel=word.relation)
    if pieces := found.dependencies.pieces:
        sentence.comments.append(f"joined_pieces = {pieces}")
    return sentence


@writes("text")
def annotated_text(found: AnnotatedSentence, out: Formatter) -> str:
    from fstlang.models.grammar.dependencies import pieces_text

    rows = [[row.id, row.form, row.lemma, row.upos, row.xpos, row.head, row.deprel] for row in _sentence(found).rows]
    if found.tree:
        lines = found.tree.art(features=False, width=shutil.get_terminal_size().columns).split("\n")
    else:
        lines = [f"no parse: {pieces_text(found.dependencies.pieces)}" if found.dependencies else "no parse"]
    heading = out.styled(printable(found.tagging.brackets()), "bold")
    return "\n".join([heading, "", out.table(rows), *lines, "", ""])


@writes("conllu", "tsv", is_numbered=True)
def annotated_conllu(found: AnnotatedSentence, _out: Formatter) -> str:
    from fstlang.io import conllu

    return "".join(conllu.write([_sentence(found)]))


@writes("json")
def annotated_json(found: AnnotatedSentence, _out: Formatter) -> str:
    result, tokens = tagged_object(found.tagging)
    for token, word in zip(tokens, found.dependencies, strict=False):
        token |= {"head": word.head, "relation": word.relation}
    tree = found.tree.brackets(features=False) if found.tree else None
    return json_line({**result, "tree": tree, "joined_pieces": found.dependencies.pieces})

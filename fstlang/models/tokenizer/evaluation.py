"""Measuring tokens and sentences against a treebank."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Source
from fstlang.base.files import Files
from fstlang.base.measures import Overlap
from fstlang.io import conllu
from fstlang.models.evaluating import Evaluator, overlap_figures
from fstlang.models.results import Tables, named_figures
from fstlang.text.tokenizer import Tokenizer

Stretch = tuple[int, int]


class GoldSentence(NamedTuple):
    text: str
    words: list[Stretch]


def gold_paragraphs(source: Source) -> list[list[GoldSentence]]:
    paragraphs: list[list[GoldSentence]] = []
    for sentence in conllu.read(source):
        if not paragraphs or any(name.startswith(("newpar", "newdoc")) for name in sentence.metadata):
            paragraphs.append([])
        paragraphs[-1].append(GoldSentence(sentence.text, list(_stretches(sentence, source))))
    if not paragraphs:
        raise FstlangError("this file holds no sentences", source.name, "give a treebank in CoNLL-U")
    return paragraphs


def _stretches(sentence: conllu.ConlluSentence, source: Source) -> Iterator[Stretch]:
    """The syntactic words. Where those of a token do not spell it, as `de el` for `del`, the token itself."""
    text, words, end = sentence.text, sentence.words, 0
    for token in sentence.tokens:
        first, _, last = token.id.partition("-")
        forms = [word.form for word in words[int(first) - 1 : int(last or first)]]
        for form in forms if "".join(forms) == token.form else [token.form]:
            if (start := text.find(form, end)) < 0:
                place = source.line_span(sentence.line + sentence.rows.index(token))
                raise FstlangError(f"{form} is not in the sentence's text", place, "correct the `# text =` line")
            end = start + len(form)
            yield start, end


def running_text(paragraph: list[GoldSentence]) -> tuple[str, list[Stretch]]:
    """The sentences with a space between each two, and where each lies."""
    stretches, start = [], 0
    for sentence in paragraph:
        stretches.append((start, start + len(sentence.text)))
        start += len(sentence.text) + 1
    return " ".join(sentence.text for sentence in paragraph), stretches


def token_overlap(tokenizer: Tokenizer, paragraphs: list[list[GoldSentence]]) -> Overlap:
    gold = (sentence for paragraph in paragraphs for sentence in paragraph)
    return Overlap.of(([(t.start, t.end) for t in tokenizer.tokenize(text)], words) for text, words in gold)


def sentence_overlap(tokenizer: Tokenizer, paragraphs: list[list[GoldSentence]]) -> Overlap:
    return Overlap.of(
        ([(tokens[0].start, tokens[-1].end) for tokens in tokenizer.sentences(text)], stretches)
        for text, stretches in map(running_text, paragraphs)
    )


def _evaluate(tokenizer: Tokenizer, data: Sequence[Path], files: Files) -> Tables:
    paragraphs = [paragraph for path in data for paragraph in gold_paragraphs(files.read(path))]
    figures: dict[str, float] = {}
    for unit, measure in (("token", token_overlap), ("sentence", sentence_overlap)):
        found = measure(tokenizer, paragraphs)
        figures |= {f"{unit}s": found.wanted, **overlap_figures(found, f"{unit} ")}
    return named_figures(figures)


EVALUATOR = Evaluator(
    _evaluate,
    "DATA is a treebank in CoNLL-U. Tokens are measured within its sentences, and sentences within its paragraphs.",
)

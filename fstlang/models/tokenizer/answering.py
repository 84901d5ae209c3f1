"""What a tokenizer answers for a text, and how it is evaluated."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fstlang.base.files import Files
from fstlang.models.evaluating import Evaluator, overlap_figures
from fstlang.models.results import Tables, named_figures
from fstlang.text.tokenizer import Tokenizer
from fstlang.text.units import Sentence


class TokenizedText(NamedTuple):
    sentences: list[Sentence]
    with_offsets: bool = False


class TokenLines(NamedTuple):
    """The tokens of a text without their offsets, which a kernel finds much faster."""

    tokenizer: Tokenizer
    text: str
    fold_case: bool


def _evaluate(tokenizer: Tokenizer, data: Sequence[Path], files: Files) -> Tables:
    from fstlang.models.tokenizer.evaluation import gold_paragraphs, sentence_overlap, token_overlap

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

"""From counts to a model."""

import numpy as np

from fstlang.base.diagnostics import FstlangError
from fstlang.models.ngram.counts import Counts
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.smoothing import Smoothing, estimate
from fstlang.text.tokenizer import Tokenizer


def trained(
    name: str, counts: Counts, smoothing: Smoothing, *, fold_case: bool = False, tokenizer: Tokenizer | None = None
) -> NgramModel:
    """`fold_case` and `tokenizer` say how the counted text was read, so that the model reads its input alike."""
    if not counts.tokens:
        raise FstlangError("the corpus is empty", hint="give a file with at least one sentence")
    notes = {"smoothing": smoothing.method, "vocabulary": "open" if smoothing.is_open else "closed"}
    if smoothing.weights:
        notes["weights"] = ", ".join(f"{weight:.4g}" for weight in smoothing.weights)
    values = counts.values.astype(np.min_scalar_type(int(counts.values.max())))
    return NgramModel(
        name, counts.trie, *estimate(counts, smoothing), values, fold_case, tokenizer, notes, counts.unlisted
    )

"""Discounts from counts of counts, in linear time. `n_of[c]` is the number of n-grams that were seen c times."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RELIABLE_ABOVE = 5  # Katz's k: larger counts are trusted as they are
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


def counts_of_counts(counts: Floats) -> Floats:
    """For each count from 0 to RELIABLE_ABOVE + 1, how many n-grams have it."""
    capped = np.minimum(counts, RELIABLE_ABOVE + 2).astype(np.intp)
    return np.bincount(capped, minlength=RELIABLE_ABOVE + 3)[:-1].astype(np.float64)


def kneser_ney_discounts(counts: Floats) -> tuple[float, ...]:
    """For counts of 1, of 2, and of 3 or more (Chen and Goodman 1998). A small corpus gets fixed ones."""
    n_of = counts_of_counts(counts).tolist()
    if not all(n_of[1:5]):  # with no count of 4, a count of 3 would be discounted to nothing
        return FALLBACK_DISCOUNTS
    base = n_of[1] / (n_of[1] + 2 * n_of[2])
    found = tuple(count - (count + 1) * base * n_of[count + 1] / n_of[count] for count in (1, 2, 3))
    return found if all(discount > 0 for discount in found) else FALLBACK_DISCOUNTS


def _turing(n_of: Floats, cutoff: int) -> Floats:
    """(c + 1) N[c + 1] / N[c], for each count c from 1 to the cutoff."""
    return np.arange(2, cutoff + 2) * n_of[2 : cutoff + 2] / n_of[1 : cutoff + 1]


def _cutoffs(n_of: Floats) -> list[int]:
    return [cutoff for cutoff in range(RELIABLE_ABOVE, 0, -1) if n_of[1 : cutoff + 2].all()]


def _with_small_counts(counts: Floats, small: Floats, large_factor: float) -> Floats:
    table = np.concatenate([[0], small])
    return np.where(counts < len(table), table[np.minimum(counts, len(small)).astype(np.intp)], counts * large_factor)


def good_turing(counts: Floats) -> tuple[Floats, float]:
    """The adjusted counts of Good (1953), and the total that is left for all unseen n-grams together.

    Turing's estimate serves as far as it lowers the counts and keeps their order. Larger counts share the rest.
    Some count must be above 0.
    """
    n_of, total = counts_of_counts(counts), counts.sum()
    unseen = float(np.clip(n_of[1], 0.5, total - 0.5))
    for cutoff in _cutoffs(n_of):
        small, plain = _turing(n_of, cutoff), np.arange(1, cutoff + 1)
        factor = (total - unseen - small @ n_of[plain]) / (total - plain @ n_of[plain])
        if (small < plain).all() and (np.diff([*small, factor * (cutoff + 1)]) > 0).all():
            return _with_small_counts(counts, small, factor), unseen
    return counts * (1 - unseen / total), unseen


def katz(counts: Floats) -> Floats:
    """The discounted counts of Katz (1987). Where no cutoff gives sound ones, each count loses a half."""
    n_of = counts_of_counts(counts)
    for cutoff in _cutoffs(n_of):
        plain, spared = np.arange(1, cutoff + 1), (cutoff + 1) * n_of[cutoff + 1] / n_of[1]
        if spared < 1:
            small = (_turing(n_of, cutoff) - plain * spared) / (1 - spared)
            if ((small > 0) & (small < plain)).all():
                return _with_small_counts(counts, small, 1)
    return np.maximum(counts - FALLBACK_DISCOUNTS[0], 0)

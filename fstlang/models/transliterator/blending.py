"""A model that reads from the left, blended with one that reads from the right, in the arcs of the first.

A back-off model's log probability of a word is a sum of one term for each known n-gram in it. The two models know the
same n-grams, mirrored, so a weighted geometric mean of the two is such a sum again.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import END, START, Nodes, Trie


def _terms(model: NgramModel) -> NDArray[np.float64]:
    """What each n-gram gains on backing off, and what it then costs as a context."""
    scores = np.nan_to_num(model.log_probabilities.astype(np.float64), neginf=0)
    backoffs = np.pad(model.backoffs.astype(np.float64), (0, len(scores) - len(model.backoffs)))
    return np.asarray(scores - scores[model.trie.suffixes] - backoffs[model.trie.parents] + backoffs)


def _mirror_images(trie: Trie, mirrored: Trie) -> Nodes:
    """For each node, that of its n-gram backwards."""
    firsts = np.select([trie.words == START, trie.words == END], [END, START], trie.words)
    images = np.concatenate([[0], 1 + firsts[1:]]).astype(np.int32)
    for length in range(2, trie.order + 1):
        level = trie.level(length)
        firsts[level] = firsts[trie.parents[level]]
        images[level] = mirrored.find(length, images[trie.suffixes[level]], firsts[level])
    return images


def blended(forwards: NgramModel, backwards: NgramModel, share: float) -> NgramModel:
    """The few factors that come out above 1 are cut to it, since the search takes no negative weight."""
    trie = forwards.trie
    changes = share * (_terms(backwards)[_mirror_images(trie, backwards.trie)] - _terms(forwards))
    changes[1 + END] += changes[1 + START]  # every word has both, and only the end has an arc
    changes[1 + START] = 0
    for length in range(2, trie.order + 1):
        changes[trie.level(length)] += changes[trie.suffixes[trie.level(length)]]
    return replace(forwards, log_probabilities=np.minimum(forwards.log_probabilities + changes, 0).astype(np.float32))

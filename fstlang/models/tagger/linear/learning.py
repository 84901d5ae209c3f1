"""Learning the weights of features: by counting for naive Bayes, and otherwise with CRFsuite."""

from __future__ import annotations

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from fstlang.base.progress import announce
from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.decoding import sentence_ends
from fstlang.models.tagger.linear.crfsuite import AFTER, LAST, Job, train
from fstlang.models.tagger.linear.features import AttributeSources, Features, Template, TemplatePart, attributes_of
from fstlang.models.tagger.linear.model import LinearTagger
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.sparse import Floats, Integers, Sparse
from fstlang.text.spans import OUTSIDE, as_bioes, marks_spans, opens

BIAS: Template = (TemplatePart("bias"),)
BAYES_SMOOTHING = 0.1


class Training(NamedTuple):
    l1: float = 0.03
    l2: float = 0.1
    iterations: int = 100
    recall: float = 0  # a bonus for each span
    greedy: bool = False


def default_training(method: str, corpus: Corpus) -> Training:
    """Where spans are rare, the likeliest labels miss too many of them for the best F1."""
    are_rare = marks_spans(corpus.tags) and corpus.labels.count(OUTSIDE) > 0.85 * len(corpus.labels)
    return Training(recall=1.25 if are_rare and method == "crf" else 0)


def default_templates(method: str, sources: AttributeSources, *, finds_spans: bool) -> list[Template]:
    def each(name: str, *offsets: int) -> list[Template]:
        return [(TemplatePart(name, offset),) for offset in offsets]

    def pairs(name: str) -> list[Template]:
        return [(TemplatePart(name, -1), TemplatePart(name)), (TemplatePart(name), TemplatePart(name, 1))]

    if method == "naive_bayes":  # it counts the same evidence twice if features overlap
        templates = [*each("word", 0), *each("lower", -1, 0, 1), *each("suffix(2)", 0), *each("short_shape", 0)]
    else:
        templates = [*each("word", 0), *each("lower", -2, -1, 0, 1, 2), *pairs("lower")]
        templates += [(TemplatePart(f"{affix}({size})"),) for affix in ("prefix", "suffix") for size in range(1, 5)]
        templates += [*each("suffix(5)", 0), *each("suffix(3)", -1, 1), *each("short_shape", -1, 0, 1)]
        templates += [*each("shape", 0), (TemplatePart("usual_case"), TemplatePart("spelling"))]
        templates += [(TemplatePart("spelling", -1), TemplatePart("spelling"), TemplatePart("spelling", 1))]
        if finds_spans:
            templates += [
                (TemplatePart("lower", -1), TemplatePart("spelling")),
                (TemplatePart("spelling"), TemplatePart("lower", 1)),
            ]
            templates += [(TemplatePart("usual_case", offset), TemplatePart("spelling", offset)) for offset in (-1, 1)]
    if sources.morphology:
        templates += each("analyses", 0)
        if method != "naive_bayes":
            templates += [*each("analyses", -1, 1), *each("analysis", -1, 0, 1, 2), *each("lemma", 0)]
            templates += [(TemplatePart("analysis"), TemplatePart("spelling"))]
    if sources.tagger:
        templates += [*each("tag", -2, -1, 0, 1, 2), *pairs("tag")]
    return templates + [template for name in sources.gazetteers for template in each(name, -1, 0, 1)]


def usual_cases(corpus: Corpus) -> dict[str, str]:
    """A word seen once is left out, so that training meets unknown words too."""
    seen: dict[str, Counter[bool]] = defaultdict(Counter)
    for word, count in Counter(word for sentence in corpus.sentences for word in sentence.words[1:]).items():
        seen[word.lower()][word == word.lower()] += count
    shares = {word: counts[True] / counts.total() for word, counts in seen.items() if counts.total() > 2}
    return {word: "lower" if share > 0.8 else "either" if share > 0.2 else "capital" for word, share in shares.items()}


def learn_linear(
    profile: Profile, corpus: Corpus, templates: Sequence[Template], sources: AttributeSources, training: Training
) -> LinearTagger:
    templates = list(dict.fromkeys([BIAS, *templates]))
    if "usual_case" in attributes_of(templates):
        sources.cases = usual_cases(corpus)
    announce("finding features")
    sentences = [sentence.words for sentence in corpus.sentences]
    seen = Features(templates, sources)
    offsets, found = seen.find(sentences)
    labels, finds_spans = corpus.labels, marks_spans(profile.tags)
    if finds_spans and profile.method == "crf" and marks_spans(finer := dict.fromkeys(as_bioes(labels))):
        # The last word of a name has features of its own (Ratinov and Roth 2009).
        labels, profile = as_bioes(labels), replace(profile, tags=tuple(finer))
    number_of = {tag: number for number, tag in enumerate(profile.tags)}
    gold = np.array([number_of[tag] for tag in labels])
    transitions = np.zeros((len(number_of) + 1, len(number_of) + 1))
    if profile.method == "naive_bayes":
        weights = _naive_bayes(seen.listed[:, 0], found, np.repeat(gold, np.diff(offsets)), len(number_of))
    else:
        weights = _by_crfsuite(profile.method, offsets, found, gold, sentence_ends(sentences), training, transitions)
    if finds_spans:
        transitions[:, [number for tag, number in number_of.items() if opens(tag)]] += training.recall
    used, rows = np.unique(weights[0], return_inverse=True)
    features = Features.of(templates, sources, seen.described(used.astype(np.int64)))
    table = Sparse.of(len(used), rows, weights[1], weights[2])
    return LinearTagger.of(profile, features, table, transitions, greedy=training.greedy)


def _naive_bayes(template_of: Integers, found: Integers, labels: Any, tags: int) -> tuple[Any, Any, Any]:
    """Each template is a variable, whose values are smoothed towards their overall shares.

    A value is then equally unlikely under all the tags that never had it, which keeps the table sparse.
    """
    cells, counts = np.unique(found.astype(np.int64) * tags + labels, return_counts=True)
    feature, tag = cells // tags, cells % tags
    sizes = counts[feature == 0]  # the bias is the first feature of every word
    # P(value | tag) = P(value) * (SMOOTHING + count / expected) / (SMOOTHING + 1), and P(value) is the same for all.
    expected = np.bincount(feature, counts)[feature] * sizes[tag] / sizes.sum()
    weights = np.log1p(counts / expected / BAYES_SMOOTHING)
    return feature, tag, np.where(template_of[feature] == 0, np.log(sizes[tag] / sizes.sum()), weights)


def _by_crfsuite(
    method: str, offsets: Integers, found: Integers, gold: Any, ends: Integers, training: Training, transitions: Floats
) -> tuple[Any, Any, Any]:
    """Features, tags and weights; `transitions` is filled in."""
    edge = len(transitions) - 1
    corpus = _plain(offsets), _plain(found), _plain(gold), _plain(ends)
    learned = train(Job(method, *corpus, edge, training.l1, training.l2, training.iterations))
    for (before, tag), weight in learned.transitions.items():
        transitions[int(before), int(tag)] = weight
    cells = []
    for (name, tag), weight in learned.features.items():
        if name == LAST:
            transitions[int(tag), edge] = weight
        elif name.startswith(AFTER):
            transitions[int(name.removeprefix(AFTER)), int(tag)] = weight
        elif weight:
            cells.append((int(name), int(tag), weight))
    features, tags, weights = np.array(cells).reshape(-1, 3).T
    return features, tags, weights


def _plain(numbers: Any) -> Sequence[int]:
    """Without numpy, the training process starts several times sooner."""
    return array("i", numbers.astype(np.intc).tobytes())

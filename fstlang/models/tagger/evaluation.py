"""Comparing tags with the right ones."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from fstlang.base.host import public
from fstlang.base.measures import Overlap, Share
from fstlang.models.tagger.corpus import TaggedSentence
from fstlang.text.spans import chunks_of


@public
@dataclass
class TaggerEvaluation:
    """How far the tags that were given agree with the right ones."""

    sentences: Share
    words: Share
    unknown_words: Share | None  # None for a model that has no vocabulary
    confusion: Counter[tuple[str, str]]  # by the right tag and the one given
    mistagged: dict[tuple[str, str], Counter[str]]  # the words behind each confusion
    spans_by_label: dict[str, Overlap] = field(default_factory=dict)
    lemmas: Share | None = None

    @property
    def accuracy(self) -> float:
        """The share of words whose tag is right."""
        return self.words.value

    @property
    def spans(self) -> Overlap:
        """Precision, recall and F1 of exact spans, over all labels."""
        return Overlap.summed(self.spans_by_label.values())

    def commonest_errors(self, count: int) -> list[tuple[str, str, int]]:
        """Each as the right tag, the one given, and how often."""
        return [(right, given, n) for (right, given), n in self.confusion.most_common() if right != given][:count]


def compare(
    gold: Sequence[TaggedSentence], given: Sequence[Sequence[str]], known: Collection[str], *, as_spans: bool
) -> TaggerEvaluation:
    confusion: Counter[tuple[str, str]] = Counter()
    mistagged: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    unknown = []
    for sentence, tags in zip(gold, given, strict=True):
        for word, right, tag in zip(sentence.words, sentence.tags, tags, strict=True):
            confusion[right, tag] += 1
            if right != tag:
                mistagged[right, tag][word] += 1
            if word not in known:
                unknown.append(right == tag)
    return TaggerEvaluation(
        share_of(sentence.tags == tags for sentence, tags in zip(gold, given, strict=True)),
        Share(sum(count for (right, tag), count in confusion.items() if right == tag), confusion.total()),
        share_of(unknown) if known else None,
        confusion,
        dict(mistagged),
        _span_scores([sentence.tags for sentence in gold], given) if as_spans else {},
    )


def share_of(verdicts: Iterable[bool]) -> Share:
    listed = list(verdicts)
    return Share(sum(listed), len(listed))


def _span_scores(gold: Sequence[Sequence[str]], given: Sequence[Sequence[str]]) -> dict[str, Overlap]:
    wanted, found = (
        {(number, chunk) for number, tags in enumerate(side) for chunk in chunks_of(tags)} for side in (gold, given)
    )
    counts = [Counter(chunk.label for _, chunk in spans) for spans in (wanted & found, found, wanted)]
    return {label: Overlap(*(count[label] for count in counts)) for label in sorted({*counts[1], *counts[2]})}

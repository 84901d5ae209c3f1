"""Learning a rule tagger from a corpus (Brill 1995): start from each word's commonest tag, and correct the errors.

Unknown words start with one default tag, and rules about their spelling do the rest. So that there are unknown words
to learn from, each part of the corpus is tagged as if its words were known only from the other parts.
The search for each rule, and its complexity, are in _brill.pyx.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fstlang.base.progress import announce
from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.rules._brill import BrillLearner
from fstlang.models.tagger.rules.model import ReadingSources, RuleTagger, TagRule
from fstlang.text.attributes import attribute_named
from fstlang.text.token_patterns import ANY, EDGE, UNKNOWN, TokenContext, TokenPattern, chained

FOLDS = 10
REACH = 3
_EDGE, _ABSENT = 0, -1


class Condition(NamedTuple):
    """An attribute of one of the words from `first` to `last`. With `unknown`, only of a word that is not known."""

    attribute: str
    first: int = 0
    last: int | None = None
    unknown: bool = False

    @property
    def offsets(self) -> tuple[int, int]:
        return self.first, self.first if self.last is None else self.last


def _templates() -> list[tuple[Condition, ...]]:
    """The simplest first. Conditions on one side of the word do not overlap, and a range comes first."""

    def tag(first: int, last: int | None = None) -> Condition:
        return Condition("tag", first, last)

    def word(first: int, last: int | None = None) -> Condition:
        return Condition("lower", first, last)

    spelt = [Condition(name, unknown=True) for name in ("spelling", "short_shape")]
    affixes = [Condition(f"{end}({n})") for end, most in (("suffix", 4), ("prefix", 3)) for n in range(1, most + 1)]
    templates: list[tuple[Condition, ...]] = [(part,) for part in spelt]
    templates += [(affix._replace(unknown=True),) for affix in affixes]
    templates += [(spelt[0], affix._replace(unknown=True)) for affix in affixes[:3]]
    for side in (-1, 1):
        near, far = sorted((side, 2 * side)), sorted((side, 3 * side))
        templates += [(tag(side),), (tag(2 * side),), (tag(*near),), (tag(*far),), (word(side),), (word(*near),)]
        templates += [(tag(side), tag(2 * side)), (word(0), tag(side)), (word(0), word(side)), (tag(*near), word(0))]
        templates += [(word(side), tag(-side)), (word(side), tag(2 * side)), (word(0), tag(2 * side))]
        templates += [(spelt[0], tag(side)), (spelt[0], word(side)), (Condition("spelling"), tag(side))]
        templates += [(affixes[1], tag(side)), (word(0), tag(side), tag(2 * side))]
    templates += [(tag(-1), tag(1)), (word(0), tag(-1), tag(1)), (spelt[0], tag(-1), tag(1))]
    return sorted(templates, key=len)


def learn_brill(profile: Profile, corpus: Corpus, default: str | None, most_rules: int, least_gain: int) -> RuleTagger:
    default = default or corpus.likeliest_new_tag
    lexicon = {word: (next(iter(tags)),) for word, tags in corpus.lexicon.items()}
    templates = _templates()
    rows = list(dict.fromkeys([("tag", False), *((part.attribute, part.unknown) for t in templates for part in t)]))
    announce("counting contexts")
    values, gold, names = _laid_out(corpus, _first_guesses(corpus), default, rows)
    parts = np.zeros((len(templates), 3, 3), np.int32)
    parts[:, :, 0] = _ABSENT
    for row, template in zip(parts, templates, strict=True):
        row[: len(template)] = [(rows.index((part.attribute, part.unknown)), *part.offsets) for part in template]
    learner = BrillLearner(values, gold, parts, least_gain)
    rules: list[TagRule] = []
    while len(rules) < most_rules and (learned := learner.next_rule()):
        gain, new, (number, old, *numbers) = learned
        found = [(part, names[part.attribute][value]) for part, value in zip(templates[number], numbers, strict=False)]
        rules.append(_rule(names["tag"][old], names["tag"][new], found)._replace(gain=gain))
        announce(f"rule {len(rules):,} mends {gain:,} errors")
    profile = replace(profile, tags=tuple(dict.fromkeys([*profile.tags, default])), vocabulary=tuple(lexicon))
    return RuleTagger(profile, ReadingSources(lexicon, default=default), rules)


def _first_guesses(corpus: Corpus) -> list[str | None]:
    """The tag that each word starts with, or None where it counts as unknown."""
    folds: dict[str, set[int]] = defaultdict(set)
    words_in_folds = [(word, at * FOLDS // len(corpus.words)) for at, word in enumerate(corpus.words)]
    for word, fold in set(words_in_folds):
        folds[word].add(fold)

    def guess(word: str, fold: int) -> str | None:
        known = (form for form in (word, word.lower()) if form in folds and folds[form] != {fold})
        return next((next(iter(corpus.lexicon[form])) for form in known), None)

    guesses = {pair: guess(*pair) for pair in set(words_in_folds)}
    return [guesses[pair] for pair in words_in_folds]


def _laid_out(
    corpus: Corpus, guesses: list[str | None], default: str, rows: list[tuple[str, bool]]
) -> tuple[np.ndarray, np.ndarray, dict[str, list[str]]]:
    """The values and the right tags as the kernel wants them, and the text of each value; the edge's is empty."""
    lengths = np.array([len(sentence.words) for sentence in corpus.sentences])
    shifts = (REACH + 1) * np.arange(1, len(lengths) + 1)
    places = np.arange(len(guesses)) + np.repeat(shifts, lengths)
    ends = np.cumsum(lengths) + shifts
    values = np.full((len(rows), ends[-1] + REACH + 1), _ABSENT, np.int32)
    values[0, ends] = values[0, ends - lengths - 1] = _EDGE
    tag_numbers = {tag: number for number, tag in enumerate(dict.fromkeys(["", *corpus.tags, default]))}
    gold = np.full(values.shape[1], _ABSENT, np.int32)
    gold[places] = [tag_numbers[tag] for tag in corpus.labels]
    values[0, places] = [tag_numbers[tag or default] for tag in guesses]
    word_numbers = {word: number for number, word in enumerate(corpus.frequencies)}
    words = np.array([word_numbers[word] for word in corpus.words])
    is_unknown = np.array([guess is None for guess in guesses])
    names = {"tag": list(tag_numbers)}
    for row, (name, unknown) in zip(values, rows, strict=True):
        if attribute := attribute_named(name):
            of_words = list(attribute(word_numbers))
            names[name] = ["", *Counter(filter(None, of_words))]
            numbers = {value: number for number, value in enumerate(names[name]) if value}
            row[places] = np.array([numbers.get(value or "", _ABSENT) for value in of_words])[words]
            row[places[~is_unknown & unknown]] = _ABSENT
    return values, gold, names


def _rule(old: str, new: str, found: list[tuple[Condition, str]]) -> TagRule:
    def test(part: Condition, value: str) -> TokenPattern:
        if part.attribute == "tag":
            return TokenPattern("tag", value) if value else EDGE
        return TokenPattern("attribute", value, attribute=part.attribute)

    target = [TokenPattern("tag", old), *([UNKNOWN] if any(part.unknown for part, _ in found) else [])]
    target += [test(part, value) for part, value in found if part.offsets == (0, 0)]
    sides = []
    for direction in (-1, 1):
        outwards, reached = [], 0
        for part, value in sorted(found, key=lambda pair: abs(pair[0].first)):
            nearest, furthest = sorted(offset * direction for offset in part.offsets)
            if nearest > 0:
                outwards += [ANY] * (nearest - reached - 1)
                if furthest > nearest:
                    outwards.append(TokenPattern("repeat", parts=(ANY,), most=furthest - nearest))
                outwards.append(test(part, value))
                reached = furthest
        sides.append(chained("sequence", outwards[::direction]))
    context = TokenContext(*sides)
    return TagRule("change", chained("and", target), () if context == TokenContext() else (context,), new)

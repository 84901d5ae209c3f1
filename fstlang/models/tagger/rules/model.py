"""Tagging in two stages: each word is offered readings, and then rules select, remove or change them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from fstlang.base.model import Facts, Record, require, stored_texts
from fstlang.models.tagger.batches import by_processes
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.tagger import Tagger, composed, many_sentences, stored_tagger, words_of
from fstlang.text.analysis import Reading
from fstlang.text.matcher import Layer, TokenMatcher, places_in, union
from fstlang.text.multiwords import Gazetteer, gazetteers_record, stored_gazetteers
from fstlang.text.spans import NO_TAG
from fstlang.text.token_patterns import TokenContext, TokenPattern, stored_contexts, stored_pattern, written_tag
from fstlang.text.units import Words

ACTIONS = ("select", "remove", "change")


class TagRule(NamedTuple):
    action: str
    target: TokenPattern
    contexts: tuple[TokenContext, ...] = ()
    new_tag: str = ""
    name: str = ""
    gain: int = 0  # for a learned rule: the errors that it mended in the corpus, less those that it made

    def __str__(self) -> str:
        does = f"{self.target} -> {written_tag(self.new_tag)}" if self.new_tag else f"{self.action} {self.target}"
        where = " / " + ", ".join(map(str, self.contexts)) if self.contexts else ""
        return (f"{self.name}: " if self.name else "") + does + where


class RuleStep(NamedTuple):
    """What one rule did to one word. With no rule, it is the readings that the word was offered."""

    word: int
    rule: TagRule | None
    readings: list[Reading]  # those that are left


@dataclass
class ReadingSources:
    """Where readings come from. The first source that has any for a word gives them all."""

    lexicon: Mapping[str, Sequence[str]] = field(default_factory=dict)
    guesses: Sequence[tuple[TokenPattern, Sequence[str]]] = ()
    backoff: Tagger | None = None
    default: str = NO_TAG


class RuleTagger(Tagger):
    """A tagger by `rules`, `patterns`, `default` or `brill`."""

    works_in_python = True

    def __init__(
        self,
        profile: Profile,
        offers: ReadingSources,
        rules: Sequence[TagRule] = (),
        gazetteers: Mapping[str, Gazetteer] | None = None,
        *,
        repeats: bool = False,
    ) -> None:
        super().__init__(profile)
        self.offers, self.rules, self.gazetteers, self.repeats = offers, rules, gazetteers or {}, repeats
        # Where tags are not a morphology's own, it only gives the lemmas.
        self.morphology = (
            None if profile.lemmatizer.shares or profile.method != "rules" else profile.lemmatizer.morphology
        )

    def _listed(self, word: str) -> Sequence[Reading]:
        lexicon = self.offers.lexicon
        if word not in lexicon and self.morphology and (readings := self.morphology.readings(word)):
            return readings
        return [Reading(tag) for tag in lexicon.get(word) or lexicon.get(word.lower(), ())]

    def _offered(self, sentences: Sequence[Words]) -> tuple[TokenMatcher, list[Sequence[Reading]]]:
        listed = {word: self._listed(word) for word in set(chain.from_iterable(sentences))}
        text = TokenMatcher(
            sentences, self.gazetteers, self.morphology, {word for word, found in listed.items() if found}
        )
        offered = [listed.get(word, ()) for word in text.words]
        places = list(chain.from_iterable(text.ranges))
        for test, tags in self.offers.guesses:
            for place in places_in(text.passing(test, [])):
                offered[place] = offered[place] or [Reading(tag) for tag in tags]
        if self.offers.backoff and not all(offered[place] for place in places):
            for place, tag in zip(places, chain(*self.offers.backoff.label_batch(sentences)), strict=True):
                offered[place] = offered[place] or [Reading(tag)] * (tag != NO_TAG)
        for place in places:
            offered[place] = offered[place] or [Reading(self.offers.default)]
        while places:
            layer = [(offered[place][len(text.layers)], place) for place in places]
            lemmas = ((reading.lemma, place) for reading, place in layer if reading.lemma)
            text.layers.append(Layer.of(((reading.tag, place) for reading, place in layer), lemmas))
            places = [place for place in places if len(offered[place]) > len(text.layers)]
        return text, offered

    def _applied(self, text: TokenMatcher) -> Iterator[tuple[TagRule, int]]:
        """Each rule that does something, once it has, with the places that it touched."""
        has_narrowed = True
        while has_narrowed:
            has_narrowed = False
            for rule in self.rules:
                if touched := _apply(rule, text):
                    has_narrowed |= self.repeats and rule.action != "change"
                    yield rule, touched

    def _readings(self, sentences: Sequence[Words]) -> list[list[list[Reading]]]:
        text, offered = self._offered(sentences)
        for _ in self._applied(text):
            pass
        left = _left(text, offered, text.everything)
        return [[left[place] for place in places] for places in text.ranges]

    def _label(self, sentences: Sequence[Words]) -> list[list[str]]:
        return [[readings[0].tag for readings in sentence] for sentence in self._readings(sentences)]

    def readings(self, sentence: str | Words) -> list[list[Reading]]:
        """All that the rules leave of each word. Its tag is that of the first."""
        return self._readings([composed(words_of(sentence))])[0]

    def analyse_many(self, sentences: Any) -> list[list[Reading]]:
        if not self.morphology:
            return super().analyse_many(sentences)
        listed = [composed(words) for words in many_sentences(sentences)]
        return [
            [first._replace(lemma=first.lemma or word) for word, (first, *_) in zip(words, readings, strict=True)]
            for words, readings in zip(listed, by_processes(self._readings, listed), strict=True)
        ]

    def trace(self, sentence: str | Words) -> list[RuleStep]:
        """How the sentence gets its tags, step by step."""
        text, offered = self._offered([composed(words_of(sentence))])
        return [
            RuleStep(place - 1, rule, readings)
            for rule, touched in chain([(None, text.everything)], self._applied(text))
            for place, readings in sorted(_left(text, offered, touched).items())
        ]

    def facts(self) -> Facts:
        return {**super().facts(), "patterns": len(self.offers.guesses), "rules": len(self.rules)}

    def to_record(self) -> Record:
        return {
            **self.profile.to_record(),
            **vars(self.offers),
            "lexicon": [list(self.offers.lexicon[word]) for word in self.profile.vocabulary],
            "guesses": [[test, list(tags)] for test, tags in self.offers.guesses],
            "rules": self.rules,
            "gazetteers": gazetteers_record(self.gazetteers),
            "repeats": self.repeats,
        }

    @classmethod
    def from_record(cls, name: str, record: Record) -> RuleTagger:
        profile = Profile.from_record(name, record)
        gazetteers = stored_gazetteers(record["gazetteers"])
        lexicon = dict(zip(profile.vocabulary, map(stored_texts, record["lexicon"]), strict=True))
        guesses = [(stored_pattern(test, gazetteers), stored_texts(tags)) for test, tags in record["guesses"]]
        rules = []
        for action, target, contexts, new_tag, name, gain in record["rules"]:
            require(action in ACTIONS and bool(new_tag) == (action == "change"), "a rule is malformed")
            new_tag, name = stored_texts([new_tag, name])
            target, contexts = stored_pattern(target, gazetteers), stored_contexts(contexts, gazetteers)
            rules.append(TagRule(action, target, contexts, new_tag, name, int(gain)))
        require(all(test.is_test for test in (*(r.target for r in rules), *dict(guesses))), "a test is malformed")
        [default] = stored_texts([record["default"]])
        require(all(chain([default], *lexicon.values(), *dict(guesses).values())), "a tag is empty")
        offers = ReadingSources(lexicon, guesses, stored_tagger(record["backoff"]), default)
        return cls(profile, offers, rules, gazetteers, repeats=bool(record["repeats"]))


def _apply(rule: TagRule, text: TokenMatcher) -> int:
    """All words are judged as they were before the rule. Returns those that it touched."""
    hits = [text.passing(rule.target, [layer]) & layer.alive for layer in text.layers]
    if not (where := union(hits) and union(hits) & text.within(rule.contexts)):
        return 0
    if rule.action == "change":
        changed = []
        for layer, hit in zip(text.layers, hits, strict=True):
            changed.append(bits := hit & where & ~layer.tags.get(rule.new_tag, 0))
            if bits:
                layer.tags = {tag: places & ~bits for tag, places in layer.tags.items()}
                layer.tags[rule.new_tag] = layer.tags.get(rule.new_tag, 0) | bits
        return union(changed)
    misses = [layer.alive & ~hit for layer, hit in zip(text.layers, hits, strict=True)]
    where &= union(misses)  # so a word never loses its last reading
    for layer, dropped in zip(text.layers, misses if rule.action == "select" else hits, strict=True):
        layer.alive &= ~(dropped & where)
    return where


def _left(text: TokenMatcher, offered: Sequence[Sequence[Reading]], places: int) -> dict[int, list[Reading]]:
    left: dict[int, list[Reading]] = {}
    for number, layer in enumerate(text.layers):
        for tag, bits in layer.tags.items():
            for place in places_in(bits & layer.alive & places):
                reading = offered[place][number]
                if reading.tag != tag:
                    reading = Reading(tag, reading.lemma, reading.lemma and reading.lemma + tag)
                if reading not in left.setdefault(place, []):
                    left[place].append(reading)
    return left

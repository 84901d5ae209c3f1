"""Tagging in two stages, as in Constraint Grammar (Karlsson 1990): each word gets a cohort of readings, and then
rules select, remove or change them. A rule takes a few operations on bit sets for a whole batch of sentences:
O(words x the size of its pattern). Every target must be a test of one word.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from fstlang.base.model import Facts, Record, require, stored_texts
from fstlang.models.tagger.batches import by_processes
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.tagger import Tagger, composed, many_sentences, stored_tagger, words_of
from fstlang.text.analysis import Reading
from fstlang.text.matcher import Layer, TokenMatcher, places_in, union
from fstlang.text.multiwords import Gazetteer, gazetteers_record, stored_gazetteers
from fstlang.text.spans import NO_TAG
from fstlang.text.token_patterns import (
    TokenContext,
    TokenPattern,
    stored_contexts,
    stored_pattern,
    written_contexts,
    written_tag,
)
from fstlang.text.units import Words

ACTIONS = ("select", "remove", "change")


class TagRule(NamedTuple):
    """Compiled files hold its fields in this order."""

    action: str
    target: TokenPattern
    contexts: tuple[TokenContext, ...] = ()
    new_tag: str = ""
    name: str = ""
    gain: int = 0  # for a learned rule: the errors that it corrected in the corpus, less those that it made

    def __str__(self) -> str:
        does = f"{self.target} -> {written_tag(self.new_tag)}" if self.new_tag else f"{self.action} {self.target}"
        return (f"{self.name}: " if self.name else "") + does + written_contexts(self.contexts)


class RuleStep(NamedTuple):
    """What one rule did to one word. With no rule, it is the cohort that the word starts with."""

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
        sources: ReadingSources,
        rules: Sequence[TagRule] = (),
        gazetteers: Mapping[str, Gazetteer] | None = None,
        *,
        repeats: bool = False,
    ) -> None:
        super().__init__(profile)
        self.sources, self.rules, self.gazetteers, self.repeats = sources, rules, gazetteers or {}, repeats
        # A tagger that learned its tags from a corpus uses the morphology for lemmas only.
        chooses_analyses = profile.method == "rules" and not profile.lemmatizer.shares
        self.morphology = profile.lemmatizer.morphology if chooses_analyses else None

    def _listed(self, word: str) -> Sequence[Reading]:
        lexicon = self.sources.lexicon
        if word not in lexicon and self.morphology and (readings := self.morphology.readings(word)):
            return readings
        return [Reading(tag) for tag in lexicon.get(word) or lexicon.get(word.lower(), ())]

    def _matcher(self, sentences: Sequence[Words]) -> TokenMatcher:
        """With the cohorts that the words start with."""
        listed = {word: self._listed(word) for word in set(chain.from_iterable(sentences))}
        text = TokenMatcher(sentences, self.gazetteers, self.morphology.tag_set if self.morphology else None)
        text.known = {word for word, found in listed.items() if found}
        cohorts = {place: listed[text.words[place]] for place in chain.from_iterable(text.ranges)}
        for test, tags in self.sources.guesses:
            for place in places_in(text.passing(test, [])):
                cohorts[place] = cohorts[place] or [Reading(tag) for tag in tags]
        if self.sources.backoff and not all(cohorts.values()):
            for place, tag in zip(cohorts, chain(*self.sources.backoff.label_batch(sentences)), strict=True):
                if not cohorts[place] and tag != NO_TAG:
                    cohorts[place] = [Reading(tag)]
        cohorts = {place: cohort or [Reading(self.sources.default)] for place, cohort in cohorts.items()}
        while cohorts:
            depth = len(text.layers)
            text.layers.append(Layer({place: cohort[depth] for place, cohort in cohorts.items()}))
            cohorts = {place: cohort for place, cohort in cohorts.items() if len(cohort) > depth + 1}
        return text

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
        text = self._matcher(sentences)
        for _ in self._applied(text):
            pass
        left = text.cohorts(text.everything)
        return [[left[place] for place in places] for places in text.ranges]

    def _label(self, sentences: Sequence[Words]) -> list[list[str]]:
        return [[readings[0].tag for readings in sentence] for sentence in self._readings(sentences)]

    def readings(self, sentence: str | Words) -> list[list[Reading]]:
        """All that the rules leave of each word. Its tag is that of the first."""
        return self._readings([composed(words_of(sentence))])[0]

    def analyse_many(self, sentences: Iterable[str | Words]) -> list[list[Reading]]:
        """Each word's first reading that is left."""
        if not self.morphology:
            return super().analyse_many(sentences)
        listed = [composed(words) for words in many_sentences(sentences)]
        return [
            [r[0] if r[0].lemma else r[0]._replace(lemma=word) for word, r in zip(words, cohorts, strict=True)]
            for words, cohorts in zip(listed, by_processes(self._readings, listed), strict=True)
        ]

    def trace(self, sentence: str | Words) -> list[RuleStep]:
        """How the sentence gets its tags, step by step."""
        text = self._matcher([composed(words_of(sentence))])
        return [
            RuleStep(place - 1, rule, readings)
            for rule, touched in chain([(None, text.everything)], self._applied(text))
            for place, readings in sorted(text.cohorts(touched).items())
        ]

    def facts(self) -> Facts:
        return {**super().facts(), "patterns": len(self.sources.guesses), "rules": len(self.rules)}

    def to_record(self) -> Record:
        return {
            **self.profile.to_record(),
            "lexicon": [list(self.sources.lexicon[word]) for word in self.profile.vocabulary],
            "guesses": [[test, list(tags)] for test, tags in self.sources.guesses],
            "backoff": self.sources.backoff,
            "default": self.sources.default,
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
        for action, target, contexts, new_tag, title, gain in record["rules"]:
            require(action in ACTIONS and bool(new_tag) == (action == "change"), "a rule is malformed")
            new_tag, title = stored_texts([new_tag, title])
            target, contexts = stored_pattern(target, gazetteers), stored_contexts(contexts, gazetteers)
            rules.append(TagRule(action, target, contexts, new_tag, title, int(gain)))
        require(all(test.is_test for test in (*(r.target for r in rules), *dict(guesses))), "a test is malformed")
        [default] = stored_texts([record["default"]])
        require(all(chain([default], *lexicon.values(), *dict(guesses).values())), "a tag is empty")
        sources = ReadingSources(lexicon, guesses, stored_tagger(record["backoff"]), default)
        return cls(profile, sources, rules, gazetteers, repeats=bool(record["repeats"]))


def _apply(rule: TagRule, text: TokenMatcher) -> int:
    """All words are judged as they were before the rule. Returns those that it touched."""
    hits = [text.passing(rule.target, [layer]) & layer.alive for layer in text.layers]
    if not (where := union(hits) and union(hits) & text.within(rule.contexts)):
        return 0
    if rule.action == "change":
        return union(layer.retag(hit & where, rule.new_tag) for layer, hit in zip(text.layers, hits, strict=True))
    misses = [layer.alive & ~hit for layer, hit in zip(text.layers, hits, strict=True)]
    where &= union(misses)  # so a word never loses its last reading
    for layer, dropped in zip(text.layers, misses if rule.action == "select" else hits, strict=True):
        layer.alive &= ~(dropped & where)
    return where

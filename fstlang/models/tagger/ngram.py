"""N-gram taggers with back-off (Bird, Klein and Loper 2009, chapter 5).

A word gets the tag that it most often had after the same tags. Tagging is greedy; it and training take O(words).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from fstlang.base.model import Facts, Record, require, stored_texts
from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.tagger import Tagger, stored_tagger
from fstlang.text.spans import NO_TAG
from fstlang.text.units import Words

TAGS_BACK = {"unigram": 0, "bigram": 1, "trigram": 2}
START = ""


class NgramTagger(Tagger):
    """It backs off to fewer tags, then to another tagger, then to a default tag."""

    works_in_python = True

    def __init__(
        self, profile: Profile, table: dict[tuple[str, ...], str], backoff: Tagger | None, default: str
    ) -> None:
        super().__init__(profile)
        self.table, self.backoff, self.default = table, backoff, default  # by the tags before, and the word

    @classmethod
    def learn(cls, profile: Profile, corpus: Corpus, backoff: Tagger | None, default: str | None) -> NgramTagger:
        table: dict[tuple[str, ...], str] = {}
        for back in range(TAGS_BACK[profile.method] + 1):
            counts: Counter[tuple[str, ...]] = Counter()
            for words, tags, _ in corpus.sentences:
                padded = [START] * back + tags
                counts.update(zip(*(padded[at:] for at in range(back)), words, tags, strict=False))
            best = {entry[:-1]: entry[-1] for entry, _ in counts.most_common()[::-1]}
            table.update({key: tag for key, tag in best.items() if tag != _looked_up(table, key)})
        default = default or corpus.likeliest_new_tag
        tags = [*profile.tags, *(backoff.tags if backoff else ()), default]
        profile = replace(profile, tags=tuple(dict.fromkeys(tags)), vocabulary=tuple(corpus.frequencies))
        return cls(profile, table, backoff, default)

    def _label(self, sentences: Sequence[Words]) -> list[list[str]]:
        back, labelled = TAGS_BACK[self.method], []
        guesses = self.backoff.label_batch(sentences) if self.backoff else [[NO_TAG] * len(s) for s in sentences]
        for words, guessed in zip(sentences, guesses, strict=True):
            tags = [START] * back
            for word, guess in zip(words, guessed, strict=True):
                found = _looked_up(self.table, (*tags[len(tags) - back :], word))
                tags.append(found or (self.default if guess == NO_TAG else guess))
            labelled.append(tags[back:])
        return labelled

    def facts(self) -> Facts:
        return {**super().facts(), "contexts": len(self.table)}

    def to_record(self) -> Record:
        table = [[*key, tag] for key, tag in self.table.items()]
        return {**self.profile.to_record(), "table": table, "backoff": self.backoff, "default": self.default}

    @classmethod
    def from_record(cls, name: str, record: Record) -> NgramTagger:
        profile = Profile.from_record(name, record)
        table = {entry[:-1]: entry[-1] for entry in map(stored_texts, record["table"])}
        require(record["default"] in profile.tags, "the default tag is unknown")
        return cls(profile, table, stored_tagger(record["backoff"]), record["default"])


def _looked_up(table: dict[tuple[str, ...], str], key: tuple[str, ...]) -> str | None:
    while key and key not in table:
        key = key[1:]
    return table.get(key)

"""An analysis as lemmas and tags. All models and commands split analyses with this module."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from operator import itemgetter
from sys import intern
from typing import TYPE_CHECKING, NamedTuple

from fstlang.base.host import public
from fstlang.base.symbols import Inventory, is_tag, nfc
from fstlang.fst.transducer import Transducer

if TYPE_CHECKING:
    from fstlang.text.entries import Entries

REMEMBERED_WORDS = 200_000
JOINERS = "+="  # after a tag they begin another word: Apertium's `+`, and the Leipzig rules' `=` before a clitic
_SPELT_OUT_TAG = re.compile(r"((?<=.)\+[^\W_][^+=#]*|<[^<>\s]+>)")
_NAME = re.compile(r"\+(\w.*)|<(.+)>|\[(.+)\]|(.*\w)\+|(.*)", re.DOTALL)
_COMPOUNDING = ("cmp", "compound")


def tag_name(tag: str) -> str:
    """`N` for `+N`, `<N>`, `[N]` and `N+`."""
    match = _NAME.fullmatch(tag)
    assert match and match.lastindex
    return match[match.lastindex]


class Subreading(NamedTuple):
    """One member of a compound, or one of several words written as one."""

    boundary: str  # what stands before its lemma: one of the JOINERS, `#` or nothing
    lemma: str
    tags: tuple[str, ...]


class Analysis(NamedTuple):
    """`fox+N+PL` has the lemma `fox` and the tags `+N` and `+PL`.

    A compound, `sun+N+SG#flower+N+PL`, has all its members in its lemma, `sun#flower`, and the tags of the last.
    Words written as one, `he+PRON=be+V`, have the lemma of the first and the tags of all.
    """

    text: str
    lemma: str
    tags: tuple[str, ...]
    parts: tuple[Subreading, ...]


@public
class Reading(NamedTuple):
    """`fox+N+PL` has the tag `+N+PL` and the lemma `fox`. A reading from a list of words has a tag only."""

    tag: str
    lemma: str = ""
    analysis: str = ""


class Ranked(NamedTuple):
    readings: tuple[Reading, ...]  # the lightest first
    margins: tuple[float, ...]  # how much more than the lightest each weighs


@public
class Annotation(NamedTuple):
    """A word in the columns of CoNLL-U, with the analysis that they come from. What a tagger does not give is empty."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    analysis: str


class TagSet:
    """The tags of one morphology. If it declares none, text shaped like `+N` or `<n>` is taken for them."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.declared = frozenset(symbol for symbol in symbols if is_tag(symbol) and not symbol.startswith("{"))
        self._inventory = Inventory(self.declared, attach_marks=False)

    @cached_property
    def are_apertiums(self) -> bool:
        """Whether they are all shaped like `<n>`."""
        return {tag[0] for tag in self.declared if tag_name(tag) != tag} == {"<"}

    def runs(self, text: str) -> list[str]:
        """Stretches of plain text, perhaps empty, with one tag between each two."""
        return self._inventory.runs(text) if self.declared else _SPELT_OUT_TAG.split(text)

    def tags_in(self, text: str) -> list[str]:
        return self.runs("_" + text)[1::2]

    def analysis(self, text: str) -> Analysis:
        parts = self._parts(text)
        words = [[parts[0]]]
        for part in parts[1:]:
            is_compounded = any(tag_name(tag).lower().startswith(_COMPOUNDING) for tag in words[-1][-1].tags)
            if part.boundary and part.boundary in JOINERS and not is_compounded:
                words.append([])
            words[-1].append(part)
        lemma = nfc("".join(part.boundary + part.lemma for part in words[0]))
        return Analysis(text, lemma, tuple(tag for word in words for tag in word[-1].tags), tuple(parts))

    def reading(self, text: str) -> tuple[int, Reading]:
        """With the number of its tags."""
        runs = self.runs(text)
        if text.isascii() and not any(runs[2::2]):  # the usual analysis: a lemma, and then only tags
            return len(runs) // 2, Reading(intern(text[len(runs[0]) :]) or text, runs[0], text)
        _, lemma, tags, _ = self.analysis(text)
        return len(runs) // 2, Reading("".join(tags) or text, lemma, text)

    def _parts(self, text: str) -> list[Subreading]:
        runs = self.runs(text)
        parts = [Subreading("", runs[0], ())]
        for at in range(1, len(runs), 2):
            boundary, lemma, tags = parts[-1]
            tags, following = (*tags, runs[at]), runs[at + 1]
            # Apertium ends a multiword's lemma after its tags: `take<vblex># out`.
            goes_on = following.startswith("# ") or (at + 2 == len(runs) and following[:1] not in JOINERS)
            if not lemma or not following or goes_on:
                parts[-1] = Subreading(boundary, lemma + following, tags)
            else:
                parts[-1] = Subreading(boundary, lemma, tags)
                boundary = following[0] if following[0] in JOINERS + "#" else ""
                parts.append(Subreading(boundary, following[len(boundary) :], ()))
        return parts


class Morphology:
    """A transducer whose results are read as analyses.

    A `guesser` gives further readings: to the words that have none, and to those with a capital, which may be names.
    """

    def __init__(self, transducer: Transducer, guesser: Transducer | None = None) -> None:
        self.transducer, self.guesser = transducer, guesser
        self.tag_set = TagSet([*transducer.long_symbols, *(guesser.long_symbols if guesser else ())])

    @cached_property
    def _entries(self) -> "Entries":
        from fstlang.text.entries import Entries

        return Entries(self.transducer)

    def analyses(self, word: str) -> list[Analysis]:
        """The lightest first; among equals those with fewer tags, so that `teacher+N` comes before `teach+ER+N`."""
        found = [(weight, self.tag_set.analysis(text)) for text, weight in self.transducer.parser.weighted(word)]
        found.sort(key=lambda entry: (entry[0], sum(len(part.tags) for part in entry[1].parts)))
        return [analysis for _, analysis in found]

    def readings(self, word: str) -> tuple[Reading, ...]:
        return self.ranked(word).readings

    @cached_property
    def ranked(self) -> Callable[[str], Ranked]:
        """The analyses of a word, or else of it in another case, each with its tags joined. They are remembered."""
        return lru_cache(REMEMBERED_WORDS)(self._ranked)

    def _ranked(self, word: str) -> Ranked:
        found = self.transducer.parser.weighted(word)
        if not (found or word.islower()):
            found = self._entries.weighted(word)
        if self.guesser and (not found or word[0].isupper()):
            found = [*found, *self.guesser.parser.weighted(word)]
        ranked = sorted([(weight, *self.tag_set.reading(text)) for text, weight in found], key=itemgetter(0, 1))
        return Ranked(tuple([entry[2] for entry in ranked]), tuple([entry[0] - ranked[0][0] for entry in ranked]))

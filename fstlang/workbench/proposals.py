"""New entries for the words that a grammar only guesses, written as its lexicon writes them.

A word's guesses are ranked by their weights and by how many other unknown words share their lemma. The best one's path
through the guesser shows the stem and its place in the grammar. Its model is the entry there that ends most alike.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import islice, takewhile
from math import log
from typing import NamedTuple

from fstlang.base.symbols import Flag, is_reserved
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.language.build import Build
from fstlang.language.literals import quote
from fstlang.language.morphology.attributes import OWN_FORMS
from fstlang.language.morphology.guessing import GUESSED_STEM, Analogy, Guesser
from fstlang.language.rewriting import named
from fstlang.language.syntax import Definition, Entries
from fstlang.text.analysis import TagSet
from fstlang.workbench.paths import Form, SymbolPath, between, passing_paths, text_of, unreserved

Guesses = Mapping[str, Sequence[tuple[str, float]]]
WEIGHT_OF_SUPPORT = 4.0  # taken from a guess's weight each time that the words with its lemma grow by a factor of e
TRIED_GUESSES, MARGIN = 5, 6.0  # of each word, and by how much they may be heavier than its best
MOST_PATHS = 200


class Proposal(NamedTuple):
    words: list[str]
    file: str
    row: str
    like: str  # the entry that it is modelled on


def proposals(build: Build, words: Sequence[str], guesses: Guesses) -> list[Proposal]:
    model = build.compiler.model(build.chosen)
    assert isinstance(model, Transducer)
    guesses = _in_small_letters(guesses, model, build.guessers)
    analysis_of = TagSet(model.long_symbols).analysis
    lemmas = {word: [analysis_of(text).lemma for text, _ in results] for word, results in guesses.items()}
    support = Counter(
        lemma for own in {word.lower(): own for word, own in lemmas.items()}.values() for lemma in set(own)
    )
    marked = [(guesser, table) for guesser in build.guessers if (table := _marked(guesser, build))]
    scores: dict[tuple[str, str], dict[str, float]] = {}  # for each row, the words that it would give
    models: dict[tuple[str, str], str] = {}
    for word in words:
        ranked = sorted(
            (weight - WEIGHT_OF_SUPPORT * log(support[lemma] or 1), analysis)
            for (analysis, weight), lemma in zip(guesses[word], lemmas[word], strict=True)
        )
        for score, analysis in (one for one in ranked[:TRIED_GUESSES] if one[0] < ranked[0][0] + MARGIN):
            for _, file, row, like in islice(_proposed(word, model.generator.acceptor(analysis), marked), 1):
                scores.setdefault((file, row), {}).setdefault(word, score)
                models[file, row] = like
    # Greedy set cover: first the row that gives the most words which no row has given yet.
    found, left = [], set(words)
    while rows := {key: own for key, given in scores.items() if (own := [word for word in given if word in left])}:
        best = min(rows, key=lambda key: (-len({w.lower() for w in rows[key]}), min(scores[key][w] for w in rows[key])))
        found.append(Proposal(rows[best], *best, models[best]))
        left.difference_update(rows[best])
    return sorted(found, key=lambda proposal: words.index(proposal.words[0]))


def _in_small_letters(guesses: Guesses, model: Transducer, guessers: Sequence[Guesser]) -> Guesses:
    """A capital is that of a sentence's first word, unless the lexicon has names and the text never has it small."""
    stems = (one for guesser in guessers for own in guesser.analogies.values() for one in own.values())
    has_names = any(stem.letters[0].isupper() for stem in stems)
    small = {
        word: word.lower() for word in guesses if word != word.lower() and (word.lower() in guesses or not has_names)
    }
    return {
        word: (word in small and model.parser.weighted(small[word], len(own))) or own for word, own in guesses.items()
    }


def _marked(guesser: Guesser, build: Build) -> ArcTable | None:
    words = guesser.words(marked=True)
    definition = named(words.span, "guess", "guess", words).target
    assert isinstance(definition, Definition)
    return build.compiler.evaluator.table(words) if build.compiler.build(definition) else None


def _proposed(word: str, analysis: ArcTable, marked: list[tuple[Guesser, ArcTable]]) -> Iterator[Proposal]:
    for guesser, table in marked:
        paths = list(islice(passing_paths(between(analysis, table, None), "upper"), MOST_PATHS))
        # Rules or capitals outside the guesser may have changed the word since.
        paths.sort(key=lambda path: -SequenceMatcher(None, text_of(path.lower).lower(), word.lower()).ratio())
        for stem, number in filter(None, map(_guessed_stem, paths)):
            entries, analogies = list(guesser.analogies.items())[number]
            lexicon = entries.origin or entries
            fitting = {row: letters for row, one in analogies.items() if (letters := _letters_of(stem, one))}
            if fitting:
                listed = Counter(lexicon.lines)
                row = max(fitting, key=lambda r: (listed[lexicon.lines[r]] == 1, _likeness(fitting[r], analogies[r])))
                written = _row(lexicon, row, analogies[row], fitting[row], guesser.tested)
                yield Proposal([], lexicon.span.source.name, written, _sides(analogies[row], analogies[row].letters)[0])


def _guessed_stem(path: SymbolPath) -> tuple[Form, int] | None:
    symbols = path.symbols("upper")
    flags = {at: Flag.parse(symbol) for at, symbol in enumerate(symbols) if is_reserved(symbol)}
    marks = [(at, flag.value) for at, flag in flags.items() if flag and flag.feature.rstrip("'") == GUESSED_STEM]
    return (unreserved(symbols[marks[0][0] : marks[1][0]]), int(marks[1][1])) if len(marks) == 2 else None


def _letters_of(stem: Form, analogy: Analogy) -> Form:
    """Empty unless the stem has the shape of that entry."""
    before, after = ([s for s in side if not Flag.parse(s)] for side in (analogy.before[0], analogy.after[0]))
    end = len(stem) - len(after)
    return stem[len(before) : end] if [*stem[: len(before)], *stem[max(end, 0) :]] == before + after else ()


def _likeness(letters: Form, analogy: Analogy) -> int:
    pairs = zip(reversed(letters + analogy.after[0]), reversed(analogy.letters + analogy.after[0]), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _sides(analogy: Analogy, letters: Form) -> list[str]:
    return ["".join(analogy.before[side] + letters + analogy.after[side]) for side in (0, 1)]


def _row(lexicon: Entries, row: int, analogy: Analogy, letters: Form, tested: set[str]) -> str:
    """It has the model's values for the attributes that the grammar tests, and no others."""
    if lexicon.inventory:  # another notation: the model's own line, with other letters
        line = re.sub(r'\s+"[^"]*"(?=\s*;)|(?<=;).*|\s#(?!\s*;).*', "", lexicon.place_of(row).text).strip()
        old = "[%\\\\]?".join(map(re.escape, "".join(analogy.letters)))
        return re.sub(rf"(?:(?<=^)|(?<=[:@>])){old}", lambda _: "".join(letters), line, count=2)
    forms = _sides(analogy, letters)
    own = {name: column[row] for name, column in lexicon.attributes.items() if name in tested - set(OWN_FORMS)}
    if lexicon.span.start:  # a block
        sides = dict.fromkeys(form if form.isalnum() else quote(form) for form in forms)
        listed = [f"{name} = {value if value.isalnum() else quote(value)}" for name, value in own.items() if value]
        return " : ".join(sides) + (f" [{', '.join(listed)}]" if listed else "")
    cells, separator = list(dict.fromkeys(forms)), next((s for s in "\t;," if s in lexicon.place_of(row).text), "\t")
    if layout := lexicon.layout:
        headings = {layout.sources.get(name, name) for name in own}
        values = {h: lexicon.attributes[h][row] for h in headings} | dict(zip(layout.forms, forms, strict=False))
        cells, separator = [values.get(heading, "") for heading in layout.headings], layout.separator
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="").writerow(cells)
    return text.getvalue()

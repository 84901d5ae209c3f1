"""Why a sentence has no parse: an unknown word, features that clash, or else the largest pieces found."""

from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from fstlang.base.diagnostics import did_you_mean, shortened
from fstlang.base.host import public
from fstlang.models.grammar.parsing.chart import Chart, Fragment
from fstlang.models.grammar.parsing.matching import Child, RuleMatch, RuleMatcher
from fstlang.models.grammar.parsing.parser import Parser
from fstlang.models.grammar.rules.features import (
    GAP,
    NAME,
    Clash,
    FeatureStructure,
    FeatureVariable,
    Path,
    paths_in,
    variables_in,
)
from fstlang.models.grammar.rules.printing import bare_rule_text, features_text, symbol_text, value_text
from fstlang.models.grammar.rules.ruleset import Category
from fstlang.models.grammar.trees import Tree

TREES_TRIED = 30


def _quoted(text: str) -> str:
    """In marks that it does not hold itself."""
    marks = next((pair for pair in ('""', "''", "«»") if set(pair).isdisjoint(text)), "‹›")
    return marks[0] + text + marks[1]


@dataclass
class UnknownWord:
    position: int  # from 0
    word: str
    analyses: list[str]  # what the morphology makes of it, though no rule takes that
    hint: str

    def __str__(self) -> str:
        if self.analyses:
            return f"no rule takes {_quoted(self.word)}, which is {shortened(', '.join(self.analyses), 100)}"
        return f"unknown word {_quoted(shortened(self.word))}" + (f"; {self.hint}" if self.hint else "")


@dataclass
class Disagreement:
    rule: str
    feature: str
    phrase: str
    found: str  # "a or b" if the phrase can be read in several ways
    other_phrase: str | None  # what the wanted value comes from; None if from the rule itself
    wanted: str
    other_feature: str  # what the feature is called there

    def __str__(self) -> str:
        has = f"{_quoted(self.phrase)} has {self.feature}={self.found}"
        if self.other_phrase is None:
            return f"{has}, but {self.rule} needs {self.feature}={self.wanted}"
        other_has = f"{_quoted(self.other_phrase)} has {self.other_feature}={self.wanted}"
        return f"agreement fails in {self.rule}: {other_has}, but {has}"


@public
@dataclass
class Failure:
    words: list[str]
    unknown_words: list[UnknownWord]
    disagreement: Disagreement | None
    pieces: list[Fragment]
    whole: list[str] = field(default_factory=list)  # what all the words make, if anything
    start: str = ""  # and then what they should make

    def __str__(self) -> str:
        if self.unknown_words:
            first: dict[str, UnknownWord] = {}
            for unknown in self.unknown_words:
                first.setdefault(unknown.word, unknown)
            return "\n".join(dict.fromkeys(map(str, first.values())))
        if self.disagreement:
            return str(self.disagreement)
        if not self.words:
            return "the sentence is empty"
        if self.whole:
            return f"the words make {shortened(' or '.join(self.whole), 100)}, but the start symbol is {self.start}"
        pieces = ((" ".join(self.words[start:end]), shortened("|".join(labels))) for start, end, labels in self.pieces)
        return "the largest pieces are " + " ".join(f"[{labels} {text}]" if labels else text for text, labels in pieces)

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "pieces": [piece._asdict() for piece in self.pieces], "message": str(self)}


def failure_of(chart: Chart) -> Failure | None:
    """None if the sentence has a parse."""
    if chart.accepted:
        return None
    vocabulary = chart.parser.vocabulary
    unknown: list[UnknownWord] = []
    for at in vocabulary.unmatched(chart.words):
        if (at, at + 1) not in chart.lexical_items:
            word = chart.words[at]
            analyses = [analysis.text for analysis in vocabulary.words.analyses(word)] if vocabulary.words else []
            unknown.append(UnknownWord(at, word, analyses, "" if unknown else did_you_mean(word, vocabulary.listed)))
    may_disagree = not unknown and (chart.parser.tables is None or chart.tables.has_features)
    failure = Failure(chart.words, unknown, _disagreement(chart) if may_disagree else None, chart.pieces())
    if chart[0, len(chart.words)]:
        start = chart.parser.rules.start
        failure.whole, failure.start = _whole(chart, start), symbol_text(start)
    return failure


def _whole(chart: Chart, start: Category) -> list[str]:
    """Features are shown only where they are what tells a category from the start symbol."""
    texts = set()
    for symbol in chart.kernel.cell(0, len(chart.words)):
        label, features = chart.tables.labels[symbol], chart.tables.categories[symbol].features
        gap = features.get(GAP)
        missing = gap.get(NAME) if isinstance(gap, FeatureStructure) else None
        if label == start.name:
            texts.add(label + features_text(features))
        elif label:
            texts.add(f"{label}/{missing}" if isinstance(missing, str) else label)
    return sorted(texts)


class _Blame(NamedTuple):
    merit: tuple[int, ...]
    disagreement: Disagreement


def _disagreement(chart: Chart) -> Disagreement | None:
    """Parse without one feature at a time, then without any, and see where the trees so found break the rules."""
    parser = chart.parser
    features = sorted({name for category in parser.rules.featured for name, _ in category.features.pairs} - {GAP})
    for attempts in ([[feature] for feature in features], [features]):
        blames = [blame for dropped in attempts for blame in _blames(parser, chart.words, dropped)]
        if blames:
            return max(blames, key=lambda blame: blame.merit).disagreement
    return None


def _blames(parser: Parser, words: list[str], dropped: Collection[str]) -> Iterator[_Blame]:
    for tree in islice(parser.without(tuple(dropped)).chart(words).trees(), TREES_TRIED):
        yield from _blames_in(tree, parser.matcher, dropped)


def _blames_in(tree: Tree, matcher: RuleMatcher, dropped: Collection[str]) -> list[_Blame]:
    blames = []

    def phrase(node: Tree, children: list[Child], start: int, end: int) -> Child:
        matches = list(matcher.matches(node.label, children))
        built = list(dict.fromkeys(match.outcome for match in matches if isinstance(match.outcome, Category)))
        for match in [] if built else matches:
            assert isinstance(match.outcome, Clash)
            alike = [f.outcome for f in matches if f.rule is match.rule and f.states == match.states]
            found = _described(node, match, [c for c in alike if isinstance(c, Clash) and c.path == match.outcome.path])
            is_cause = bool(match.outcome.path) and match.outcome.path[0] in dropped
            blames.append(_Blame((is_cause, found.other_phrase is not None, end - start), found))
        return built

    tree.fold(phrase, lambda word, _: word)
    return blames


def _described(node: Tree, match: RuleMatch, clashes: list[Clash]) -> Disagreement:
    """The clashes are at one place of one rule, and differ in how the phrases are read."""

    def text_of(child: Tree | str) -> str:
        return child if isinstance(child, str) else " ".join(child.words())

    def pattern_of(state: int) -> FeatureStructure:
        symbol = match.items[state - 1].symbol
        return symbol.features if isinstance(symbol, Category) else FeatureStructure()

    def path_text(path: Path) -> str:
        return ".".join(filter(None, path)).replace(GAP, "gap")

    *earlier, last = match.states
    place = clashes[0].path
    on_the_way = ((value, path) for path, value in paths_in(pattern_of(last)) if path == place[: len(path)])
    below = {value.name: place[len(path) :] for value, path in on_the_way if isinstance(value, FeatureVariable)}
    sources = [at for at, state in enumerate(earlier) if below.keys() & variables_in(pattern_of(state))]
    there = (pair for at in sources for pair in paths_in(pattern_of(earlier[at])))
    other_place = next(
        (path + below[v.name] for path, v in there if isinstance(v, FeatureVariable) and v.name in below), place
    )
    return Disagreement(
        bare_rule_text(match.rule),
        path_text(place),
        text_of(node.children[len(earlier)]),
        " or ".join(sorted({value_text(clash.found) for clash in clashes})),
        " ".join(text_of(node.children[at]) for at in sources) if sources else None,
        " or ".join(sorted({value_text(clash.wanted) for clash in clashes})),
        path_text(other_place),
    )

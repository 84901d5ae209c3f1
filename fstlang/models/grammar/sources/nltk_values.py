"""Feature values in .fcfg files, which NLTK compares as Python does: 1 is not '1', but it is True, as in +n.

Our values are all texts. So where two kinds can meet, a string gets quotes, and 1 and 0 become + and -. Where they
cannot, as in nearly every grammar, a value stays as it was written.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from fstlang.fst.explore import reachable
from fstlang.models.grammar.rules.features import GAP, NAME, NO, YES, FeatureStructure, FeatureVariable, Value, paths_in
from fstlang.models.grammar.rules.ruleset import Category, RuleSet

STRING = "\1"  # begins a string, until `with_plain_values`
_CONSTANTS = {"True": YES, "False": NO, "None": "None"}
_TRUTHS = {"1": YES, "0": NO}
_NUMBER = re.compile(r"(-?)0*([0-9]+)")


def bare_value(name: str) -> str:
    """Of a value without quotes."""
    if number := _NUMBER.fullmatch(name):
        return number[2] if number[2] == "0" else number[1] + number[2]
    return _CONSTANTS.get(name) or STRING + name


def _pairs_in(categories: list[Category]) -> Iterator[tuple[str, Value]]:
    return ((path[-1], value) for category in categories for path, value in paths_in(category.features))


def _values_that_meet(rules: RuleSet) -> dict[str, set[str]]:
    """For each feature, the values of all features that variables link it to, however indirectly."""
    values: dict[str, set[str]] = defaultdict(set)
    linked: dict[str, set[str]] = defaultdict(set)
    for categories in [[rules.start], *([category for category, _ in rule.categories()] for rule in rules.rules)]:
        first_with: dict[FeatureVariable, str] = {}
        for feature, value in _pairs_in(categories):
            if isinstance(value, str) and feature != NAME:
                values[feature].add(value)
            elif isinstance(value, FeatureVariable):
                linked[feature].add(other := first_with.setdefault(value, feature))
                linked[other].add(feature)
    meeting: dict[str, set[str]] = {}
    for first in (feature for feature in list(values) if feature not in meeting):
        features = reachable([first], linked.__getitem__)
        together = {value for feature in features for value in values[feature]}
        meeting |= dict.fromkeys(features, together)
    return meeting


def with_plain_values(rules: RuleSet) -> RuleSet:
    """And, as in NLTK, an inner category that is written without a gap has none."""
    meeting = _values_that_meet(rules)
    inner = (value for _, value in _pairs_in([rules.start, *rules.featured]) if isinstance(value, FeatureStructure))
    has_inner_gaps = any(structure.get(GAP) is not None for structure in inner)

    def plain(feature: str, value: Value) -> Value:
        if isinstance(value, FeatureStructure):
            structure = plain_structure(value)
            return structure.adding(GAP, NO) if has_inner_gaps and structure.get(GAP) is None else structure
        if isinstance(value, FeatureVariable) or feature == NAME:
            return value
        others = meeting[feature]
        if not value.startswith(STRING):
            return _TRUTHS[value] if _TRUTHS.get(value) in others else value
        text = value.removeprefix(STRING)
        while text in others or (text != value[1:] and STRING + text in others):
            text = f"'{text}'"
        return text

    def plain_structure(structure: FeatureStructure) -> FeatureStructure:
        return structure._replace(pairs=tuple((feature, plain(feature, value)) for feature, value in structure.pairs))

    return rules.with_categories(lambda category: Category(category.name, plain_structure(category.features)))

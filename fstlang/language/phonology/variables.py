"""The variables of one rule, and the settings of them under which it can apply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, did_you_mean
from fstlang.language import syntax
from fstlang.language.operators import CONCAT, CROSS, INTERSECT, SUBTRACT, UNION
from fstlang.language.phonology.features import MINUS, PLUS, UNSPECIFIED
from fstlang.language.phonology.nodes import Bundle, Specification, Variable
from fstlang.language.syntax import Name, Node, applies

Value = tuple[str, ...]  # the symbols of a string; or a feature's value, alone
Setting = Mapping[str, Value]

_OPPOSITES = {PLUS: MINUS, MINUS: PLUS}


def value_of(item: Specification, setting: Setting) -> str:
    if not item.is_variable:
        return item.value
    [value] = setting[item.value]
    return _OPPOSITES.get(value, value) if item.is_opposite else value


def segments_of(bundle: Bundle, setting: Setting) -> list[str]:
    """A variable that is not set yet demands nothing."""
    items = [item for item in bundle.items if not item.is_variable or item.value in setting]
    wanted = [(item.feature, value_of(item, setting)) for item in items if not item.is_denied]
    unwanted = [(i.feature, value) for i in items if i.is_denied for value in (value_of(i, setting), UNSPECIFIED)]
    return bundle.system.natural_class(wanted, unwanted)


def feature_variables(*roots: Node) -> Iterator[tuple[Specification, Bundle]]:
    bundles = (node for root in roots for node in root.walk() if isinstance(node, Bundle))
    return ((item, bundle) for bundle in bundles for item in bundle.items if item.is_variable)


def variables_in(*roots: Node) -> frozenset[str]:
    names = (node for root in roots for node in root.walk() if isinstance(node, Name))
    bound = (name.name for name in names if isinstance(name.target, Variable))
    return frozenset([*bound, *(item.value for item, _ in feature_variables(*roots))])


def can_match(node: Node | None, setting: Setting) -> bool:
    """False if it needs a segment from a bundle that has none."""
    if isinstance(node, Bundle):
        return bool(segments_of(node, setting))
    if applies(node, UNION):
        return any(can_match(part, setting) for part in node.operands)
    if applies(node, SUBTRACT):
        return can_match(node.operands[0], setting)
    if isinstance(node, syntax.Change):
        return can_match(node.old, setting)
    needs_all = applies(node, CONCAT, CROSS, INTERSECT) or isinstance(node, syntax.Context | syntax.Weighted)
    if node and (needs_all or (isinstance(node, syntax.Repeat) and node.least)):
        return all(can_match(part, setting) for part in node.children())
    return True


class RuleVariables:
    def __init__(self, rule: syntax.Rewrite | syntax.PairRule, strings_of: Callable[[Node, Setting], list[Value]]):
        self._rule, self._strings_of = rule, strings_of
        self._declared = [variable for variable in rule.variables if isinstance(variable, Variable)]
        self._of_features = _values_of_feature_variables(rule)
        self._names_in = cache(variables_in)
        # Where one variable's values rest on another, not every pair of their values is a setting.
        self._linked = {n for v in self._declared if (used := variables_in(v.domain)) for n in (v.name, *used)}

    def instances(self, groups: Sequence[Sequence[Node]], needed: int) -> Iterator[list[list[tuple[Node, Setting]]]]:
        """The copies of a rule whose parts are in these groups, each of them a list of choices.

        One copy is made for each setting of the variables that tie groups together. Any other variable only adds
        choices to its group. A copy is left out if one of the first `needed` groups loses all its choices.
        """
        names = [self._names_in(*group) for group in groups]
        tying = sorted(self._linked.union(*(own & other for at, own in enumerate(names) for other in names[:at])))
        alike: dict[tuple[Value, ...], list[Setting]] = {}
        for setting in self._settings([group for group in groups[:needed] if group]):
            alike.setdefault(tuple(setting[name] for name in tying), []).append(setting)
        for settings in alike.values():
            yield [list(self._choices(group, settings)) for group in groups]

    def _choices(self, group: Sequence[Node], settings: list[Setting]) -> Iterator[tuple[Node, Setting]]:
        for node in group:
            names = sorted(self._names_in(node))
            distinct = {tuple(setting[name] for name in names): setting for setting in settings}
            yield from ((node, setting) for setting in distinct.values() if can_match(node, setting))

    def _settings(self, needed: Sequence[Sequence[Node]]) -> list[Setting]:
        settings: list[Setting] = [{}]
        for name, values in self._of_features.items():
            grown = ({**setting, name: (value,)} for setting in settings for value in values)
            settings = _limited(s for s in grown if all(any(can_match(n, s) for n in group) for group in needed))
        settings = [s for s in settings if not s or any(value != (UNSPECIFIED,) for value in s.values())]
        for variable in self._declared:
            name, domain = variable.name, variable.domain
            settings = _limited({**s, name: value} for s in settings for value in self._strings_of(domain, s))
        if not settings:
            hint = "check that each set after `in` has members, and that some segments fit the bundles"
            raise FstlangError("no values of its variables fit this rule", self._rule.span, hint)
        return settings


def _limited(settings: Iterable[Setting]) -> list[Setting]:
    kept = []
    for setting in settings:
        kept.append(setting)
        if len(kept) > limits.MAX_RULE_SETTINGS:
            hint = "use smaller sets; `only` keeps a chart to the segments of one language"
            raise limits.too_large("settings of one rule's variables", limits.MAX_RULE_SETTINGS, hint)
    return kept


def _values_of_feature_variables(rule: Node) -> dict[str, list[str]]:
    uses: dict[str, list[tuple[Specification, Bundle]]] = {}
    for item, bundle in feature_variables(rule):
        uses.setdefault(item.value, []).append((item, bundle))
    values = {}
    for name, found in uses.items():
        if len(found) == 1:
            hint = did_you_mean(name, uses, "a variable ties two places of a rule together", cutoff=0.5)
            raise FstlangError(f"the variable {name} stands nowhere else in this rule", found[0][0].span, hint)
        first, *others = (bundle.system.values_of(item.feature) for item, bundle in found)
        values[name] = [value for value in first if all(value in own for own in others)]
        if not values[name]:
            hint = "use another variable for each feature"
            raise FstlangError(f"{name} stands for features that have no value in common", found[-1][0].span, hint)
        if not name.startswith("?"):  # as in Chomsky and Halle 1968, α is + or -
            values[name] = [value for value in values[name] if value != UNSPECIFIED]
    return values

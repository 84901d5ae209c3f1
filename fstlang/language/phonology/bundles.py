"""Telling a file's bundles from its classes of letters, by the features that it declares or imports."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cache

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean, listed
from fstlang.base.files import Files
from fstlang.base.symbols import Inventory
from fstlang.language import syntax
from fstlang.language.literals import letter_class
from fstlang.language.phonology.declarations import read_declaration
from fstlang.language.phonology.features import SIGNS, UNSPECIFIED, FeatureSystem, feature_key, typable_name
from fstlang.language.phonology.nodes import Bracketed, Bundle, Specification
from fstlang.language.rewriting import mapped
from fstlang.language.syntax import Module, Node
from fstlang.language.tokens import FEATURE_VALUE, IDENTIFIER

_MINUS, _GREEK = "[-−–]", "[α-ω]"
_SIGNED_WORD = re.compile(rf"(?:\+|(?<!\w)(?:{_MINUS}|{_GREEK})) *({IDENTIFIER})|({IDENTIFIER}) *!?=")
_FORM = "a bundle reads: [+stop, -voice, place = labial], with variables as in [place = ?p, αvoice]"
_AS_LETTERS = "for a class of letters, put a backslash before the sign"


def resolve_bundles(module: Module, files: Files, report: Report) -> None:
    """Its imports must be resolved already. Segments of several letters become its symbols."""
    module.charts = [read_declaration(declared, files, report) for declared in module.features]
    segments, split = [segment for chart in module.charts for segment in chart.segments], Inventory().split
    module.symbols += [segment for segment in dict.fromkeys(segments) if len(split(segment)) > 1]
    resolver = _Resolver(module, report)
    for definition in module.definitions:
        if any(isinstance(node, Bracketed | syntax.LetterClass) for node in definition.body.walk()):
            definition.body = resolver.resolved(definition.body)


class _Resolver:
    def __init__(self, module: Module, report: Report) -> None:
        self._module, self._report = module, report
        visible = module.with_imports()[::-1]
        self._symbols = {symbol for part in visible for symbol in (*part.tags, *part.symbols)}
        charts = [chart for part in visible for chart in part.charts]
        self._system = FeatureSystem([])
        # After a declaration or an import that failed, an unknown feature is probably that one's.
        self._is_whole = False
        with report.collecting():
            self._system = FeatureSystem(charts)
            self._is_whole = all(chart.is_whole for chart in charts) and all(line.module for line in module.imports)
        self._names = list(map(typable_name, self._system.features.values()))
        self._item = _item_pattern(self._names)
        self._resolved = cache(self._resolve)

    def resolved(self, root: Node) -> Node:
        for node in reversed(list(root.walk())):  # children first, so that a long chain needs no deep recursion
            self._resolved(node)
        return self._resolved(root)

    def _resolve(self, node: Node) -> Node:
        if isinstance(node, syntax.LetterClass) and len(inside := node.span.text[1:-1]) > 2 and inside in self._names:
            hint = f"write [+{inside}] or [{inside} = value]; for the letters, put them in another order"
            self._report.error(f"a class lists letters, but {inside} is a feature", node.span, hint)
        if not isinstance(node, Bracketed):
            return mapped(node, self._resolved)
        with self._report.collecting():
            return self._bundle_or_class(node.span) if self._is_whole else syntax.Broken(node.span)
        return syntax.Broken(node.span)

    def _bundle_or_class(self, span: Span) -> Node:
        items, features = _items(span, self._item), self._system.features
        is_feature = [feature_key(_name(item)) in features for item in items]
        if not all(is_feature) and all(item[0] in self._symbols for item in items):  # tags, as in [+SG+PL]
            return letter_class(span)
        if not items and any(len(word) > 1 and feature_key(word) in features for word in _signed_words(span)):
            hint = f"write (. - [{span.text[2:]})" if span.text.startswith("[^") else _FORM
            raise FstlangError("this bundle is malformed", span, hint)
        if not any(is_feature) and (letters := self._as_letters(span, items)):
            return letters
        self._module.has_phonology = True
        return Bundle(span, self._specifications(span, items), self._system)

    def _as_letters(self, span: Span, items: list[re.Match[str]]) -> Node | None:
        """For what names no feature. None if it is a slip, or no class either."""
        if not _is_like_bundle(items, self._names):
            return letter_class(span)
        name = _name(items[0])
        if self._names and (len(items) > 1 or items[0]["named"] or did_you_mean(name, self._names, cutoff=0.7)):
            return None
        with suppress(FstlangError):
            letters = letter_class(span)
            hint = f"declare it: features {{ {name}: ... }}; {_AS_LETTERS}"
            self._report.warn(f"no feature {name} is declared, so this is a class of letters", span, hint, "no feature")
            return letters
        return None

    def _specifications(self, span: Span, items: list[re.Match[str]]) -> list[Specification]:
        found, faults = list[Specification](), Report()
        for item in items:
            with faults.collecting():
                new = self._specification(item, span.source.span(*item.span()).narrowed_to(item[0].strip(" ,;")))
                if not new.is_denied and any(old.feature == new.feature and not old.is_denied for old in found):
                    raise FstlangError(f"this bundle gives {_name(item)} twice", new.span, "keep one")
                found.append(new)
        faults.raise_errors()
        self._refuse_doubts(found)
        return found

    def _refuse_doubts(self, items: list[Specification]) -> None:
        """Two rows for one segment are an error where it matters which of them holds."""
        features = self._system.features
        for item in items:
            for segment, row in features[item.feature].in_doubt.items():
                sure = (
                    i for i in items if not (i.is_variable or i.is_denied or segment in features[i.feature].in_doubt)
                )
                if segment in self._system.natural_class((i.feature, i.value) for i in sure):
                    name = features[item.feature].name
                    hint = f"{item.span} needs one value: remove a row, or give the value in a block after the chart"
                    raise FstlangError(f"the two rows of {segment} disagree on {name}", row, hint)

    def _specification(self, item: re.Match[str], span: Span) -> Specification:
        name, system = _name(item), self._system
        if (key := feature_key(name)) not in system.features:
            known = f"the features are {listed(self._names)}" if self._names else "declare it with `features`"
            hint = did_you_mean(name, self._names, known)
            raise FstlangError(f"there is no feature {name}", span.narrowed_to(name), hint)
        values, is_denied = system.values_of(key), bool(item["denied"])
        if variable := item["variable"] or item["alpha"]:
            is_opposite = bool(item["other"] or item["opposite"])
            if is_opposite and not system.is_binary(key):
                hint = f"for any other value, write: {name} != {variable}"
                raise FstlangError(f"{name} is not binary, so a value has no opposite", span, hint)
            return Specification(span, key, variable, True, is_denied, is_opposite)
        written = item["value"] or item["sign"]
        if (value := SIGNS.get(written, written)) not in (*values, UNSPECIFIED):
            hint = did_you_mean(value, values, f"its values are {listed(values)}")
            raise FstlangError(f"the feature {name} has no value {value}", span, hint)
        return Specification(span, key, value, is_denied=is_denied)


def _item_pattern(features: Collection[str]) -> re.Pattern[str]:
    """A feature's own first letter is no variable, even if it is Greek."""
    own = "|".join(name for name in features if re.match(_GREEK, name)) or "(?!)"
    alpha = rf"(?!(?:{own})\b){_GREEK}"
    name = rf"{IDENTIFIER}(?: +(?!{_GREEK}){IDENTIFIER}(?! *!?=))*"  # Hayes's chart has `delayed release`
    return re.compile(
        rf" *(?:(?P<named>{IDENTIFIER}(?: +{IDENTIFIER})*) *(?P<denied>!)?= *"
        rf"(?:(?P<other>{_MINUS})?(?P<variable>\?\w+|{_GREEK}(?!\w))|(?P<value>{FEATURE_VALUE}))"
        rf"|(?:(?P<opposite>{_MINUS})?(?P<alpha>{alpha}|\?\w+(?= ))|(?P<sign>[+0]|{_MINUS})) *(?P<signed>{name}))"
        r" *[,;]? *"
    )


def _items(span: Span, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    """None at all, unless they make up the whole."""
    items, at = [], span.start + 1
    while at < span.end - 1:
        if not (item := pattern.match(span.source.text, at, span.end - 1)):
            return []
        items.append(item)
        at = item.end()
    return items


def _name(item: re.Match[str]) -> str:
    return item["named"] or item["signed"]


def _signed_words(span: Span) -> list[str]:
    return [signed or named for signed, named in _SIGNED_WORD.findall(span.text)]


def _is_like_bundle(items: list[re.Match[str]], features: Collection[str]) -> bool:
    """Unlike [-a-z], [0abc] or the Greek vowels."""
    if not items or min(len(_name(item)) for item in items) < 2:
        return False
    if len(items) == 1 and items[0]["sign"] == UNSPECIFIED:
        return bool(did_you_mean(_name(items[0]), features, cutoff=0.7))
    return not all(item["alpha"] and not _name(item).isascii() for item in items)

"""A chunker as one transducer over letters, from `[NP the/DT cat/NN] sat/VBD` to `the/DT cat/NN sat/VBD`.

It is a composition of longest-match replace rules (Karttunen 1996), one for each rule, and each may multiply its size.
Words hold no space or square bracket. While the rules apply, a space follows each word and each chunk, which makes
every pattern a plain concatenation.
"""

from collections.abc import Mapping, Sequence
from functools import reduce

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.boolean import difference, intersect, strings_of
from fstlang.fst.algebra.rational import concat, repeat, star, union
from fstlang.fst.algebra.relations import compose, cross, invert, project
from fstlang.fst.atoms import ANYTHING, EMPTY_STRING, NOTHING, none_of, one_of, string
from fstlang.fst.rules import contexts
from fstlang.fst.rules.replace import rule as replace
from fstlang.fst.table import ArcTable
from fstlang.text.multiwords import Gazetteer
from fstlang.text.pattern_machine import machine_of
from fstlang.text.token_patterns import WILDCARD, SpanRule, TokenContext, TokenPattern

SPACE = string(" ")
WORD = repeat(none_of(" []"), 1, None)
TAG = repeat(none_of(" []/"), 1, None)


def _spelt(text: str) -> ArcTable:
    return string(Inventory().split(text))


def _word(form: ArcTable, tag: ArcTable = TAG) -> ArcTable:
    return concat(intersect(form, WORD), string("/"), tag, SPACE)


def cascade_of(rules: Sequence[SpanRule], gazetteers: Mapping[str, Gazetteer]) -> ArcTable:
    stage = _Stage(gazetteers)
    machine = compose(concat(ANYTHING, cross(EMPTY_STRING, SPACE)), repeat(stage.unit, 1, None))
    for rule in rules:
        machine = compose(machine, stage.transducer(rule))
        stage.deepen()
    return invert(compose(machine, concat(ANYTHING, cross(SPACE, EMPTY_STRING))))


class _Stage:
    """What a rule may meet: words, and chunks nested as deep as the rules before it can make them."""

    def __init__(self, gazetteers: Mapping[str, Gazetteer]) -> None:
        self.gazetteers = gazetteers
        self.brackets = NOTHING  # what follows a chunk's label
        self.unit = _word(WORD)

    def deepen(self) -> None:
        inside = star(union(none_of("[]"), concat(string("["), self.brackets)))
        self.brackets = concat(inside, string("]"))
        self.unit = self._tagged(TAG)

    def _tagged(self, tag: ArcTable) -> ArcTable:
        return union(_word(WORD, tag), concat(string("["), tag, SPACE, self.brackets, SPACE))

    def transducer(self, rule: SpanRule) -> ArcTable:
        opening, closing = (cross(EMPTY_STRING, _spelt(text)) for text in (f"[{rule.label} ", "]"))
        change = compose(machine_of(rule.pattern, self._language), concat(opening, ANYTHING, closing, SPACE))
        outside = concat(contexts.THE_EDGE, star(self.unit))
        places = []
        for left, right in rule.contexts or [TokenContext()]:
            before = intersect(concat(union(outside, EMPTY_STRING), machine_of(left, self._language)), outside)
            after = machine_of(right, self._language)
            places.append(replace.RewriteContext(contexts.as_context(before), contexts.as_context(after)))
        return replace.replace_rule([replace.Replacement(change, tuple(places), match="longest")])

    def _language(self, test: TokenPattern) -> ArcTable:
        if test.operator != "in":
            return self._one_unit(test)
        ending = concat(string("/"), TAG, SPACE)
        tagging = concat(star(concat(WORD, cross(SPACE, ending))), WORD, cross(EMPTY_STRING, ending))
        return project(compose(self._entries(test), tagging), "lower")

    def _entries(self, test: TokenPattern) -> ArcTable:
        return strings_of(self.gazetteers[test.text].machine.table, "lower")

    def _one_unit(self, pattern: TokenPattern) -> ArcTable:
        parts = list(map(self._one_unit, pattern.parts))
        match pattern.operator:
            case "any":
                return self.unit
            case "edge":
                return contexts.THE_EDGE
            case "or":
                return union(*parts)
            case "and":
                return reduce(intersect, parts)
            case "only" | "first":  # a word has one tag
                return parts[0]
            case "not":
                return difference(self.unit, parts[0])
            case "tag":
                pieces = [table for piece in pattern.text.split(WILDCARD) for table in (ANYTHING, _spelt(piece))]
                return self._tagged(intersect(concat(*pieces[1:]), TAG))
            case "attribute":
                return _word(union(*(_spelling(pattern._replace(text=text)) for text in pattern.texts)))
            case "regex" | "in":
                return _word(self._entries(pattern))
        return concat(*parts)


def _spelling(test: TokenPattern) -> ArcTable:
    kind = test.attribute.partition("(")[0]
    if kind == "word":
        return _spelt(test.text)
    if kind not in ("lower", "prefix", "suffix"):
        raise FstlangError(f"`{test}` cannot be part of a transducer over letters", hint='write it with re"..."')
    letters = [one_of(c for c in (one, one.upper()) if c.lower() == one) for one in Inventory().split(test.text)]
    return concat(*{"lower": letters, "prefix": [*letters, ANYTHING], "suffix": [ANYTHING, *letters]}[kind])

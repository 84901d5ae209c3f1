"""Reading the lines in the sections of `tagger` and `chunker` declarations."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.base.limits import too_large
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, span_of
from fstlang.language.literals import repeat_bounds, unquote
from fstlang.language.syntax import Name
from fstlang.language.tokens import COMMENT, STRING
from fstlang.models.tagger import limits
from fstlang.models.tagger.linear.features import PARTS, Template, TemplatePart
from fstlang.models.tagger.rules.mapping import MapRule
from fstlang.models.tagger.rules.model import TagRule
from fstlang.text import token_patterns as patterns
from fstlang.text.attributes import attribute_named
from fstlang.text.limits import MAX_AFFIX, MAX_PATTERN_NESTING, MAX_PATTERN_SIZE
from fstlang.text.token_patterns import NOTHING, OR, WILDCARD, SpanRule, TokenContext, TokenPattern, chained, quoted

FORMS = {
    "entry": 'a line reads: back: VB JJ RB NN; put quotes around punctuation, as in ",": ","',
    "guess": 'a line reads: suffix("ing"): VBG',
    "row": "a line reads: Healthy: Healthy 0.7  Fever 0.3; put quotes around punctuation",
    "cells": "a line reads: Healthy 0.6  Fever 0.4",
    "weights": 'a line reads: lower[-1] = "to": VB 0.8  NN -1.3',
    "templates": "a line reads: lower[-2..2], suffix(3), shape[-1] & shape",
    "rule": "a rule reads: NN -> VB / MD _, or: remove VBN / PRP _, or: select VB / TO _",
    "chunk": "a line reads: NP: <DT>? <JJ>* <NN*>+, with no braces around it",
    "mapped": "a line reads: NNS: +N+PL, or: VB: +V / +MODAL _; put quotes around punctuation",
    "named_set": 'a line reads: Copula = lemma("be" | "become")',
}
_FUNCTIONS = ("word", "lower", "prefix", "suffix", "shape", "short_shape", "spelling", "length", "lemma", "has")
_SPELLINGS = ("lower", "capital", "upper", "number", "mixed", "hyphenated", "dotted", "punctuation")
_LINE = re.compile(r"(?!//)\S.*(?:\n\s*(?:[|&]|/(?!/)).*)*|//.*")

Line = tuple[Any, Span]  # what a method of the builder made of it, and its place
Lines = Mapping[str, list[Line]]  # by section
Tests = list[tuple[TokenPattern, Span]]
Contexts = tuple[TokenContext, ...] | None


class LineItem(NamedTuple):
    text: str
    span: Span

    def is_sign(self, sign: str) -> bool:
        """Whether it is this sign with no quotes around it."""
        return self.span.text == sign


class LineCell(NamedTuple):
    item: LineItem
    number: float
    span: Span


class Uses:
    """What the lines of one declaration mention, to be checked or compiled once the rest is known."""

    def __init__(self) -> None:
        self.tests: Tests = []  # of tags, lemmas and whether a word is known
        self.attributes: dict[str, Span] = {}
        self.regexes: dict[str, Span] = {}
        self.names: dict[str, Name] = {}  # by their text, as in `in(City)`
        self.sets: dict[str, TokenPattern] = {}  # those of the section `sets`, as far as it has been read


def read_lines(section: Span | None, form: str, uses: Uses, report: Report) -> Iterator[Line]:
    """A line goes on where the next starts with `|`, `&` or `/`. Faulty lines are reported and passed over."""
    if section is None:
        return
    parser = parser_for(Path(__file__).with_name("lines.lark"), _LineBuilder, *FORMS)
    for match in _LINE.finditer(section.source.text, section.start, section.end):
        if match[0].startswith("//"):
            continue
        line = section.source.span(match.start(), match.start() + len(match[0].rstrip()))
        with report.collecting("malformed line"):
            try:
                with building(_LineBuilder(line, uses)):
                    parsed = parser.parse(line.text, start=form)
            except UnexpectedInput as error:
                place = place_of_error(error, line.source, line.start)
                if place.start >= line.end or not place.text:
                    raise FstlangError("this line is unfinished", line, FORMS[form]) from None
                raise FstlangError(f"did not expect {found_at(place)}", place, FORMS[form]) from None
            yield parsed, line


def _without_regex(text: str) -> str:
    """A hint for a tag that is written as NLTK would have it."""
    choices = [re.sub(r"\\(.)", r"\1", re.sub(r"(?<!\\)\.[*+?]", "*", choice)) for choice in text.split("|")]
    plain = f"<{quoted(text)}> for a tag that is spelt so"
    if any(not choice or patterns.looks_like_a_regex(choice) or "(" in choice for choice in choices):
        return f"write <NN*> for all that begin so, (<NN> | <NNS>) for a choice, or {plain}"
    written = " | ".join(f"<{choice}>" for choice in choices)
    return f"write {f'({written})' if choices[1:] else written}, or {plain}"


class _LineBuilder:
    """Each public method is named after a rule of lines.lark, and takes that rule's children."""

    def __init__(self, line: Span, uses: Uses) -> None:
        self.line, self.uses = line, uses

    def _span(self, token: Token) -> Span:
        return span_of(self.line.source, token, offset=self.line.start)

    def _text(self, token: Token) -> str:
        text = token[1:-1] if token.type == "ANGLED" else str(token)
        if text.startswith('"') and not (text := unquote(text, self._span(token))):
            raise FstlangError("a word or tag cannot be empty", self._span(token), "put something between the quotes")
        return text

    def _listed(self, *parts: object) -> tuple[object, ...]:
        return parts

    entry = row = items = cells = contexts = _listed

    def item(self, token: Token) -> LineItem:
        return LineItem(self._text(token), self._span(token))

    def new_tag(self, token: Token) -> str:
        if WILDCARD in (self.tag_parts if token.type == "PARTS" else self.tag)(token).text:
            hint = 'for the sign itself, write <"*">'
            raise FstlangError("a new tag cannot hold a wildcard", self._span(token), hint)
        return self._text(token)

    def cell(self, item: LineItem, number: Token) -> LineCell:
        above, _, below = number.partition("/")
        if not float(below or 1):
            raise FstlangError("this divides by zero", self._span(number), "check the fraction")
        return LineCell(item, float(above) / float(below or 1), self._span(number))

    def guess(self, test: TokenPattern, tags: tuple[LineItem, ...]) -> tuple[TokenPattern, tuple[LineItem, ...]]:
        if any(part.operator in (*patterns.OF_READINGS, *patterns.QUANTIFIERS) for part in test.walk()):
            raise FstlangError("a word has no tag yet when it is guessed at", self.line, FORMS["guess"])
        return self._one_word(test, self.line), tags

    def _written(self) -> str:
        """Sets would be spelt out in the rule's own text."""
        code = re.sub(rf"({STRING})|{COMMENT}", r"\1", self.line.text)
        return re.sub(rf"({STRING})|\s+", lambda found: found[1] or " ", code).strip() if self.uses.sets else ""

    def narrowing(self, name: Token | None, action: Token, target: TokenPattern, contexts: Contexts) -> TagRule:
        rule = TagRule(str(action), self._one_word(target, self.line), contexts or ())
        return rule._replace(name=str(name or ""), written=self._written())

    def change(self, name: Token | None, target: TokenPattern, new_tag: str, contexts: Contexts) -> TagRule:
        return self.narrowing(name, Token("ACTION", "change"), target, contexts)._replace(new_tag=new_tag)

    def mapped(self, values: tuple[LineItem, ...], test: TokenPattern, contexts: Contexts) -> MapRule:
        """Its section gives it its column."""
        texts = tuple(value.text for value in values)
        return MapRule("", texts, self._one_word(test, self.line), contexts or (), self._written())

    def named_set(self, name: Token, pattern: TokenPattern) -> LineItem:
        if name in self.uses.sets or name in patterns.RESERVED:
            raise FstlangError(f"the name {name} is taken", self._span(name), "choose another")
        self.uses.sets[str(name)] = pattern
        return LineItem(str(name), self._span(name))

    def chunk(self, label: Token, pattern: TokenPattern, contexts: Contexts) -> SpanRule:
        if pattern.may_be_empty:
            raise FstlangError(f"{label} could match no words at all", self.line, "change a * to +, or drop a ?")
        if patterns.EDGE in pattern.walk():
            raise FstlangError("the edge cannot be inside a match", self.line.narrowed_to("#"), "write: ... / # _")
        return SpanRule(str(label), pattern, contexts or (), self._written())

    def context(self, left: TokenPattern | None, _place: Token, right: TokenPattern | None) -> TokenContext:
        if any(part.operator == "role" for side in (left, right) if side for part in side.walk()):
            raise FstlangError("a role cannot be in the context", self.line.narrowed_to("="), "move it before the /")
        return TokenContext(left or NOTHING, right or NOTHING)

    def _one_word(self, test: TokenPattern, place: Span) -> TokenPattern:
        if not test.is_test:
            raise FstlangError(f"`{test}` must stand for one word", place, "the words around it go after a /")
        return test

    def _checked(self, pattern: TokenPattern) -> TokenPattern:
        if pattern.depth > MAX_PATTERN_NESTING or pattern.size > MAX_PATTERN_SIZE:
            is_deep = pattern.depth > MAX_PATTERN_NESTING
            what = ("levels of nesting", MAX_PATTERN_NESTING) if is_deep else ("tests", MAX_PATTERN_SIZE)
            message = too_large(*what).diagnostics[0].message
            raise FstlangError(message, self.line, "put long lists of words in a lexicon, and write in(Name)")
        return pattern

    def alternatives(self, *parts: TokenPattern) -> TokenPattern:
        return self._checked(TokenPattern("or", parts=parts))

    def concatenation(self, *parts: TokenPattern) -> TokenPattern:
        return self._checked(TokenPattern("sequence", parts=parts))

    def role(self, name: Token, part: TokenPattern) -> TokenPattern:
        return self._checked(TokenPattern("role", str(name), (part,)))

    def repetition(self, part: TokenPattern, sign: Token) -> TokenPattern:
        least, most = repeat_bounds(sign)
        if most is not None and most < max(least, 1):
            raise FstlangError(f"{sign} allows nothing", self._span(sign), "put the smaller number first")
        return self._checked(TokenPattern("repeat", parts=(part,), least=least, most=most))

    def conjunction(self, first: TokenPattern, sign: Token, *others: TokenPattern | Token) -> TokenPattern:
        tests = tuple(self._one_word(p, self._span(sign)) for p in (first, *others) if isinstance(p, TokenPattern))
        return self._checked(TokenPattern("and", parts=tests))

    def negation(self, sign: Token, part: TokenPattern) -> TokenPattern:
        return self._checked(TokenPattern("not", parts=(self._one_word(part, self._span(sign)),)))

    def only(self, word: Token, part: TokenPattern) -> TokenPattern:
        if word == "some":
            return self.negation(word, self.only(word.update(value="only"), self.negation(word, part)))
        return self._checked(TokenPattern(str(word), parts=(self._one_word(part, self._span(word)),)))

    def rarer(self, word: Token, times: Token) -> TokenPattern:
        return self._used(TokenPattern("rarer", least=int(times)), word)

    def _used(self, test: TokenPattern, token: Token) -> TokenPattern:
        self.uses.tests.append((test, self._span(token)))
        return test

    def tag(self, token: Token) -> TokenPattern:
        if token == "unknown":
            return self._used(patterns.UNKNOWN, token)
        if token in self.uses.sets:
            return self.uses.sets[token]
        text = self._text(token)
        if token.type == "ANGLED" and token[1] != '"' and patterns.looks_like_a_regex(text):
            message = "a tag is no regular expression: only * is special, and stands for any text"
            raise FstlangError(message, self._span(token), _without_regex(text))
        return self._used(TokenPattern("tag", text if token[1:2] == '"' else text.replace("*", WILDCARD)), token)

    def tag_parts(self, token: Token) -> TokenPattern:
        return self._used(TokenPattern("parts", str(token)), token)

    def word(self, token: Token) -> TokenPattern:
        text = self._text(token)
        words = text.split() or [text]
        return chained("sequence", [TokenPattern("attribute", word, attribute="word") for word in words])

    def regex(self, token: Token) -> TokenPattern:
        self.uses.regexes.setdefault(str(token), self._span(token))
        return TokenPattern("regex", str(token))

    def sign(self, token: Token) -> TokenPattern:
        return patterns.ANY if token == "." else patterns.EDGE

    def gazetteer(self, _word: Token | None, name: Token) -> TokenPattern:
        self.uses.names.setdefault(f"in({name})", Name(self._span(name), str(name)))
        return TokenPattern("in", f"in({name})")

    def function(self, name: Token, *arguments: Token) -> TokenPattern:
        """Values of one attribute make one test."""
        joined: dict[tuple[str, str], list[str]] = {}
        for test in (self._applied(name, argument) for argument in arguments):
            key = test.text if test.operator == "parts" else test.attribute
            joined.setdefault((test.operator, key), []).append(test.text)
        tests = [
            TokenPattern(operator, key) if operator == "parts" else TokenPattern(operator, OR.join(texts), (), key)
            for (operator, key), texts in joined.items()
        ]
        return chained("or", [self._used(test, name) if name in ("lemma", "has") else test for test in tests])

    def _applied(self, name: Token, argument: Token) -> TokenPattern:
        text, place = self._text(argument), self._span(argument)
        if name not in _FUNCTIONS:
            hint = did_you_mean(name, _FUNCTIONS, f"there are {', '.join(_FUNCTIONS)}")
            raise FstlangError(f"there is no test {name}", self._span(name), hint)
        if name in ("lemma", "has"):
            return TokenPattern("lemma" if name == "lemma" else "parts", text)
        if name == "spelling" and text not in _SPELLINGS:
            raise FstlangError(f"there is no spelling {text}", place, f"there are {', '.join(_SPELLINGS)}")
        if name in ("lower", "prefix", "suffix") and text != text.lower():
            raise FstlangError(f"{name} looks at the word in lower case", place, f'write "{text.lower()}"')
        attribute = f"{name}({len(text)})" if name in ("prefix", "suffix") else str(name)
        if not attribute_named(attribute):
            raise FstlangError(f"an affix is limited to {MAX_AFFIX} letters", place, 'use re"..."')
        return TokenPattern("attribute", text, attribute=attribute)

    def _range(self, token: Token, least: int, most: int) -> range:
        found = re.fullmatch(r"([-+]?[0-9]{1,9})(?:\.\.([-+]?[0-9]{1,9}))?", token)
        if not found or not least <= int(found[1]) <= int(found[2] or found[1]) <= most:
            hint = f"give a number from {least} to {most}, or a range such as 1..3"
            raise FstlangError(f"{token} is out of range", self._span(token), hint)
        return range(int(found[1]), int(found[2] or found[1]) + 1)

    def part(self, name: Token, argument: Token | None, offsets: Token | None) -> list[TemplatePart]:
        names = [f"{name}({argument})" if argument else str(name)]
        if argument and name == "in":
            self.gazetteer(None, argument)
        elif argument and name in ("prefix", "suffix"):
            names = [f"{name}({size})" for size in self._range(argument, 1, MAX_AFFIX)]
        self.uses.attributes.update(dict.fromkeys(names, self._span(name)))
        places = self._range(offsets, -limits.MAX_OFFSET, limits.MAX_OFFSET) if offsets else [0]
        return [TemplatePart(attribute, offset) for attribute in names for offset in places]

    def template(self, *parts: list[TemplatePart]) -> list[Template]:
        """Each range stands for every choice from it."""
        if len(parts) > PARTS:
            raise FstlangError(f"a feature joins at most {PARTS} attributes", self.line, "leave one out")
        templates: list[Template] = [()]
        for choices in parts:
            templates = [(*template, part) for template in templates for part in choices][: limits.MAX_TEMPLATES + 1]
        return templates

    def templates(self, *templates: list[Template]) -> list[Template]:
        return [template for listed in templates for template in listed]

    def condition(self, parts: list[TemplatePart], value: LineItem | None) -> tuple[object, ...]:
        if len(parts) > 1 or (value is None) != (parts[0].attribute == "bias"):
            message = "each attribute takes one place and one value, and bias none"
            raise FstlangError(message, self.line, FORMS["weights"])
        return parts, value

    def weights(self, *parts: Any) -> tuple[Template, list[LineItem | None], tuple[LineCell, ...]]:
        *conditions, cells = parts
        [template] = self.template(*(part for part, _ in conditions))
        return template, [value for _, value in conditions], cells

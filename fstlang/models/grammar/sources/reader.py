"""Reading a `grammar` declaration. Each statement is parsed by itself, so one run reports the mistakes of all."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain
from pathlib import Path
from typing import cast

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.language import syntax
from fstlang.language.lark_support import building, parser_for, span_of
from fstlang.language.literals import unquote
from fstlang.models.grammar import limits
from fstlang.models.grammar.rules.features import GAP, NAME, NO_FEATURES, FeatureStructure, FeatureVariable, Value
from fstlang.models.grammar.rules.printing import part_text
from fstlang.models.grammar.rules.ruleset import (
    Category,
    GrammarRule,
    RuleGroup,
    RuleItem,
    RulePart,
    Terminal,
    items_in,
    with_items,
)
from fstlang.models.grammar.rules.terms import Term
from fstlang.models.grammar.sources.terms import probability_of, read_term, too_deep, unexpected

_RightSide = tuple[tuple[RulePart, ...], float | None, tuple[tuple[str, Term], ...]]
_Tokens = tuple[Token, ...]
_Features = tuple[FeatureStructure, Token]  # with the closing bracket

_GRAMMAR = Path(__file__).with_name("grammar.lark")
_INERT = re.compile(r'"(?:[^"\\\n]|\\.)*+"|`[^`\n]*`|//[^\n]*')
_BRACKET = re.compile(r"[()\[\]/]")
_FORMS = {
    "header": 'a header reads: grammar Name over Morphology in cnf, or grammar Name from treebank "train.ptb"',
    "statement": 'a rule reads: NP[num=?n] -> Det Adj* N[num=?n] | "it", one a line',
}
_HINTS = {
    "'": 'words go in double quotes: "the"',
    "“": 'use straight quotes: "the"',
    '"': "this quote is not closed on its line",
    "#": "comments start with //",
    ";": "a line needs no semicolon",
    **dict.fromkeys("<0123456789[", "a probability is a decimal in square brackets after its alternative: A B [0.4]"),
    "]": "a feature has a value, as in NP[num=sg] or NP[+wh]; an optional part is written PP?",
    ",": "alternatives are separated by |",
    "&": "& joins classes of words, and makes a whole alternative: V -> word(Transitive) & Form",
    "%start": "the first rule names the start symbol",
    "->": "give each rule a line of its own",
    "=": "the arrow is written ->",
    "::": "the arrow is written ->",
    "|": 'an empty alternative is written ""',
}


@dataclass(eq=False)
class ClassUse(syntax.Node):
    """`word(...)` as written. Each list holds what is asked for, and then what follows `not`."""

    tags: tuple[list[Span], list[Span]]
    lemmas: tuple[list[tuple[str, Span]], list[tuple[str, Span]]]
    lists: tuple[syntax.Name, ...]
    barred_lists: tuple[syntax.Name, ...]


@dataclass
class GrammarHeader:
    morphology: syntax.Name | None = None
    supplement: syntax.Name | None = None
    is_normal: bool = False
    adds_up: bool = True
    treebanks: list[tuple[Path, Span]] = field(default_factory=list)
    encoding: str | None = None


@dataclass
class GrammarBody:
    rules: list[GrammarRule] = field(default_factory=list)
    features: dict[str, list[str]] = field(default_factory=dict)
    classes: dict[Terminal, ClassUse] = field(default_factory=dict)
    idle_brackets: list[tuple[RulePart, ...]] = field(default_factory=list)  # what stands in each pair
    unread: list[str] = field(default_factory=list)  # the left-hand sides of statements with errors


def read_header(span: Span) -> GrammarHeader:
    builder = _GrammarBuilder(span, GrammarBody())
    _parse(builder, "header")
    return builder.found_header


def read_body(span: Span, report: Report) -> GrammarBody:
    body = GrammarBody()
    for statement in _statements(span):
        try:
            _parse(_GrammarBuilder(statement, body), "statement")
        except FstlangError as error:
            report.add(error, "malformed rule")
            body.unread.append(re.split(r"[\s\[/]|->", statement.text)[0])
    for parts in body.idle_brackets:
        optional = part_text(RuleGroup("?", (parts[0] if len(parts) == 1 else RuleGroup(" ", parts),)))
        place = next(items_in(parts)).span
        report.warn("brackets alone make nothing optional", place, f"write {optional}, or remove them", "idle brackets")
    return body


def _parse(builder: "_GrammarBuilder", start: str) -> None:
    span = builder.span
    if len(span.text) > limits.MAX_RULE_NESTING and _depth(span.text) > limits.MAX_RULE_NESTING:
        raise too_deep(span)
    try:
        with building(builder):
            parser_for(_GRAMMAR, _GrammarBuilder, *_FORMS).parse(span.text, start=start)
    except UnexpectedInput as error:
        place, found = unexpected(error, span)
        hint = next((hint for sign, hint in _HINTS.items() if place.text.startswith(sign)), _FORMS[start])
        if not place.text and span.text.endswith(("|", "->")):
            hint = _HINTS["|"]
        where = "here" if place.text else "of the line"
        raise FstlangError(f"did not expect {found} {where}", place, hint) from None


def _depth(text: str) -> int:
    text = _INERT.sub("", text)
    brackets = accumulate((sign in "([") - (sign in ")]") for sign in _BRACKET.findall(text))
    return max([*brackets, *(chunk.count("/") for chunk in re.split(r"(?<!/)\s+(?![\s/])", text)), 0])


def _statements(body: Span) -> Iterator[Span]:
    """A line goes on inside brackets, after -> or |, and before | or {; but never into a new rule."""
    statement: Span | None = None
    brackets = braces = 0
    is_unfinished = False
    for line in re.finditer(r"[^\n]+", body.text):
        blank = _INERT.sub(lambda part: (" " if part[0][0] == "/" else "x") * len(part[0]), line[0])
        if not (text := blank.replace("\ufeff", " ").strip()):
            continue
        start = body.start + line.start() + blank.replace("\ufeff", " ").index(text)
        own = body.source.span(start, start + len(text))
        is_new_rule = re.search("->|→", text.partition("{")[0]) or text.startswith("feature ")
        if statement and (braces > 0 or (not is_new_rule and (brackets > 0 or is_unfinished or text[0] in "|{"))):
            statement = statement.to(own)
        else:
            if statement:
                yield statement
            statement, brackets = own, 0
        brackets += sum(map(text.count, "([")) - sum(map(text.count, ")]"))
        braces += text.count("{") - text.count("}")
        is_unfinished = text.endswith(("|", "->", "→"))
    if statement:
        yield statement


class _GrammarBuilder:
    def __init__(self, span: Span, body: GrammarBody) -> None:
        self.span, self.body = span, body
        self.found_header = GrammarHeader()

    def _span(self, first: Token, last: Token | None = None) -> Span:
        return span_of(self.span.source, first, last, self.span.start)

    def _text(self, token: Token) -> str:
        return unquote(token, self._span(token)) if token[0] in '"`' else str(token)

    def over(self, name: Token, second: Token | None) -> None:
        if self.found_header.morphology:
            hint = "join them in a definition, with |"
            raise FstlangError("a grammar is over one morphology", self._span(name), hint)
        self.found_header.morphology = syntax.Name(self._span(name), str(name))
        self.found_header.supplement = syntax.Name(self._span(second), str(second)) if second else None

    def normal(self, *_words: Token) -> None:
        self.found_header.is_normal = True

    def unnormalized(self, _word: Token) -> None:
        self.found_header.adds_up = False

    def treebank(self, *tokens: Token | None) -> None:
        *names, encoding = tokens
        self.found_header.treebanks += [(self.span.source.folder / self._text(n), self._span(n)) for n in names if n]
        self.found_header.encoding = encoding and self._text(encoding)

    def declaration(self, _keyword: Token, name: Token, *values: str | None) -> None:
        if name in self.body.features:
            raise FstlangError(f"the feature {name} is declared twice", self._span(name), "keep one")
        self.body.features[str(name)] = [value for value in values if value is not None]

    def rule(self, left: tuple[Category, Span], _arrow: Token, *alternatives: _RightSide) -> None:
        self.body.rules += [GrammarRule(left[0], *alternative, span=left[1]) for alternative in alternatives]

    def alternative(self, parts: tuple[RulePart, ...], number: Token | None, meaning: Token | None) -> _RightSide:
        probability = probability_of(number[1:-1], self._span(number)) if number else None
        if not meaning:
            return parts, probability, ()
        items, whole = list(items_in(parts)), self._span(meaning)
        if any(isinstance(part, RuleGroup) and part.operator == "&" for part in parts):
            items = [RuleItem(Terminal("word", ""))]
        term = read_term(whole.source.span(whole.start + 1, whole.end - 1), "fstl", lambda slot: _slot(slot, items))
        return parts, probability, (("", term),)

    def sequence(self, *parts: RulePart) -> tuple[RulePart, ...]:
        spliced = (part.parts if isinstance(part, RuleGroup) and part.operator == " " else (part,) for part in parts)
        return tuple(chain.from_iterable(spliced))

    def conjunction(self, *parts: RulePart) -> tuple[RulePart, ...]:
        if not all(isinstance(part, RuleItem) and not part.role for part in parts):
            raise FstlangError("& joins classes of words, with no marks", self.span, "write: word(Transitive) & Form")
        return (RuleGroup("&", parts),)

    def repetition(self, operand: RulePart, sign: Token) -> RulePart:
        return RuleGroup(str(sign), (operand,))

    def group(self, role: Token | None, *choices: tuple[RulePart, ...]) -> RulePart:
        if role:
            choices = tuple(with_items(parts, lambda i: i._replace(role=i.role or role[:-1])) for parts in choices)
        options = tuple(parts[0] if len(parts) == 1 else RuleGroup(" ", parts) for parts in choices)
        return options[0] if len(options) == 1 else RuleGroup("|", options)

    def bare_group(self, role: Token | None, *choices: tuple[RulePart, ...]) -> RulePart:
        """Textbooks write (Det) for Det?."""
        if not role and len(choices) == 1 and any(items_in(choices[0])):
            self.body.idle_brackets.append(choices[0])
        return self.group(role, *choices)

    def item(self, role: Token | None, found: tuple[Category | Terminal | None, Span]) -> RulePart:
        symbol, span = found
        return RuleItem(symbol, role[:-1] if role else "", span) if symbol else RuleGroup(" ", ())

    def text(self, token: Token) -> tuple[Terminal | None, Span]:
        text = self._text(token) if token.type == "STRING" else ""
        if text.isspace():
            raise FstlangError("a space is no word", self._span(token), "leave it out: words are apart by themselves")
        return Terminal("text", " ".join(text.split())) if text else None, self._span(token)

    def signature(self, first: Token, name: Token, last: Token) -> tuple[Terminal, Span]:
        return Terminal("unknown", self._text(name)), self._span(first, last)

    def conditions(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    def word_class(self, first: Token, wanted: _Tokens, barred: _Tokens | None, last: Token) -> tuple[Terminal, Span]:
        span, sides = self._span(first, last), (wanted, barred or ())
        tags = [[self._span(token) for token in side if token.type == "TAG"] for side in sides]
        lemmas = [[(self._text(t), self._span(t)) for t in side if t.type == "STRING"] for side in sides]
        lists = [tuple(syntax.Name(self._span(t), str(t)) for t in side if t.type == "DEFINITION") for side in sides]
        written = _INERT.sub(lambda part: "" if part[0][0] == "/" else part[0], span.text[len(first) : -1])
        for place in tags[0][1:]:
            if place.source.text[span.start : place.start].rstrip().endswith("|"):
                raise FstlangError("| separates lemmas, not tags", place, "write word(+A) | word(+B)")
        terminal = Terminal("word", re.sub(r"\s*\n\s*", " ", written.strip()))
        self.body.classes.setdefault(terminal, ClassUse(span, (tags[0], tags[1]), (lemmas[0], lemmas[1]), *lists))
        return terminal, span

    def category(self, name: Token, features: _Features | None, gap: FeatureStructure | None) -> tuple[Category, Span]:
        structure, last = features or (NO_FEATURES, name)
        return Category(self._text(name), structure.adding(GAP, gap) if gap else structure), self._span(name, last)

    def gap(self, first: Token | tuple[Category, Span], features: _Features | None = None) -> FeatureStructure:
        if isinstance(first, Token):
            return (features[0] if features else NO_FEATURES)._replace(shared_as=first[1:])
        return first[0].features.adding(NAME, first[0].name)

    def features(self, _open: Token, *rest: Token | tuple[Token, Value]) -> _Features:
        values: dict[str, Value] = {}
        for name, value in (pair for pair in rest if isinstance(pair, tuple)):
            if name in values:
                raise FstlangError(f"the feature {name} is given twice", self._span(name), "keep one")
            values[str(name)] = value
        return FeatureStructure(tuple(sorted(values.items()))), cast(Token, rest[-1])

    def feature(self, name: Token, value: Value) -> tuple[Token, Value]:
        return name, value

    def switch(self, sign: Token, name: Token) -> tuple[Token, Value]:
        return name, str(sign)

    def structure(self, variable: Token | None, features: _Features | None = None) -> Value:
        name = variable[1:] if variable else ""
        return features[0]._replace(shared_as=name) if features else FeatureVariable(name)

    def named_structure(self, name: str, features: _Features) -> Value:
        return features[0].adding(NAME, name)

    def atom(self, token: Token) -> str:
        return self._text(token)


def _slot(slot: Span, items: list[RuleItem]) -> Term:
    name = slot.text[1:]
    names = [item.symbol.name if isinstance(item.symbol, Category) else item.symbol.kind for item in items]
    numbers = [number for number, own in enumerate(names, 1) if name in (own, str(number))]
    if len(numbers) == 1 and slot.text[0] == "$":
        return Term("slot", f"{numbers[0]}.")
    if len(numbers) > 1:
        hint = f"count the children instead: {' or '.join(f'${number}' for number in numbers)}"
        raise FstlangError(f"this rule has more than one {name}", slot, hint)
    known = [f"${own}" for own in names]
    raise FstlangError(f"this rule has no child {slot.text}", slot, did_you_mean(slot.text, known, "$1 is the first"))

"""NLTK's .cfg and .pcfg files, and what its .fcfg files share with them."""

import re
from collections.abc import Callable, Iterator

from fstlang.base.diagnostics import FstlangError, Report, Source, Span, shortened
from fstlang.base.symbols import nfc
from fstlang.language import syntax
from fstlang.language.tokens import NUMBER
from fstlang.models.grammar.rules.checks import EMPTY_RULE, RuleCheck
from fstlang.models.grammar.rules.ruleset import Category, GrammarRule, RuleItem, RuleSet, Terminal
from fstlang.models.grammar.sources.declaration import module_of
from fstlang.models.grammar.sources.terms import probability_of

TOLERANCE = 0.01 + 1e-9  # as in NLTK
FORM = "a rule reads: NP -> Det N | 'it'"

# A category and its end, from the source and a position in a line that ends where the third argument says.
CategoryReader = Callable[[Source, int, int], tuple[Category, int]]

_LINE = re.compile(r"^[^\S\n]*+(?:#.*|((?:.*\\[^\S\n]*\n)*+.+))", re.MULTILINE)
_SPACE = re.compile(r"(?:\s|\\(?=[^\S\n]*\n))*+(?:#.*)?")
_NAME = re.compile(r"[\w/](?:(?!->)[^\x00-\x2c.:;=?@\[-\]`{-\xbf\s‘-‟→])*")
_WORD = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_PROBABILITY = re.compile(rf"\[ *({NUMBER}) *\]")
_START = re.compile(r"%\s*start\s+")
_HINTS = {
    r"→|⟶|-->|=>|::=": "the arrow is written ->",
    r"[‘’“”„]": "use straight quotes: 'the'",
    r"""['"]""": "this quote is not closed on its line",
    r"\|": "end the line above with \\ to go on in this one",
    r"[(*+?]": "NLTK's files have no optional or repeated parts; write each alternative out, or use .fstl",
    r"\[ *[\d.]": "a probability is a decimal with a point, as in [0.5]",
    r"\[": "a file with features ends in .fcfg",
}


def skip(source: Source, at: int, end: int) -> int:
    space = _SPACE.match(source.text, at, end)
    return space.end() if space else at


def expected(what: str, source: Source, at: int, end: int, hint: str = "", form: str = FORM) -> FstlangError:
    """Without a hint, that for a common slip or else the `form`."""
    rest = source.text[at:end].split()
    found = f"`{shortened(rest[0])}`" if rest else "the end of the line"
    hint = hint or next((advice for slip, advice in _HINTS.items() if re.match(slip, "".join(rest[:1]))), form)
    return FstlangError(f"expected {what}, but found {found}", source.span(at, at + len("".join(rest[:1]))), hint)


def _plain_category(source: Source, at: int, end: int) -> tuple[Category, int]:
    if not (name := _NAME.match(source.text, at, end)):
        raise expected("a nonterminal or a quoted word", source, at, end)
    return Category(name[0]), name.end()


def _rules_in(source: Source, at: int, end: int, category_at: CategoryReader, report: Report) -> Iterator[GrammarRule]:
    text = source.text
    left, after = category_at(source, at, end)
    span, at = source.span(at, after), skip(source, after, end)
    if not text.startswith("->", at, end):
        raise expected("->", source, at, end)
    items: list[RuleItem] = []
    probability, can_apply, after = None, True, at + 2
    while True:
        at = skip(source, after, end)
        if at == end or text[at] == "|":
            if can_apply:
                yield GrammarRule(left, tuple(items), probability, (), span)
            if at == end:
                return
            items, probability, can_apply, after = [], None, True, at + 1
        elif word := _WORD.match(text, at, end):
            after = word.end()
            items.append(RuleItem(Terminal("text", " ".join(word[0][1:-1].split())), "", source.span(at, after)))
            if not word[0][1:-1].strip():
                can_apply = False
                message = "no word is empty, so this rule never applies"
                report.warn(message, source.span(at, after), EMPTY_RULE, "empty word")
        elif number := _PROBABILITY.match(text, at, end):
            probability, after = probability_of(number[1], source.span(*number.span())), number.end()
        else:
            category, after = category_at(source, at, end)
            items.append(RuleItem(category, "", source.span(at, after)))


def _read_rules(source: Source, category_at: CategoryReader, report: Report) -> tuple[RuleSet, Span | None]:
    """The rules, and the place of the %start directive. Every faulty line is reported, and then an error raised."""
    rules: list[GrammarRule] = []
    start: tuple[Category, Span] | None = None
    for line in _LINE.finditer(source.text):
        if not line[1] or line[1].isspace():
            continue
        at, end = line.span(1)
        try:
            if source.text[at] != "%":
                rules += _rules_in(source, at, end, category_at, report)
            elif directive := _START.match(source.text, at, end):
                category, after = category_at(source, directive.end(), end)
                if (rest := skip(source, after, end)) != end:
                    raise expected("the end of the line", source, rest, end, "there is one start symbol")
                start = category, source.span(directive.end(), after)
            else:
                raise expected("%start and a nonterminal", source, at, end, "there is no other directive")
        except FstlangError as error:
            report.add(error, "malformed rule")
    report.raise_errors()
    if not rules:
        raise FstlangError("this file holds no rules", source.name, FORM)
    return RuleSet(start[0] if start else rules[0].left, tuple(rules)), start and start[1]


def read_grammar(
    source: Source,
    warnings: Report,
    category_at: CategoryReader = _plain_category,
    finish: Callable[[RuleSet], RuleSet] = lambda rules: rules,
) -> syntax.Module:
    source, report = source.with_text(nfc(source.text)), Report()
    rules, start = _read_rules(source, category_at, report)
    rules = finish(rules)
    check = RuleCheck(rules, report, is_native=False)
    check.names(start)
    check.features({})
    check.probabilities(TOLERANCE)
    report.raise_errors()
    warnings.extend(report)
    return module_of(source, rules)

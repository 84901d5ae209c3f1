"""Hints for what people write in .fstl by mistake, often out of another notation."""

import re

from fstlang.base.diagnostics import Span
from fstlang.language.tokens import CLASS, STRING

EMPTY_STRING_HINT = 'the empty string is written ""'
RULE_HINT = 'a rule stands in a block: rules Name { name: "a" -> "b" / Left _ Right }'
FOMA_HINT = "this looks like a foma script; end the file's name in .foma"
NAMES_OF_THE_EMPTY_STRING = frozenset(
    ["ε", "ϵ", "ɛ", "λ", "Λ", "Ø", "ø", "eps", "epsilon", "EPS", "EPSILON", "Epsilon"]
)

# Each pattern is tried at the token that the parser did not expect.
_AT_A_TOKEN = {
    rf'(?!{STRING})"': 'this quote is not closed on its line; write \\" for a quote mark inside text',
    rf"(?!{CLASS})\[": "this class is not closed on its line",
    r"['‘’`]": 'text goes in double quotes: "cat"',
    r"[“”„«]": 'use straight quotes: "cat"',
    r";": "a line needs no semicolon",
    r"[#!%]|/\*": "comments start with //",
    r"0(?![\w.])|∅|<eps>|@0@": EMPTY_STRING_HINT,
    r"<(?![-=>]| *[-+\d.eE]+ *>)": "a weight is a number in angle brackets, as in <1.5>",
    r"[→⟶]": "the arrow is written ->",
    r"(?<=\|)\|": 'a context follows a slash: name: "a" -> "b" / Left _ Right',
    r"@[PNRDCU]\.": "a flag is written as a function, such as set(F = v) or require(F)",
    r"(?<=[^\W\d])-(?=[^\W\d])": "a name holds no hyphen; join its words with _",
}
_WHERE_AN_EXPRESSION_BEGINS = {
    r"\{[^\W\d]": 'text goes in double quotes: "cat"',
    r"\?[^\W\d]": "?p is a value in a bundle; for a segment write v, and end the rule with: where v in Vowel",
    r"\?": "any symbol is written with a dot: .",
    r"\+\w": 'a tag is text, and goes in quotes: "+PL"',
}
# Each pattern is tried on a line outside any block, with its quoted texts emptied.
_OUTSIDE_A_BLOCK = {
    r"\}": "no block is open here; remove the brace",
    r"LEXICON\s+\S+\s*(!.*)?$|Multichar_Symbols\b": (
        "this looks like lexc or lexd; end the file's name in .lexc or .lexd"
    ),
    r"PATTERNS\s*$": "this looks like lexd; end the file's name in .lexd",
    r"(Alphabet|Rules|Sets)\s*$|Alphabet\s.*[:;]": "this looks like twolc; end the file's name in .twol",
    r"(read\s+)?regex\s|read\s+lexc\s": FOMA_HINT,
    r"(start|final)\s+\w+|\w+'*\s*->\s*\w+'*\s+on\s": "states and arcs stand in a block: fst Name { ... }",
    r".*<->|(accept|reject|parses)\s": "a test stands in a block: test Name { ... }",
    r".*(<=>|=>|<=).*_": 'a two-level rule stands in a block: twolevel Name { name: "a":"b" <=> Left _ Right }',
    r'(\w+\s*:|["\[(]).*(->|→)|.*(->|→).*\s_': RULE_HINT,
    r"%\s*start\s|<?[^\W\d][^\s\[]*(\[.*\])?\s*(-+>|→|::=)": (
        "the rules of a grammar stand in a block, grammar Name { ... }, or in a .cfg file"
    ),
    r"\w+(\([\w\s,]*\))?\s*:?=": 'a definition begins with its keyword: define Name = "text" | Other',
    r'["\[(~.]|re"|\w+\(|[A-Z]\w*\s*[|@&*?]': 'an expression needs a name: define Name = "text" | Other',
    r"[\w+]+\s*:\s*[\w^]*\s*$": "entries stand in a block: lexicon Name { ... }",
}


def _first_hint(hints: dict[str, str], text: str, at: int = 0) -> str:
    return next((hint for pattern, hint in hints.items() if re.compile(pattern).match(text, at)), "")


def _rest_of_line(place: Span) -> str:
    return place.source.text[place.start : place.source.line_span(place.line_index).end]


def hint_for_token(place: Span, *, expects_expression: bool) -> str:
    """Empty if the token is no known slip."""
    hints = _AT_A_TOKEN | (_WHERE_AN_EXPRESSION_BEGINS if expects_expression else {})
    return _first_hint(hints, place.source.text, place.start)


def hint_for_line(place: Span) -> str:
    """For a line that begins with no keyword. Empty if it is like nothing known."""
    line = re.sub(STRING, '""', _rest_of_line(place)[:1000]).partition("//")[0]
    slip = "" if line.startswith("%") else hint_for_token(place, expects_expression=False)
    return slip or _first_hint(_OUTSIDE_A_BLOCK, line) or hint_for_token(place, expects_expression=False)


def hint_for_name(place: Span) -> str:
    """For a name that is not defined, where its surroundings show that it was not meant as one."""
    text = place.source.text
    before, after = text[max(place.start - 2, 0) : place.start], text[place.end : place.end + 1]
    if place.text in NAMES_OF_THE_EMPTY_STRING:
        return f'{EMPTY_STRING_HINT}; for the text itself, write "{place.text}"'
    if place.text == "where":
        return "a rule's variable is declared as in: where v in Vowel"
    if before.endswith(".") and after == ".":
        operators = {"o": "a @ b", "x": "a:b", "P": "prefer(a, b)"}
        return f".{place.text}. is written {operators[place.text]} here" if place.text in operators else ""
    if before == " +":
        return f'a tag is text, and goes in quotes: "+{place.text}"'
    return "comments start with //" if before == "# " else ""

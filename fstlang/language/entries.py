"""The body of a lexicon block. Lark hands it over as one token, which is fifty times faster than entry by entry."""

import re

from fstlang.base.diagnostics import FstlangError, Report, Span
from fstlang.base.symbols import trimmed
from fstlang.language.literals import unquote, weight_of
from fstlang.language.syntax import Entries
from fstlang.language.tokens import FLAG_FUNCTIONS, NUMBER, STRING

_WEIGHT = rf"< *({NUMBER}) *>\s*(?=//|$)"
_FORM = rf'(?:[^\s":/<]++|{STRING}|/(?!/)|(?!< *{NUMBER} *>\s*(?://|$))<)*+'
_ENTRY = re.compile(rf"\s*+({_FORM})\s*+(?:(:)\s*+({_FORM})\s*+)?(?:{_WEIGHT})?(?://.*)?")
QUOTED = re.compile(STRING)


def read_entries(body: Span, report: Report) -> Entries:
    """`body` is the text between the braces."""
    uppers, lowers, weights, lines = [], [], [], []
    for index, line in enumerate(body.text.split("\n"), body.line_index):
        if (form := line.strip()).isalnum():
            upper, lower, weight = form, form, 0.0
        elif not (form := trimmed(form)) or form.startswith("//"):
            continue
        else:
            try:
                upper, lower, weight = _entry(form, body.source.line_span(index).narrowed_to(form))
            except FstlangError as error:
                report.add(error, kind="malformed entry")
                continue
        uppers.append(upper)
        lowers.append(lower)
        weights.append(weight)
        lines.append(index)
    return Entries(body, uppers, None if lowers == uppers else lowers, weights if any(weights) else [], lines)


def _entry(line: str, span: Span) -> tuple[str, str, float]:
    match = _ENTRY.match(line)
    assert match  # every part of the pattern may be empty
    if match.end() < len(line):
        rest = span.source.span(span.start + match.end(), span.end)
        if rest.text.startswith('"') and not QUOTED.match(rest.text):
            raise FstlangError("this quote is not closed", rest, r'end it with ", or write "\"" for a quote mark')
        if re.match(rf"({'|'.join(FLAG_FUNCTIONS)})\(", rest.text):
            raise FstlangError(
                "an entry cannot hold a flag", rest, "put the flag after the lexicon's name in the morphotactics"
            )
        if rest.text.startswith(":"):
            raise FstlangError("an entry has one colon at most", rest, 'quote a colon that is part of the word: "a:b"')
        if rest.text.startswith("<"):
            raise FstlangError(
                "this is not a weight", rest, "a weight is one number at the end of the entry, as in <1.5>"
            )
        raise FstlangError(
            "an entry has one form on each side", rest, 'write one entry a line, and quote spaces: "ice cream"'
        )
    if not match[1] and not match[2]:
        raise FstlangError("this weight has no entry", span, 'the empty entry is written ""')
    if match[2] and "ε" in (match[1], match[3]):
        raise FstlangError(
            "this ε would be a letter", span.narrowed_to("ε"), 'leave the side empty, or quote the letter: "ε"'
        )
    sides = ("" if match[at] in (None, "∅") else trimmed(match[at]) for at in (1, 3))
    upper, lower = (QUOTED.sub(lambda part: unquote(part[0], span), side) for side in sides)
    if "\n" in upper + lower:
        raise FstlangError("an entry cannot hold a line break", span, 'join "\\n" to the lexicon in an expression')
    return upper, lower if match[2] else upper, weight_of(match[4], span) if match[4] else 0.0

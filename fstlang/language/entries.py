"""The body of a lexicon block. Lark hands it over as one token, which is fifty times faster than entry by entry."""

import re

from fstlang.base.diagnostics import FstlangError, Report, Span
from fstlang.base.symbols import trimmed
from fstlang.language.conditions import attribute_name
from fstlang.language.literals import unquote, weight_of
from fstlang.language.syntax import Entries
from fstlang.language.tokens import FLAG_FUNCTIONS, NUMBER, STRING

_WEIGHT = rf"< *({NUMBER}) *>\s*(?=//|$)"
_FORM = rf'(?:[^\s":/<]++|{STRING}|/(?!/)|(?!< *{NUMBER} *>\s*(?://|$))<)*+'
_ENTRY = re.compile(rf"\s*+({_FORM})\s*+(?:(:)\s*+({_FORM})\s*+)?(?:{_WEIGHT})?(?://.*)?")
# Straight after the colon, brackets with no `=` are a form: a grammar may declare symbols such as [PL].
_WITH_ATTRIBUTES = re.compile(
    rf'(?P<entry>(?:[^\s":/]|{STRING}|/(?!/)|\s++(?!\[)|:(?:\s++(?=\[[^\]=]*\])|(?=\s)|(?!\s)))++\s++)'
    rf'(?P<brackets>\[(?:[^\]"]++|{STRING})*+\])(?P<rest>\s*(?:{_WEIGHT})?(?://.*)?)'
)
_ATTRIBUTE = re.compile(rf'\s*([^\s,="]+)\s*(?:=\s*({STRING}|[^,="\s][^,="]*))?\s*(?:,|$)')
QUOTED = re.compile(STRING)


def read_entries(body: Span, report: Report) -> Entries:
    """`body` is the text between the braces."""
    uppers, lowers, weights, lines = list[str](), [], [], []
    attributes: dict[int, dict[str, str]] = {}
    for index, line in enumerate(body.text.split("\n"), body.line_index):
        if (form := line.strip()).isalnum():
            upper, lower, weight = form, form, 0.0
        elif not (form := trimmed(form)) or form.startswith("//"):
            continue
        else:
            try:
                place = body.source.line_span(index).narrowed_to(form)
                if "[" in form and (listed := _WITH_ATTRIBUTES.fullmatch(form)):
                    # The brackets give way to spaces, so that places stay.
                    form = f"{listed['entry']}{' ' * len(listed['brackets'])}{listed['rest']}"
                    own = _attributes(listed["brackets"][1:-1], place.narrowed_to(listed["brackets"]))
                    upper, lower, weight = _entry(form, place)
                    attributes[len(uppers)] = own
                else:
                    upper, lower, weight = _entry(form, place)
            except FstlangError as error:
                report.add(error, kind="malformed entry")
                continue
        uppers.append(upper)
        lowers.append(lower)
        weights.append(weight)
        lines.append(index)
    entries = Entries(body, uppers, None if lowers == uppers else lowers, weights if any(weights) else [], lines)
    for name in dict.fromkeys(name for own in attributes.values() for name in own):
        entries.attributes[name] = [attributes.get(at, {}).get(name, "") for at in range(len(uppers))]
    return entries


def _attributes(text: str, span: Span) -> dict[str, str]:
    """`class = 52, gloss = say, rare`. A name alone has the value `yes`."""
    attributes, at = {}, 0
    while at < len(text.rstrip()):
        if not (found := _ATTRIBUTE.match(text, at)):
            hint = "write them with commas between, as in [class = 1, gloss = house, rare]; quote a comma or a bracket"
            raise FstlangError("these attributes are malformed", span, hint)
        name, value, at = attribute_name(found[1]), (found[2] or "yes").strip(), found.end()
        if name in attributes:
            raise FstlangError(f"the attribute {name} is given twice", span, "keep one")
        attributes[name] = unquote(value, span) if value.startswith('"') else value
    return attributes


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

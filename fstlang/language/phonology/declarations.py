"""A `features` declaration: its chart, and the lines of its block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.base.files import Files
from fstlang.base.symbols import trimmed
from fstlang.language.literals import unquote
from fstlang.language.phonology.charts import read_chart
from fstlang.language.phonology.features import MINUS, PLUS, SIGNS, feature_key
from fstlang.language.syntax import Chart, Feature, FeatureDeclaration
from fstlang.language.tokens import COMMENT, DECLARATIONS, FEATURE_LINE, STRING

_HEAD = re.compile(rf"\s*(?:{FEATURE_LINE}|only(?=\s))")
_SEGMENT = re.compile(rf"{COMMENT}|(?P<quoted>{STRING})|(?P<bare>(?:(?!//)\S)+)")
# Published charts have the letters of the IPA, and keyboards those that look like them.
_LOOKALIKES = str.maketrans("g:'!", "ɡːʼǃ")


class _Line(NamedTuple):
    span: Span
    feature: str | None  # None after `only`
    value: str | None
    segments: dict[str, Span]


def read_declaration(declared: FeatureDeclaration, files: Files, report: Report) -> Chart:
    chart, faults = Chart(declared.span), Report()
    with faults.collecting():
        lines = list(_lines(declared.body, faults)) if declared.body else []
        only = {segment: place for line in lines if not line.feature for segment, place in line.segments.items()}
        if declared.path is not None:
            source = files.read(declared.span.source.folder / declared.path, declared.span, declared.encoding)
            read_chart(source, chart, only, faults)
        for segment in only.keys() - set(chart.segments):
            if declared.path is None:
                hint = 'it follows a chart: features from "chart.tsv" { only p t k }'
                raise FstlangError("`only` has no chart to choose from", only[segment], hint)
            meant = segment.translate(_LOOKALIKES)
            hint = f"the IPA writes it {meant}" if meant != segment else "give its features in lines of this block"
            faults.error(f"the chart has no segment {segment}", only[segment], hint)
        _add_lines(chart, lines, faults)
    chart.is_whole = not any(found.severity == "error" for found in faults.diagnostics)
    report.extend(faults)
    return chart


def _lines(body: Span, report: Report) -> Iterator[_Line]:
    source = body.source
    for line in re.compile(r"(?m)(?:^|(?<=\{))[^\S\n]*+(?!//)(.+)").finditer(source.text, body.start, body.end):
        with report.collecting():
            span = source.span(*line.span(1))
            head = _HEAD.match(source.text, span.start, span.end)
            if not (head and (segments := dict(_segments(source.span(head.end(), span.end))))):
                raise FstlangError("expected a feature, a colon and segments", span, DECLARATIONS["features"].form)
            yield _Line(span, head["feature"], head["value"], segments)


def _segments(listing: Span) -> Iterator[tuple[str, Span]]:
    for found in _SEGMENT.finditer(listing.source.text, listing.start, listing.end):
        place = listing.source.span(*found.span())
        if (bare := found["bare"]) and (bare[-1] in ",;:=" or bare[0] in '["' or "," in bare):
            hint = "give each feature a line, with spaces between its segments; if this is one segment, quote it"
            raise FstlangError(f"{bare} does not look like a segment", place, hint)
        if found.lastgroup:
            if not (segment := trimmed(bare) if bare else unquote(found[0], place)) or "\n" in segment:
                raise FstlangError("a segment cannot be empty or hold a line break", place, "remove it")
            yield segment, place


def _add_lines(chart: Chart, lines: list[_Line], report: Report) -> None:
    """They replace what the chart says of their segments."""
    given: dict[tuple[str, str], Span] = {}
    for span, name, written, segments in lines:
        if name is None:
            continue
        key, value = feature_key(name), SIGNS.get(written or PLUS, written or PLUS)
        feature = chart.features.setdefault(key, Feature(name, of_others=MINUS) if value == PLUS else Feature(name))
        values = {*feature.values.values(), value} - {"0"}
        if values & {PLUS, MINUS} and (words := sorted(own for own in values if own[0].isalnum() and own[0] != "0")):
            hint = did_you_mean(name, (f.name for f in chart.features.values()), "give one of them another name")
            report.error(f"{name} is both binary and a feature with values such as {words[0]}", span, hint)
            continue
        for segment, place in segments.items():
            if (first := given.setdefault((key, segment), place)) != place and feature.values[segment] != value:
                message = f"{segment} has two values of {name}: {feature.values[segment]} and {value}"
                report.error(message, place, f"the first is at {first}")
            feature.values[segment] = value
            feature.in_doubt.pop(segment, None)
        chart.segments += segments

"""Checking the sections `upos`, `xpos` and `feats` of a rule tagger."""

import re
from collections.abc import Collection, Mapping

from fstlang.base.diagnostics import Report, Span, did_you_mean
from fstlang.models.tagger.corpus import UNIVERSAL_TAGS
from fstlang.models.tagger.rules.mapping import FEATURE, MAPPED_COLUMNS, MapRule
from fstlang.models.tagger.rules.model import RuleTagger
from fstlang.models.tagger.sources.checks import check_tests
from fstlang.models.tagger.sources.lines import Lines, Tests


def map_rules(lines: Lines) -> list[MapRule]:
    """In the order in which they are written."""
    report, rules = Report(), []
    for column in (section for section in lines if section in MAPPED_COLUMNS):
        for written, line in lines[column]:
            rules.append(rule := written._replace(column=column))
            slots = list(map(rule.slot_of, rule.values))
            for at, value in enumerate(rule.values):
                place = line.narrowed_to(value)
                if slots[at] in slots[:at]:
                    report.error(f"this line already gives {slots[at][1] or 'a tag'}", place, "keep one value")
                elif column == "upos" and value not in UNIVERSAL_TAGS:
                    hint = did_you_mean(value, UNIVERSAL_TAGS, "other tags go in the section xpos")
                    report.error(f"{value} is no tag of Universal Dependencies", place, hint)
                elif column == "feats" and not re.fullmatch(FEATURE, value):
                    report.error(f"{value} is no feature", place, "write it as in Number=Plur")
    report.raise_errors()
    return rules


def check_mapped_tests(tests: Tests, tags: Collection[str], tagger: RuleTagger, sections: Mapping[str, Span]) -> None:
    """A section may also test the values of those above it."""
    report, known, columns = Report(), list(tags), tagger.column_map.columns

    def column_at(place: Span) -> str | None:
        return next((c for c in columns if sections[c].start <= place.start < sections[c].end), None)

    for column in (None, *columns):
        with report.collecting():
            check_tests([(test, span) for test, span in tests if column_at(span) == column], known, tagger.morphology)
        known += tagger.column_map.values_in(column or "")
    report.raise_errors()

"""Tables and figures, and what the workbench finds: tests, findings, explanations and differences."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from fstlang.base.diagnostics import render
from fstlang.fst.table import format_weight
from fstlang.output.table import PAGE, Formatter, html_table, json_line, writes

if TYPE_CHECKING:
    from fstlang.models.results import Findings, Tables
    from fstlang.models.testing import ReportedTest, Tally
    from fstlang.workbench.diff import Diff, PairChange
    from fstlang.workbench.explain.explanation import Explanation
    from fstlang.workbench.steps.construction import Construction


@writes("text", "tsv")
def tables_text(found: Tables, out: Formatter) -> str:
    return "\n".join([part if isinstance(part, str) else out.table(part) for part in found.parts])


@writes("json")
def tables_json(found: Tables, _out: Formatter) -> str:
    return json_line(found.facts)


@writes(PAGE)
def tables_page(found: Tables, _out: Formatter) -> Iterator[str]:
    return (html_table([[part]] if isinstance(part, str) else part) for part in found.parts if part)


@writes("text")
def findings_text(found: Findings, _out: Formatter) -> str:
    return (render(found.diagnostics, everything=found.lists_all) or "nothing found") + "\n"


@writes("json")
def findings_json(found: Findings, _out: Formatter) -> Iterator[str]:
    for finding in found.diagnostics:
        yield json_line(
            {"place": str(finding.place), "kind": finding.kind, "message": finding.message, "hint": finding.hint}
        )


@writes("text")
def outcome_text(found: ReportedTest, _out: Formatter) -> str:
    from textwrap import indent

    if not found.outcome.failure:
        return f"{found.outcome.assertion.span}: passed\n" if found.is_verbose else ""
    explanation = found.is_explained and found.outcome.explain()
    return f"{found.outcome.failure}\n" + (indent(explanation, "    ") + "\n\n" if explanation else "")


@writes("json")
def outcome_json(found: ReportedTest, _out: Formatter) -> str:
    fault = found.outcome.failure and found.outcome.failure.message
    return json_line({"place": str(found.outcome.assertion.span), "passed": not fault, "message": fault})


@writes("text")
def tally_text(found: Tally, _out: Formatter) -> str:
    return f"{found.passed} passed, {found.failed} failed\n"


@writes("text")
def explanation_text(found: Explanation | Construction, _out: Formatter) -> str:
    return f"{found}\n"


@writes("json")
def explanation_json(found: Explanation | Construction, _out: Formatter) -> str:
    return json_line(found.as_json())


@writes("html", PAGE)
def explanation_html(found: Explanation | Construction, _out: Formatter) -> str:
    return found.html() + "\n"


@writes("tsv")
def diff_table(found: Diff, out: Formatter) -> str:
    rows = [_change_row(sign, pair) for sign, changes in zip("+-~", found, strict=True) for pair in changes.pairs]
    width = max(map(len, rows), default=0)
    return out.table([row + [""] * (width - len(row)) for row in rows]) if rows else ""


@writes("text")
def diff_text(found: Diff, out: Formatter) -> str:
    return diff_table(found, out) if any(pairs or more for pairs, more in found) else "no pairs gained or lost\n"


@writes("json", shows=["more"])
def diff_json(found: Diff, _out: Formatter) -> str:
    def listed(change: PairChange) -> list[str | float]:
        return [change.upper, change.lower, *map(float, _weights(change)), *_direction(change)]

    named = found._asdict().items()
    return json_line({name: {"pairs": list(map(listed, pairs)), "more": more} for name, (pairs, more) in named})


def _weights(change: PairChange) -> list[str]:
    old, new = change.old_weight, change.new_weight
    return [] if old is None or new is None else [format_weight(old), format_weight(new)]


def _direction(change: PairChange) -> list[str]:
    return [f"{'parsing' if change.only_from == 'lower' else 'generating'} only"] if change.only_from else []


def _change_row(sign: str, change: PairChange) -> list[str]:
    remark = ", ".join(filter(None, [" -> ".join(_weights(change)), *_direction(change)]))
    return [sign, change.upper, change.lower, *([remark] if remark else [])]

"""Suggestions, corrected texts, non-words and edit distances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fstlang.base.columns import aligned
from fstlang.base.diagnostics import printable
from fstlang.output.table import NO_RESULT, PAGE, Formatter, html_table, json_line, tsv_line, writes

if TYPE_CHECKING:
    from fstlang.models.distance.answering import EditDistance
    from fstlang.models.speller.answering import CorrectedText, NonWords, Suggestions
    from fstlang.models.speller.candidates import Candidate


def _listed(candidates: list[Candidate]) -> list[dict[str, object]]:
    rows = ((c.word, round(c.cost, 4), float(f"{c.channel:.4g}"), float(f"{c.prior:.4g}")) for c in candidates)
    return [dict(zip(("output", "weight", "channel", "prior"), row, strict=True)) for row in rows]


@writes("text")
def suggestions_text(found: Suggestions, _out: Formatter) -> str:
    if not found.candidates:
        return printable(found.text.strip()) + ": no suggestion\n"
    rows = [
        [c.word, found.edits(c), *(f"{p:.3g}" for p in (c.channel, c.prior, c.probability))] for c in found.candidates
    ]
    return aligned([[found.text.strip(), "typed|meant", "channel", "prior", "product"], *rows]) + "\n"


@writes("tsv")
def suggestions_tsv(found: Suggestions, out: Formatter) -> str:
    if found.is_explained:
        return suggestions_text(found, out)
    return out.table([[found.text, c.word, f"{c.cost:.4f}"] for c in found.candidates] or [[found.text, NO_RESULT]])


@writes("json")
def suggestions_json(found: Suggestions, _out: Formatter) -> str:
    return json_line({"input": found.text, "results": _listed(found.candidates)})


@writes(PAGE)
def suggestions_page(found: Suggestions, _out: Formatter) -> str:
    return html_table([["suggestion", "probability"], *([c.word, f"{c.probability:.3g}"] for c in found.candidates)])


@writes("text")
def corrected_text(found: CorrectedText, out: Formatter) -> str:
    tables = [suggestions_text(word, out) for word in found.suggestions()]
    reasons = "".join(printable(reason) + "\n" for reason in dict.fromkeys(found.why_kept))
    return "\n".join(filter(None, [printable(found.output) + "\n", *tables, reasons]))


@writes("tsv")
def corrected_tsv(found: CorrectedText, out: Formatter) -> str:
    return corrected_text(found, out) if found.is_explained else tsv_line(found.text, found.output)


@writes("json")
def corrected_json(found: CorrectedText, _out: Formatter) -> str:
    changes = [{**c._asdict(), "candidates": _listed(c.candidates[: found.best])} for c in found.corrections]
    facts = {"input": found.text, "results": [{"output": found.output}], "corrections": changes}
    return json_line({**facts, "kept": list(found.why_kept)} if found.is_explained else facts)


@writes("plain")
def corrected_plain(found: CorrectedText, _out: Formatter) -> str:
    return found.output + "\n"


@writes(PAGE)
def corrected_page(found: CorrectedText, _out: Formatter) -> str:
    return html_table([["corrected"], [found.output]])


@writes("text", "tsv")
def non_words_lines(found: NonWords, _out: Formatter) -> str:
    return "".join(tsv_line(printable(token.text), f"{found.line}:{token.start + 1}") for token in found.tokens)


@writes("json")
def non_words_json(found: NonWords, _out: Formatter) -> str:
    return json_line({"input": found.text, "line": found.line, "non_words": [t._asdict() for t in found.tokens]})


@writes("text")
def distance_text(found: EditDistance, _out: Formatter) -> str:
    table, lined_up, distance = found.tables()
    return "\n\n".join(filter(None, [aligned(table), aligned(lined_up).rstrip("\n"), f"distance {distance}\n"]))


@writes("tsv")
def distance_tsv(found: EditDistance, out: Formatter) -> str:
    if found.with_table:
        return distance_text(found, out)
    return tsv_line(found.source, found.target, found.distance_text())


@writes("json")
def distance_json(found: EditDistance, _out: Formatter) -> str:
    alignment = found.alignment()
    steps = [step._asdict() for step in alignment.steps]
    facts = {"source": found.source, "target": found.target, "distance": alignment.distance, "alignment": steps}
    return json_line({**facts, "table": alignment.table.tolist()} if found.with_table else facts)

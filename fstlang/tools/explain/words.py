"""Explaining a word, an analysis or a pair."""

from __future__ import annotations

import re
from functools import cached_property
from itertools import islice

from fstlang.automata.capitals import other_cases, reads_capitals
from fstlang.automata.flags import eliminate_flags
from fstlang.automata.rational import union
from fstlang.automata.table import ArcTable, Side, format_weight
from fstlang.diagnostics import did_you_mean, shortened
from fstlang.limits import MAX_EXPLAINED_LENGTH, LimitError
from fstlang.tools.explain import diagnosis
from fstlang.tools.explain.anatomy import Anatomy
from fstlang.tools.explain.derivation import derive
from fstlang.tools.explain.explanation import Derivation, Explanation
from fstlang.tools.explain.findings import ORDER, Finding
from fstlang.tools.explain.neighbours import nearest_words, where_it_breaks_off
from fstlang.tools.explain.pipelines import Pipeline, pipelines_of
from fstlang.tools.explain.strings import Path, between, forms_of, paths_of, text_of

MOST_DERIVATIONS = 10

_TAG = re.compile(r"\+[^\W_][\w-]*|<[^\s<>]+>")


class WordExplainer:
    def __init__(self, anatomy: Anatomy) -> None:
        self.anatomy = anatomy
        self.whole = anatomy.whole

    @cached_property
    def pipelines(self) -> list[Pipeline]:
        return pipelines_of(self.anatomy.root)

    def explain(self, text: str, expected: str | None = None, side: Side | None = None) -> Explanation:
        """With no `side`, the text is taken for a word, unless it is or looks like an analysis."""
        if len(text) + len(expected or "") > MAX_EXPLAINED_LENGTH:
            raise LimitError(
                f"{shortened(text)} is longer than the limit of {MAX_EXPLAINED_LENGTH} characters for explaining"
            )
        if expected is not None:
            is_turned = side is None and not self._looks_lexical(text) and self._looks_lexical(expected)
            return self._pair(*((expected, text) if is_turned else (text, expected)))
        is_rule = self.whole.table.is_open_on("upper")
        is_word = not is_rule and (bool(self.whole.parser.texts(text, 1)) or not self._looks_lexical(text))
        return self._word(text) if (side or ("lower" if is_word else "upper")) == "lower" else self._analysis(text)

    def _looks_lexical(self, text: str) -> bool:
        return bool(_TAG.search(text) or (self.whole.generator.texts(text, 1) and not self.whole.parser.texts(text, 1)))

    def _derivations(self, held: ArcTable) -> tuple[list[Derivation], list[str]]:
        paths: dict[tuple[str, str], Path] = {}
        for path in islice(paths_of(eliminate_flags(held)), 20 * MOST_DERIVATIONS):
            paths.setdefault((text_of(path.upper), text_of(path.lower)), path)
            if len(paths) > MOST_DERIVATIONS:
                break
        derivations = [
            Derivation(
                f"{upper} <-> {lower}" + (f"  <{format_weight(path.weight)}>" if self.whole.table.is_weighted else ""),
                derive(self.anatomy.root, path.upper, path.lower),
            )
            for (upper, lower), path in islice(paths.items(), MOST_DERIVATIONS)
        ]
        return derivations, [f"There are more; these are the best {MOST_DERIVATIONS}."] * (
            len(paths) > MOST_DERIVATIONS
        )

    def _accepted(self, text: str, held: ArcTable, one: str, several: str) -> Explanation | None:
        derivations, notes = self._derivations(held)
        count = f"more than {MOST_DERIVATIONS}" if notes else str(len(derivations))
        verdict = f"{text} has {count} {one if count == '1' else several}"
        return Explanation(text, True, verdict, "", derivations, notes) if derivations else None

    def _word(self, text: str) -> Explanation:
        forms = [text, *other_cases(text)] if reads_capitals(self.whole.table) else [text]
        word = union(*map(self.whole.parser.acceptor, forms))
        if accepted := self._accepted(text, between(None, self.whole.table, word), "analysis", "analyses"):
            return accepted
        typed = text.lower() if text.lower() in forms else forms[-1]
        finding = diagnosis.why_no_analysis(self.pipelines, self.whole.parser.acceptor(typed), typed)
        return self._rejected(text, f"{text} has no analysis", finding, word, "lower")

    def _analysis(self, text: str) -> Explanation:
        analysis = self.whole.generator.acceptor(text)
        if accepted := self._accepted(text, between(analysis, self.whole.table, None), "form", "forms"):
            return accepted
        tags = [symbol for symbol in self.whole.long_symbols if _TAG.match(symbol)]
        for tag in _TAG.findall(text) if tags else ():
            if not any(known.startswith(tag) and known in text for known in tags):
                cause = f"the grammar has no tag {tag}; {did_you_mean(tag, tags, 'see `fstlang info`')}"
                return Explanation(text, False, f"{text} has no form", cause)
        return self._rejected(
            text, f"{text} has no form", diagnosis.why_no_form(self.pipelines, analysis), analysis, "upper"
        )

    def _rejected(self, text: str, verdict: str, finding: Finding | None, typed: ArcTable, side: Side) -> Explanation:
        explanation = Explanation(
            text,
            False,
            verdict,
            finding.cause if finding else where_it_breaks_off(self.whole.table, forms_of(typed, 1)[0], side),
        )
        if finding and finding.steps:
            explanation.derivations.append(Derivation("the nearest derivation", finding.steps))
        if (finding is None or finding.distance >= ORDER) and (near := nearest_words(self.whole.table, typed, side)):
            explanation.notes.append(f"Spelt nearly the same: {', '.join(near)}")
        return explanation

    def _pair(self, upper: str, lower: str) -> Explanation:
        analysis, word = (
            self.whole.generator.acceptor(upper),
            self.whole.parser.acceptor(lower),
        )
        pair = f"{upper} <-> {lower}"
        if derivations := self._derivations(between(analysis, self.whole.table, word))[0]:
            return Explanation(pair, True, f"{pair} holds", "", derivations)
        actual = self._analysis(upper)
        cause = actual.cause
        if actual.accepted:
            finding = diagnosis.why_not_paired(self.pipelines, analysis, word, lower)
            forms = ", ".join(self.whole.generator.texts(upper, MOST_DERIVATIONS))
            cause = (
                finding.cause if finding else f"its entries give {forms}, and no one rule would turn that into {lower}"
            )
        return Explanation(pair, False, f"{pair} does not hold", cause, actual.derivations, actual.notes)

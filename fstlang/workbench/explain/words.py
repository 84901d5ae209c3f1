"""Explaining a word, an analysis or a pair. Lookup gives the verdict, so the two cannot disagree."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from fstlang.base.diagnostics import did_you_mean, shortened
from fstlang.base.limits import MAX_DERIVATIONS, MAX_EXPLAINED_LENGTH, LimitError
from fstlang.base.symbols import FIRST_SYMBOL, is_reserved, nfc
from fstlang.fst.algebra.capitals import other_cases
from fstlang.fst.algebra.rational import concat
from fstlang.fst.atoms import ANYTHING, one_of
from fstlang.fst.lookup.lookup import Lookup
from fstlang.fst.table import ArcTable, Side, format_weight
from fstlang.text.analysis import TagSet
from fstlang.workbench.explain import faults, neighbours
from fstlang.workbench.explain.derivation import Tracer
from fstlang.workbench.explain.diagnosis import Diagnosis
from fstlang.workbench.explain.explanation import Derivation, Explanation
from fstlang.workbench.explain.neighbours import is_unseen, named, visible, with_spaces_shown
from fstlang.workbench.explain.relaxation import Relaxation, SearchMode
from fstlang.workbench.paths import SymbolPath, between, on_side, passing_paths
from fstlang.workbench.structure import GrammarStructure

NO_CAUSE = "No entry, rule or filter was found to be the cause."

_TAG = re.compile(r"\+[^\W_][\w/-]*|<[^\s<>]+>")
_TAG_SHAPES = [_TAG, re.compile(r"\[[^\s\[\]]+\]"), re.compile(r"[^\W_][\w/-]*\+")]  # +N or <n>, [N], Sup+
_RESULTS: dict[Side, tuple[str, str]] = {"lower": ("analysis", "analyses"), "upper": ("form", "forms")}


class WordExplainer:
    def __init__(self, structure: GrammarStructure) -> None:
        self.structure = structure
        self.whole = structure.whole
        self.tags = TagSet(s for s in self.whole.long_symbols if any(shape.match(s) for shape in _TAG_SHAPES))
        self.tracer = Tracer(Relaxation(structure.root))

    def explain(self, text: str, expected: str | None = None, side: Side | None = None) -> Explanation:
        """With no `side`, the text is taken for a word, unless it is or looks like an analysis."""
        if len(text) + len(expected or "") > MAX_EXPLAINED_LENGTH:
            limit = f"the limit of {MAX_EXPLAINED_LENGTH} characters for explaining"
            raise LimitError(f"{shortened(text)} is longer than {limit}")
        if expected is not None:
            is_turned = side == "lower" or (
                side is None and not self._looks_upper(text) and self._looks_upper(expected)
            )
            return self._pair(*((expected, text) if is_turned else (text, expected)))
        if side is None:
            side = "lower" if self._is_word(text) else "upper"
        lookup = self.whole.parser if side == "lower" else self.whole.generator
        return self._accepted(lookup, text) or self._rejected(lookup, text)

    def _is_word(self, text: str) -> bool:
        """Rules by themselves are run downwards. A guesser takes any stem too, but it needs tags to generate."""
        if self.whole.table.is_open_on("upper") and (not self.tags.declared or self.whole.generator.texts(text, 1)):
            return False
        return not self._looks_upper(text)

    def _looks_upper(self, text: str) -> bool:
        """Lookup settles it if it can. Else tags do, which an inverted grammar has on its lower side."""
        if self.whole.parser.texts(text, 1):
            return False
        is_inverted = self._has_tags_on("lower") and not self._has_tags_on("upper")
        has_tag = bool(_TAG.search(text) or self.tags.tags_in(text))
        return bool(self.whole.generator.texts(text, 1)) or has_tag != is_inverted

    def _has_tags_on(self, side: Side) -> bool:
        table = self.whole.table
        return any(table.symbol(at) in self.tags.declared for at in table.labels_on(side) if at >= FIRST_SYMBOL)

    def _path(self, upper: str, lower: str, reads: Side) -> SymbolPath | None:
        held = between(self.whole.generator.acceptor(upper), self.whole.table, self.whole.parser.acceptor(lower))
        return next(passing_paths(held, reads), None)

    def _derivation(self, upper: str, lower: str, reads: Side, weight: float | None = None) -> Derivation:
        path = self._path(upper, lower, reads)
        trace = path and self.tracer.trace(path.upper, path.lower, SearchMode(reads))
        weight = path.weight if weight is None and path else weight
        shown_weight = f"  <{format_weight(weight)}>" if self.whole.table.is_weighted and weight is not None else ""
        return Derivation(f"{upper} <-> {lower}{shown_weight}", trace.steps if trace else [])

    def _accepted(self, lookup: Lookup, text: str) -> Explanation | None:
        if not (results := lookup.weighted(text, MAX_DERIVATIONS + 1)):
            return None
        read = lookup.form_found(text)
        derivations = [
            self._derivation(*((result, read) if lookup.reads == "lower" else (read, result)), lookup.reads, weight)
            for result, weight in results[:MAX_DERIVATIONS]
        ]
        has_more = len(results) > MAX_DERIVATIONS
        notes = [f"There are more; these are the best {MAX_DERIVATIONS}."] if has_more else []
        if read != text:
            notes.append(f"It is read as {visible(read)}, without its blank or unseen characters.")
        count = f"more than {MAX_DERIVATIONS}" if has_more else len(results)
        verdict = f"{text} has {count} {_RESULTS[lookup.reads][len(results) > 1]}"
        return Explanation(text, True, verdict, "", derivations, notes)

    def _rejected(self, lookup: Lookup, text: str) -> Explanation:
        explanation = Explanation(text, False, f"{visible(text)} has no {_RESULTS[lookup.reads][0]}")
        if cause := next(self._slips(lookup, text), None):
            explanation.cause = cause
            return explanation
        given = self._acceptor(lookup, text.strip() or text)
        finding = Diagnosis(self.structure, lookup.reads, text.strip() or text, given).finding()
        cause = finding.cause if finding else neighbours.where_it_breaks_off(lookup, text, self.whole.long_symbols)
        explanation.cause = visible(cause)
        explanation.notes += [] if finding else [NO_CAUSE]
        if finding and finding.steps:
            explanation.derivations.append(Derivation("the nearest derivation", finding.steps))
        if foreign := neighbours.foreign_letters(lookup, text):
            letters = ", ".join(f"{visible(letter)} ({named(letter)})" for letter in foreign[:5])
            explanation.notes.append(f"The grammar has no {letters}.")
        if (finding is None or finding.distance >= faults.ORDER) and (near := neighbours.nearest_words(lookup, given)):
            explanation.notes.append(f"Spelt nearly the same: {visible(', '.join(map(with_spaces_shown, near)))}")
        return explanation

    def _acceptor(self, lookup: Lookup, text: str) -> ArcTable:
        """The parts may have symbols that no finished word has, and that lookup therefore does not try."""
        if lookup.table.is_open_on(lookup.reads):
            return lookup.acceptor(text)
        return Lookup(one_of(s for s in self.structure.symbols if not is_reserved(s)), "upper").acceptor(text)

    def _slips(self, lookup: Lookup, text: str) -> Iterator[str]:
        """The faults of the input itself: unseen characters, capitals, and tags that the grammar lacks."""
        if unseen := list(dict.fromkeys(filter(is_unseen, text))):
            for filler in (" ", ""):
                plain = "".join(filler * c.isspace() if is_unseen(c) else c for c in text)
                if lookup.texts(plain, 1):
                    yield f"it holds {' and '.join(map(named, unseen))}, which cannot be seen; the grammar has {plain}"
        for other in dict.fromkeys([*other_cases(text), text.lower(), text.capitalize()]):
            if lookup.texts(other, 1):
                yield f"small and capital letters differ; the grammar has {other}"
        hints = {tag: did_you_mean(tag, self.tags.declared) for tag in self._undeclared_tags(nfc(text))}
        for tag in sorted(hints, key=lambda tag: not hints[tag]):
            if self._is_nowhere(lookup, tag):
                yield f"the grammar has no tag {tag}; {hints[tag] or 'see `fstlang info`'}"

    def _undeclared_tags(self, text: str) -> Iterator[str]:
        """What is shaped like the grammar's tags, unless its sign belongs to one of them, as the + of `Sup+` does."""
        declared = self.tags.declared
        ends = [0, *accumulate(map(len, self.tags.runs(text)))]
        tag_spans = list(zip(ends[1::2], ends[2::2], strict=False))
        for shape in _TAG_SHAPES:
            for found in shape.finditer(text):
                tag, is_prefix = found[0], found[0].endswith("+")
                sign = found.end() - 1 if is_prefix else found.start()
                owners = [text[start:end] for start, end in tag_spans if start <= sign < end]
                if all(tag.startswith(owner) and tag != owner and tag[len(owner)] != "/" for owner in owners) and any(
                    shape.match(known) and (is_prefix or known[0] == tag[0]) for known in declared
                ):
                    yield tag

    def _is_nowhere(self, lookup: Lookup, tag: str) -> bool:
        """A tag may be spelt in letters, or be a shorter one that a stem follows."""
        return on_side(lookup.reads, concat(ANYTHING, lookup.acceptor(tag), ANYTHING), self.whole.table).is_empty

    def _pair(self, upper: str, lower: str) -> Explanation:
        generator, parser = self.whole.generator, self.whole.parser
        upper, lower = generator.form_found(upper), parser.form_found(lower)
        pair = f"{upper} <-> {lower}"
        if self.whole.holds(upper, lower):
            return Explanation(pair, True, f"{pair} holds", "", [self._derivation(upper, lower, "upper")])
        if self.whole.generates(upper, lower):
            verdict = f"{pair} holds in generating only"
            return Explanation(pair, False, verdict, "", [self._derivation(upper, lower, "upper")])
        actual = self._accepted(generator, upper)
        sides = self._acceptor(generator, upper), self._acceptor(parser, lower)
        finding = Diagnosis(self.structure, "upper", upper, *sides).finding()
        if self._path(upper, lower, "lower"):
            verdict, derivation = f"{pair} holds in parsing only", self._derivation(upper, lower, "lower")
            return Explanation(pair, False, verdict, visible(finding.cause) if finding else "", [derivation])
        if actual:
            forms = ", ".join(generator.texts(upper, MAX_DERIVATIONS)) + (" and more" if actual.notes else "")
            actual.cause = visible(finding.cause if finding else f"its entries give {forms}")
            actual.notes += [] if finding else [NO_CAUSE]
        elif finding:
            nearest = Derivation("the nearest derivation", finding.steps)
            actual = Explanation(pair, False, "", visible(finding.cause), [nearest])
        else:
            actual = self._rejected(generator, upper)
            actual.notes.insert(0, f"That is why {visible(upper)} has no form at all.")
        return replace(actual, input=pair, accepted=False, verdict=f"{visible(pair)} does not hold")

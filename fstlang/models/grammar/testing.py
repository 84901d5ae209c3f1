"""The lines of a test block, for a sentence grammar."""

import re
from itertools import islice

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, listed, shortened
from fstlang.language.syntax import Assertion
from fstlang.models.grammar.chart import count_text
from fstlang.models.grammar.failure import failure_of
from fstlang.models.grammar.grammar import Grammar


def fault_in_grammar(assertion: Assertion, grammar: Grammar) -> str:
    if assertion.kind == "->":
        raise FstlangError("a grammar does not generate from an input", hint='write: "tree or meaning" <-> "sentence"')
    return next(filter(None, (_fault(assertion, grammar, sentence) for sentence in assertion.lowers)), "")


def _fault(assertion: Assertion, grammar: Grammar, sentence: str) -> str:
    chart, shown = grammar.chart(sentence), f'"{shortened(sentence, 80)}"'
    if assertion.kind == "reject" or (assertion.kind == "parses" and not assertion.count):
        return f"{shown} parses as {next(chart.trees())}" if chart.accepted else ""
    if failure := failure_of(chart):
        return f"{shown} has no parse: " + str(failure).replace("\n", "; ")
    if assertion.kind == "accept":
        return ""
    if assertion.kind == "parses":
        count = chart.count()
        return "" if count == assertion.count else f"the number of parses of {shown} is {count_text(count)}"
    wanted = {_squeezed(text) for text in assertion.uppers}
    are_trees = all(text.startswith(f"({grammar.rules.start.name}") for text in wanted)
    are_meanings = grammar.rules.has_meanings and not are_trees
    found: dict[str, str] = {}
    for tree in islice(chart.trees(), limits.MAX_RESULTS):
        found |= {_squeezed(text): text for text in (tree.meanings() if are_meanings else [str(tree)])}
        if assertion.kind == "<->" and wanted <= found.keys():
            return ""
        if assertion.kind == "<-" and not wanted >= found.keys():
            break
    return "" if wanted == found.keys() else f"{shown} gives {listed(list(found.values()))}"


def _squeezed(text: str) -> str:
    """Spaces count only between letters."""
    return re.sub(r"(?<![^\W_]) | (?![^\W_])", "", " ".join(text.split()))

"""Explaining a sentence: its trees with the rules that built them, or why it has none."""

from __future__ import annotations

from itertools import islice

from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.parses import Parse, count_text, probability_text
from fstlang.models.grammar.parsing.matching import RuleMatcher
from fstlang.models.grammar.rules.printing import rule_text
from fstlang.models.grammar.trees import Tree
from fstlang.workbench.explain.explanation import Derivation, DerivationStep, Explanation

MOST_TREES = 3


def explain_sentence(grammar: Grammar, text: str) -> Explanation:
    if failure := grammar.why_not(text):
        return Explanation(text, False, f"{text} has no parse", "; ".join(str(failure).split("\n")))
    count = grammar.count(text)
    trees = list(islice(grammar.parse(text, MOST_TREES), MOST_TREES))
    derivations = [Derivation(_title(tree), _steps(tree, grammar.parser.matcher)) for tree in trees]
    notes = [trees[0].art(features=True), *[f"These are the first {MOST_TREES}."] * (count > MOST_TREES)]
    return Explanation(text, True, f"{text} has {count_text(count)} parse{'s' * (count != 1)}", "", derivations, notes)


def _title(tree: Parse) -> str:
    logarithm = tree.log_probability
    return tree.brackets() + ("" if logarithm is None else f" with probability {probability_text(logarithm)}")


def _steps(tree: Tree, matcher: RuleMatcher) -> list[DerivationStep]:
    steps = []
    for node in (node for node in tree.walk() if isinstance(node, Tree)):
        for match in matcher.matches_of(node)[:1]:
            span, words = match.rule.span, (" ".join(node.words()),)
            leaves = zip(node.children, match.states, strict=True)
            analyses = [
                matcher.lemma_of(word, match.items[state - 1].symbol)[1]
                for word, state in leaves
                if isinstance(word, str)
            ]
            place = f"{span.source.name}:{span.line}" if span else ""
            rule = rule_text(match.rule._replace(meanings=()))
            steps.append(DerivationStep("entry", rule, place, (" ".join(analyses),) if any(analyses) else words, words))
    return steps

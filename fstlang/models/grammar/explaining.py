"""Explaining a sentence: its trees with the rules that built them, or why it has none."""

from fstlang.models.grammar.chart import Parse, count_text
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.parsing.matching import RuleMatcher
from fstlang.models.grammar.rules.printing import rule_text
from fstlang.models.grammar.trees import Tree
from fstlang.models.results import probability_text
from fstlang.workbench.explain.explanation import Derivation, DerivationStep, Explanation

MOST_TREES = 3


def explain_sentence(grammar: Grammar, text: str) -> Explanation:
    if failure := grammar.why_not(text):
        return Explanation(text, False, f"{text} has no parse", "; ".join(str(failure).split("\n")))
    count = grammar.count(text)
    trees = grammar.parse(text, MOST_TREES)
    derivations = [Derivation(_title(tree), _steps(tree, grammar.parser.matcher)) for tree in trees]
    notes = [trees[0].art(features=True)]
    if count > MOST_TREES:
        notes.append(f"These are the first {MOST_TREES}.")
    verdict = f"{text} has {count_text(count)} {'parse' if count == 1 else 'parses'}"
    return Explanation(text, True, verdict, "", derivations, notes)


def _title(tree: Parse) -> str:
    logarithm = tree.log_probability
    return tree.brackets() + ("" if logarithm is None else f" with probability {probability_text(logarithm)}")


def _steps(tree: Tree, matcher: RuleMatcher) -> list[DerivationStep]:
    steps = []
    for node in (node for node in tree.walk() if isinstance(node, Tree)):
        for match in matcher.matches_of(node)[:1]:
            span, words = match.rule.span, (" ".join(node.words()),)
            leaves = zip(node.children, match.items, strict=True)
            analyses = [matcher.lemma_of(word, item.symbol)[1] for word, item in leaves if isinstance(word, str)]
            place = f"{span.source.name}:{span.line}" if span else ""
            rule = rule_text(match.rule._replace(meanings=()))
            steps.append(DerivationStep("entry", rule, place, (" ".join(analyses),) if any(analyses) else words, words))
    return steps

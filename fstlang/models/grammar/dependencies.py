"""What is read off a tree with the help of its rules: dependencies and meanings.

Dependencies come by head percolation, and meanings by rule-to-rule composition (both as in Jurafsky and Martin). The
tree must be one that the grammar builds. Each takes one pass over it, but meanings multiply where several rules fit.
"""

from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError
from fstlang.base.host import public
from fstlang.base.limits import too_large
from fstlang.models.grammar import limits
from fstlang.models.grammar.figures import Figure, arcs_figure
from fstlang.models.grammar.parsing.matching import RuleMatch, RuleMatcher
from fstlang.models.grammar.rules.features import paths_in
from fstlang.models.grammar.rules.ruleset import HEAD, RuleSet
from fstlang.models.grammar.rules.terms import ABSENT, Term, beta_reduce
from fstlang.models.grammar.trees import Tree

Meaning = dict[str, Term]  # by path of features


@public
class Dependency(NamedTuple):
    """A word, at `position` counted from 1, and its relation to the word at `head`; the root's head is 0."""

    position: int
    word: str
    lemma: str
    tag: str
    analysis: str
    head: int
    relation: str


@public
class Dependencies(list[Dependency]):
    """One for each word. `pieces` is 0 for a whole parse, and else how many constituents were joined."""

    pieces = 0

    def svg(self) -> str:
        """Labelled arcs over the words."""
        return figure_of(self).svg()

    def _repr_svg_(self) -> str:
        return self.svg()


def figure_of(words: Dependencies) -> Figure:
    caption = f"no parse: {pieces_text(words.pieces)}" if words.pieces else ""
    return arcs_figure([(word.word, word.tag, word.head, word.relation) for word in words], caption)


def pieces_text(pieces: int) -> str:
    return "the best piece" if pieces == 1 else f"the best {pieces} pieces, joined"


def require_heads(rules: RuleSet) -> None:
    if not rules.has_heads:
        raise FstlangError("this grammar marks no heads", hint="mark them as in S -> nsubj:NP head:VP")


def dependencies_of(tree: Tree, matcher: RuleMatcher) -> Dependencies:
    require_heads(matcher.rules)
    found = Dependencies()

    def word(text: str, position: int) -> int | None:
        found.append(Dependency(position + 1, text, "", "", "", 0, "root"))
        return position

    def phrase(node: Tree, heads: list[int | None], _start: int, _end: int) -> int | None:
        if not (match := next(iter(matcher.matches_of(node)), None)):
            hint = "if the grammar comes from a compiled file, compile it again"
            raise FstlangError(f"no rule of the grammar builds this {node.label}", hint=hint)
        present = []
        for child, item, at in zip(node.children, match.items, heads, strict=True):
            if at is not None:
                present.append((at, item.role))
                if isinstance(child, str):
                    lemmas, analysis = matcher.lemma_of(child, item.symbol)
                    found[at] = found[at]._replace(lemma=lemmas[0], tag=node.label, analysis=analysis)
        if not present:
            return None
        # Where the head is a gap or is not marked, the first child without a relation takes its place.
        head, _ = min(present, key=lambda child: (child[1] != HEAD, child[1] != ""))
        for at, role in present:
            if at != head:
                found[at] = found[at]._replace(head=head + 1, relation=role or "dep")
        return head

    tree.fold(phrase, word)
    return found


class _Missing(Exception):
    """A rule uses the meaning of a child that has none."""


def _slot(node: Tree, match: RuleMatch, children: tuple[Meaning, ...], slot: str) -> Term:
    number, _, path = slot.partition(".")
    values = []
    for child, state, meaning in zip(node.children, match.states, children, strict=True):
        if str(state) == number:
            features = paths_in(child.features) if isinstance(child, Tree) else ()
            atoms = [Term("name", value) for at, value in features if ".".join(at) == path and isinstance(value, str)]
            if path not in meaning and not path:
                raise _Missing
            values.append(meaning.get(path) or (atoms[0] if atoms else ABSENT))
    return Term("&", "", tuple(values)) if len(values) > 1 else values[0] if values else ABSENT


def _composed(node: Tree, match: RuleMatch, children: tuple[Meaning, ...]) -> Meaning:
    if not match.rule.meanings:
        roles = [item.role for item in match.items]
        passed = children[roles.index(HEAD)] if HEAD in roles else children[0] if len(children) == 1 else {}
        return {"": passed[""]} if "" in passed else {} if children else {"": ABSENT}
    try:
        return {path: beta_reduce(term, partial(_slot, node, match, children)) for path, term in match.rule.meanings}
    except _Missing:
        return {}


def meanings_of(tree: Tree, matcher: RuleMatcher) -> list[str]:
    if not matcher.rules.has_meanings:
        raise FstlangError("this grammar gives no meanings", hint="add them as in S -> NP VP { $VP($NP) }")

    def phrase(node: Tree, below: list[list[Meaning]], _start: int, _end: int) -> list[Meaning]:
        found: dict[tuple[tuple[str, Term], ...], Meaning] = {}
        for match in matcher.matches_of(node):
            choices = [
                [{"": Term("name", lemma)} for lemma in matcher.lemma_of(child, item.symbol)[0]]
                if isinstance(child, str)
                else meanings
                for child, item, meanings in zip(node.children, match.items, below, strict=True)
            ]
            if len(found) + prod(map(len, choices)) > limits.MAX_MEANINGS:
                raise too_large("meanings for one tree", limits.MAX_MEANINGS, "split the sentence")
            for children in product(*choices):
                meaning = _composed(node, match, children)
                found[tuple(meaning.items())] = meaning
        return list(found.values())

    is_native = any(not path for rule in matcher.rules.rules for path, _ in rule.meanings)
    texts = []
    for meaning in tree.fold(phrase, lambda _word, _position: list[Meaning]()):
        terms = {path: term for path, term in meaning.items() if path or is_native}
        texts.append("; ".join(f"{path}={term}" if len(terms) > 1 else str(term) for path, term in terms.items()))
    return list(dict.fromkeys(filter(None, texts)))

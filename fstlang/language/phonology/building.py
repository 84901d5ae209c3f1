"""Lark's callbacks for features and for the variables of rules."""

import re
from collections.abc import Sequence

from lark import Token

from fstlang.language import syntax
from fstlang.language.builder_base import BuilderBase
from fstlang.language.conditions import Condition
from fstlang.language.phonology.nodes import Variable
from fstlang.language.syntax import Name, Node

MAY_BE_BUNDLE = re.compile(r"(?:\+|(?<!\w)[-−–]) *[^\W\d]|\?\w+ |[\[, ] *[0α-ω] *[^\W\d]|\w *!?=")

RuleEnding = tuple[tuple[Variable, ...], Condition | None]


class PhonologyBuilder(BuilderBase):
    def feature_block(self, body: Token) -> None:
        self.module.features.append(syntax.FeatureDeclaration(self._span(body), self._inside(body)))

    def feature_chart(self, path: Token, encoding: Token | None, body: Token | None) -> None:
        named, inside = self._string(encoding) if encoding else None, self._inside(body) if body else None
        self.module.features.append(syntax.FeatureDeclaration(self._span(path), inside, self._string(path), named))

    def variable(self, name: Token, domain: Node) -> Variable:
        self.module.has_phonology = True
        return Variable(self._span(name), str(name), domain)

    def rule_ending(self, *parts: Variable | Condition) -> RuleEnding:
        variables = tuple(part for part in parts if isinstance(part, Variable))
        return variables, next((part for part in parts if not isinstance(part, Variable)), None)

    def _bind(self, parts: Sequence[Node], variables: Sequence[Variable]) -> None:
        """Ties a rule's names to its variables. One variable's values may rest on those before it."""
        known: dict[str, Variable] = {}
        used: set[str] = set()

        def tie(root: Node) -> None:
            called = {node.function for node in root.walk() if isinstance(node, syntax.Call)}
            for node in root.walk():
                if isinstance(node, Name) and node.name in known and node not in called:
                    node.target = known[node.name]
                    used.add(node.name)
                elif isinstance(node, syntax.LetterClass) and (inside := node.span.text[1:-1]) in known:
                    hint = f'write {inside}; for the letter, write "{inside}"'
                    self.report.error(f"a class lists letters, but {inside} is a variable", node.span, hint)

        for variable in variables:
            tie(variable.domain)
            if known.setdefault(variable.name, variable) is not variable:
                self.report.error(f"two variables of this rule are named {variable.name}", variable.span, "rename one")
        for part in parts if variables else ():
            tie(part)
        for name in known.keys() - used:
            hint = "write it in the rule as a bare word, with no quotes or square brackets"
            self.report.error(f"the rule does not use the variable {name}", known[name].span, hint)

"""Lark's callbacks for conditions, the columns of tables, and paradigms."""

import re

from lark import Token

from fstlang.language import syntax
from fstlang.language.builder_base import BuilderBase
from fstlang.language.conditions import AttributeTest, Condition, Connective, attribute_name, tests_in
from fstlang.language.morphology.nodes import Cell, Paradigm, Stem, Where
from fstlang.language.syntax import Node


class MorphologyBuilder(BuilderBase):
    def _regex(self, token: Token) -> str:
        try:
            re.compile(token[3:-1])
        except (re.error, RecursionError, OverflowError) as error:
            hint = "the notation is that of Python's re"
            self.report.error(f"this pattern is malformed: {getattr(error, 'msg', error)}", self._span(token), hint)
            return ".*"
        return token[3:-1]

    def attribute_test(self, name: Token, *values: Token) -> AttributeTest:
        self.module.needs_expansion = True
        texts = tuple(self._string(value) for value in values if value.type != "PATTERN")
        patterns = tuple(self._regex(value) for value in values if value.type == "PATTERN")
        return AttributeTest(self._span(name, (name, *values)[-1]), attribute_name(name), texts, patterns)

    def unequal(self, name: Token, *values: Token) -> Condition:
        return self.denial(self.attribute_test(name, *values))

    def denial(self, condition: Condition) -> Condition:
        return Connective("not", (condition,))

    def all_of(self, *parts: Condition) -> Condition:
        return Connective("and", parts)

    def any_of(self, *parts: Condition) -> Condition:
        return Connective("or", parts)

    def bracketed(self, _opening: Token, inner: Condition, _closing: Token) -> Condition:
        return inner

    def selection(self, operand: Node, condition: Condition) -> Node:
        return Where(operand.span.to([*tests_in(condition)][-1].span), operand, condition)

    def table(self, name: Token, path: Token, encoding: Token | None, *lines: syntax.Column | AttributeTest) -> None:
        named = self._string(encoding) if encoding else None
        columns = [line for line in lines if isinstance(line, syntax.Column)]
        domains = [line for line in lines if isinstance(line, AttributeTest)]
        self._define(name, "lexicon", syntax.TableFile(self._span(path), self._string(path), named, columns, domains))

    def column(self, *tokens: Token | None) -> syntax.Column:
        *names, heading, pattern = tokens
        assert heading
        regex = self._regex(pattern) if pattern else None
        span = self._span(names[0] or heading, pattern or heading)
        if len(names) != (max(re.compile(regex).groups, 1) if regex else 1):
            hint = r'each name takes one group of a pattern, as in: class, grade = Inflection re"(\d+)([A-M]?)"'
            self.report.error(f"this line has {len(names)} names, and not as many groups", span, hint)
            names, regex = names[:1], None
        return syntax.Column(span, tuple(attribute_name(str(name)) for name in names), self._string(heading), regex)

    def paradigm(
        self, name: Token, parent: Token | None, path: Token | None, encoding: Token | None, *rest: Node | None
    ) -> None:
        subject, *lines = rest
        self.module.needs_expansion = True
        paradigm = Paradigm(
            self._span(name),
            syntax.Name(self._span(parent), str(parent)) if parent else None,
            subject,
            tuple(line for line in lines if isinstance(line, Stem)),
            tuple(line for line in lines if isinstance(line, Cell)),
            syntax.Text(self._span(path), self._string(path), is_plain=True) if path else None,
            self._string(encoding) if encoding else None,
        )
        self._define(name, "paradigm" if subject else syntax.PARENT_PARADIGM, paradigm)

    def gloss(self, tag: Token, text: Token) -> None:
        self.module.glosses.append(syntax.TagGloss(self._span(tag), self._string(tag), self._string(text)))

    def stem(self, name: Token, form: Node) -> Stem:
        return Stem(self._span(name), str(name), form)

    def cell(self, tags: Token, form: Node | Token) -> Cell:
        text = syntax.Text(self._span(tags), self._string(tags))
        return Cell(self._span(tags, form), text, form if isinstance(form, Node) else None)

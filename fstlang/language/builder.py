"""Lark's callbacks: from the rules of fstl.lark to the syntax tree."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import groupby
from typing import Any, cast

from lark import Token

from fstlang.base.diagnostics import FstlangError, Span, did_you_mean
from fstlang.base.symbols import Flag
from fstlang.language import syntax
from fstlang.language.entries import read_entries
from fstlang.language.lark_support import found_at
from fstlang.language.literals import letter_class, repeat_bounds, weight_of
from fstlang.language.morphology.building import MorphologyBuilder
from fstlang.language.operators import (
    CALL,
    COMPLEMENT,
    COMPOSE,
    COMPOSE_WORDS,
    CONCAT,
    CROSS,
    INTERSECT,
    SUBTRACT,
    UNION,
)
from fstlang.language.phonology.building import MAY_BE_BUNDLE, PhonologyBuilder, RuleEnding
from fstlang.language.phonology.nodes import Bracketed
from fstlang.language.slips import hint_for_line
from fstlang.language.syntax import Definition, Node, Operation
from fstlang.language.tokens import COMMENT, DECLARATIONS, FLAG_FUNCTIONS, HEADER_REST, IDENTIFIER

_BLOCK = re.compile(rf'(\w+)\s+([^\s{{"=(/]+)({HEADER_REST})(?:(?:\s|{COMMENT})*\{{(.*)\}})?', re.DOTALL)

Contexts = tuple[syntax.Context, ...]
Setting = tuple[Token, Token, Token]


def not_a_declaration(word: Span, known: list[str]) -> FstlangError:
    hint = hint_for_line(word) or did_you_mean(word.text, known, f"a line starts with one of: {', '.join(known)}")
    return FstlangError(f"{found_at(word)} does not begin a declaration", word, hint)


class FstlBuilder(MorphologyBuilder, PhonologyBuilder):
    def _weight(self, token: Token | None) -> float:
        with self.report.collecting():
            return weight_of(token[1:-1], self._span(token)) if token else 0.0
        return 0.0

    def _symbols(self, tokens: tuple[Token, ...]) -> list[str]:
        for token in tokens:
            if token.type == "SYMBOL" and len(token) > 1 and token[-1] in ",;":
                self.report.error(
                    f"{token} ends in punctuation", self._span(token), "separate symbols with spaces only"
                )
            elif not self._string(token) or "\n" in self._string(token):
                self.report.error("a symbol cannot be empty or hold a line break", self._span(token), "remove it")
        return [symbol for symbol in map(self._string, tokens) if symbol and "\n" not in symbol]

    def start(self, *_declarations: None) -> syntax.Module:
        return self.module

    def tags(self, *tokens: Token) -> None:
        if len(tokens) > 2 and tokens[1] == "=" and re.fullmatch(IDENTIFIER, name := tokens[0]):
            self.module.categories[str(name)] = members = tuple(self._symbols(tokens := tokens[2:]))
            for token in (token for at, token in enumerate(tokens) if token == "|" or token in tokens[:at]):
                self.report.error(f"{token} does not belong here", self._span(token), "list each tag once, with spaces")
            texts = (syntax.Text(self._span(token), tag) for token, tag in zip(tokens, members, strict=False))
            self._define(name, syntax.CATEGORY, UNION(self._span(name, tokens[-1]), *texts))
        self.module.tags += self._symbols(tokens)

    def symbols(self, *tokens: Token) -> None:
        self.module.symbols += self._symbols(tokens)

    def flag(self, feature: Token, *values: Token) -> None:
        self.module.flags.append(syntax.FlagDeclaration(self._span(feature), str(feature), tuple(map(str, values))))

    def import_(self, path: Token, *rest: Token | None) -> None:
        *others, encoding, prefix = rest
        named = self._string(encoding) if encoding else None
        line = syntax.Import(self._span(path), self._string(path), named, prefix and str(prefix))
        line.later_files = [syntax.Text(self._span(other), self._string(other)) for other in others if other]
        self.module.imports.append(line)

    def define(self, name: Token, body: Node) -> None:
        self._define(name, "define", body)

    def function(self, name: Token, *rest: Any) -> None:
        *parameters, body = rest
        self._define(name, "define", body, tuple(syntax.Parameter(self._span(p), str(p)) for p in parameters))

    def lexicon(self, name: Token, body: Token) -> None:
        self._define(name, "lexicon", read_entries(self._inside(body), self.report))

    def morphotactics(self, name: Token, *lines: Node) -> None:
        self._define(name, "morphotactics", UNION(self._span(name), *lines))

    def rules(self, name: Token, *rules: syntax.Replace) -> None:
        self._define(name, "rules", COMPOSE(self._span(name), *rules))

    def twolevel(self, name: Token, *lines: syntax.PairRule | tuple[Node, ...]) -> None:
        pairs = tuple(pair for line in lines if isinstance(line, tuple) for pair in line)
        rules = tuple(line for line in lines if isinstance(line, syntax.PairRule))
        self._define(name, "twolevel", syntax.TwoLevel(self._span(name), pairs, rules))

    def fst(self, name: Token, *lines: Token | list[tuple[Token, float]] | syntax.Link) -> None:
        starts = [line for line in lines if isinstance(line, Token)]
        finals = [final for line in lines if isinstance(line, list) for final in line]
        links = tuple(line for line in lines if isinstance(line, syntax.Link))
        if len(starts) != 1 or not finals:
            fault = "has no final state" if len(starts) == 1 else f"has {len(starts)} start states"
            place = self._span(starts[1] if len(starts) > 1 else name)
            self.report.error(f"{name} {fault}", place, "it needs one line `start q0`, and a line such as `final q3`")
            self._define(name, "fst", syntax.Broken(self._span(name)))
            return
        network = syntax.Network(self._span(name), str(starts[0]), {str(end): w for end, w in finals}, links)
        entered = {network.start, *(link.destination for link in links)}
        left = {*network.finals, *(link.source for link in links)}
        mentions = [(str(token), self._span(token)) for token in (*starts, *(end for end, _ in finals))]
        mentions += [
            (state, link.span.narrowed_to(state)) for link in links for state in (link.source, link.destination)
        ]
        for state, span in dict(reversed(mentions)).items():
            if state not in entered or state not in left:
                fault = "no arc leads to it" if state not in entered else "it is not final and no arc leaves it"
                hint = did_you_mean(state, network.states, "add the missing arc, or remove the state")
                self.report.error(f"state {state} is on no path: {fault}", span, hint)
        self._define(name, "fst", network)

    def model(self, token: Token) -> None:
        parts = _BLOCK.match(self.source.text, self._span(token).start, self._span(token).end)
        assert parts  # the lexer has matched the same shape
        keyword, name, header = (self.source.span(*parts.span(group)) for group in (1, 2, 3))
        body: Node = syntax.Broken(name)
        with self.report.collecting():
            if keyword.text not in self.declarations:
                raise not_a_declaration(keyword, [*DECLARATIONS, *self.declarations])
            inside = self.source.span(*parts.span(4)) if parts[4] is not None else None
            block = syntax.Block(name, keyword.text, name.text, header, inside)
            body = self.declarations[keyword.text](block, self.report)
        self.module.definitions.append(Definition(name, name.text, keyword.text, body, written=self._span(token)))

    def initial(self, state: Token) -> Token:
        return state

    def final(self, *states: tuple[Token, float]) -> list[tuple[Token, float]]:
        return list(states)

    def final_state(self, state: Token, weight: Token | None) -> tuple[Token, float]:
        return state, self._weight(weight)

    def link(self, source: Token, destination: Token, label: Node) -> syntax.Link:
        return syntax.Link(self._span(source, label), str(source), str(destination), label)

    def rule(self, name: Token, rewrite: tuple[syntax.Rewrite, bool]) -> syntax.Replace:
        return self.parallel(name, rewrite)

    def parallel(self, name: Token, *rewrites: tuple[syntax.Rewrite, bool]) -> syntax.Replace:
        directions = {from_right for rewrite, from_right in rewrites if rewrite.match != "any"}
        if len(directions) > 1:
            self.report.error(
                "parallel rules must all match from one end", self._span(name), "mark all rightmost, or none"
            )
        span = self._span(name, rewrites[-1][0] if rewrites else None)
        return syntax.Replace(
            span, str(name), tuple(rewrite for rewrite, _ in rewrites), True in directions, must_answer=True
        )

    def rewrite(self, *parts: Any) -> tuple[syntax.Rewrite, bool]:
        *parts_before, contexts, (variables, condition) = parts
        words = {str(part) for part in parts_before if isinstance(part, Token)}
        changes = [part for part in parts_before if isinstance(part, Node)]
        changes = [replace(c, each="each" in words) if isinstance(c, syntax.Change) else c for c in changes]
        span = self._span(parts[0], contexts[-1] if contexts else changes[-1])
        if words >= {"longest", "shortest"}:
            self.report.error("a rule cannot be both longest and shortest", span, "keep one of the two")
        match: Any = "shortest" if "shortest" in words else "longest" if words & {"longest", "rightmost"} else "any"
        rewrite = syntax.Rewrite(span, tuple(changes), contexts or (), () if "optional" in words else ("upper",), match)
        rewrite.empty_match = "unless_longer" if match == "longest" else "once"
        rewrite.condition, rewrite.variables = condition, variables
        self._bind([*changes, *rewrite.contexts], variables)
        return rewrite, "rightmost" in words

    def modifier(self, word: Token) -> Token:
        return word

    def change(self, old: Node, new: Node) -> syntax.Change:
        return syntax.Change(self._span(old, new), old, new)

    def applied(self, transducer: Node) -> Node:
        return transducer

    def contexts(self, *contexts: syntax.Context) -> tuple[syntax.Context, ...]:
        return contexts

    def context(self, left: Node | None, place: Token, right: Node | None) -> syntax.Context:
        context = syntax.Context(self._span(left or place, right or place), left, right)
        if isinstance(left, syntax.Call) and left.function.name == "output" and len(left.operands) == 1:
            context.left, context.left_side = left.operands[0], "lower"
        if isinstance(right, syntax.Call) and right.function.name == "output" and len(right.operands) == 1:
            context.right, context.right_side = right.operands[0], "lower"
        return context

    def pairs(self, *pairs: Node) -> tuple[Node, ...]:
        return pairs

    def pair_rule(
        self,
        name: Token,
        centre: Node,
        arrow: Token,
        contexts: Contexts,
        exceptions: Contexts | None,
        ending: RuleEnding,
    ) -> syntax.PairRule:
        span, kind = self._span(name, (exceptions or contexts)[-1]), cast(syntax.Arrow, str(arrow))
        variables, condition = ending
        self._bind([centre, *contexts, *(exceptions or ())], variables)
        return syntax.PairRule(span, str(name), centre, kind, contexts, exceptions or (), (), condition, variables)

    def test(self, name: Token, *assertions: syntax.Assertion) -> None:
        self.module.tests.append(syntax.TestBlock(self._span(name), self.name(name), assertions))

    def _assertion(
        self, kind: str, uppers: tuple[Token, ...], lowers: tuple[Token, ...], first: Token | None = None
    ) -> syntax.Assertion:
        span = self._span(first or uppers[0], lowers[-1])
        return syntax.Assertion(span, kind, tuple(map(self._string, uppers)), tuple(map(self._string, lowers)))

    def both_ways(self, uppers: tuple[Token, ...], lowers: tuple[Token, ...]) -> syntax.Assertion:
        return self._assertion("<->", uppers, lowers)

    def generates(self, upper: Token, lowers: tuple[Token, ...]) -> syntax.Assertion:
        return self._assertion("->", (upper,), lowers)

    def analyses(self, uppers: tuple[Token, ...], lower: Token) -> syntax.Assertion:
        return self._assertion("<-", uppers, (lower,))

    def verdict(self, keyword: Token, word: Token) -> syntax.Assertion:
        return self._assertion(str(keyword), (), (word,), keyword)

    def parses(self, count: Token, word: Token) -> syntax.Assertion:
        return replace(self._assertion("parses", (), (word,), count), count=int(count))

    def words(self, *words: Token) -> tuple[Token, ...]:
        return words

    def word(self, word: Token) -> Token:
        return word

    def _operation(self, operator: syntax.Operator, operands: tuple[Node, ...]) -> Node:
        return Operation(self._span(operands[0], operands[-1]), operator, operands)

    def composition(self, *operands: Node) -> Node:
        return self._operation(COMPOSE_WORDS, operands)

    def alternatives(self, *operands: Node) -> Node:
        return self._operation(UNION, operands)

    def concatenation(self, *operands: Node) -> Node:
        return self._operation(CONCAT, operands)

    def cross(self, *operands: Node) -> Node:
        return self._operation(CROSS, operands)

    def filters(self, result: Node, *rest: Any) -> Node:
        for sign, run in groupby(zip(rest[::2], rest[1::2], strict=True), lambda step: str(step[0])):
            result = self._operation(INTERSECT if sign == "&" else SUBTRACT, (result, *(node for _, node in run)))
        return result

    def complement(self, sign: Token, operand: Node) -> Node:
        return COMPLEMENT(self._span(sign, operand), operand)

    def repetition(self, operand: Node, sign: Token) -> Node:
        span, (least, most) = self._span(operand, sign), repeat_bounds(sign)
        if most is not None and most < least:
            self.report.error(f"{sign} counts backwards", self._span(sign), "put the smaller number first")
            return syntax.Broken(span)
        return syntax.Repeat(span, operand, least, most)

    def weighted(self, operand: Node, weight: Token) -> Node:
        return syntax.Weighted(self._span(operand, weight), operand, self._weight(weight))

    def text(self, token: Token) -> Node:
        return syntax.Text(self._span(token), self._string(token))

    def name(self, token: Token) -> syntax.Name:
        return syntax.Name(self._span(token), str(token))

    def letter_class(self, token: Token) -> Node:
        span = self._span(token)
        if MAY_BE_BUNDLE.search(token):
            self.module.may_have_bundles = True
            return Bracketed(span)
        with self.report.collecting():
            return letter_class(span)
        return syntax.Broken(span)

    def pattern(self, token: Token) -> Node:
        return syntax.Pattern(self._span(token), token[3:-1])

    def any_symbol(self, token: Token) -> Node:
        return syntax.AnySymbol(self._span(token))

    def edge(self, token: Token) -> Node:
        return syntax.Edge(self._span(token))

    def group(self, opening: Token, inner: Node, closing: Token) -> Node:
        # A name or a text keeps its own place; an operation takes in its brackets, so that its parent's place is whole.
        if isinstance(inner, Operation | syntax.Repeat | syntax.Weighted) and not isinstance(inner, syntax.Call):
            inner.span = self._span(opening, closing)
        return inner

    def setting(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    def call(self, callee: Token, *rest: Any) -> Node:
        *arguments, closing = (part for part in rest if not (isinstance(part, Token) and part.type == "OPEN"))
        span = self._span(callee, closing)
        with self.report.collecting():
            if callee in FLAG_FUNCTIONS:
                return syntax.FlagUse(span, _flag(str(callee), arguments, span))
            if not all(isinstance(argument, Node) for argument in arguments):
                hint = did_you_mean(callee, FLAG_FUNCTIONS, f"only {', '.join(FLAG_FUNCTIONS)} take a flag")
                raise FstlangError(f"{callee} does not take a flag's value", span, hint)
            return syntax.Call(span, CALL, tuple(arguments), self.name(callee))
        return syntax.Broken(span)


def _flag(function: str, arguments: list[Node | Setting], span: Span) -> Flag:
    operator = FLAG_FUNCTIONS[function]
    match arguments:
        case [syntax.Name(name=feature)] if operator in "RDC":
            return Flag(operator, feature)
        case [(feature, "=", value)] if operator != "C":
            return Flag(operator, str(feature), str(value))
        case [(feature, "!=", value)] if operator == "P":
            return Flag("N", str(feature), str(value))
    example = "Case" if operator == "C" else "Case = dative"
    raise FstlangError(f"{function} takes one flag", span, f"write it as in {function}({example})")

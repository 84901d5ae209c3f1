"""What the callbacks for each part of fstl.lark share."""

from lark import Token

from fstlang.base.diagnostics import Report, Source, Span
from fstlang.language import syntax
from fstlang.language.lark_support import span_of
from fstlang.language.literals import unquote
from fstlang.language.syntax import Definition, Node


class BuilderBase:
    """Each public method of a subclass is named after a rule, and takes that rule's children."""

    def __init__(self, source: Source, report: Report, declarations: syntax.Declarations) -> None:
        self.declarations = declarations
        self.source = source
        self.report = report
        self.module = syntax.Module(source, is_native=True)

    def _span(self, first: Token | Node, last: Token | Node | None = None) -> Span:
        return span_of(self.source, first, last)

    def _inside(self, braced: Token) -> Span:
        span = self._span(braced)
        return self.source.span(span.start + 1, span.end - 1)

    def _string(self, token: Token) -> str:
        with self.report.collecting():
            return unquote(token, self._span(token)) if token.type == "STRING" else str(token)
        return token[1:-1]

    def _define(self, name: Token, kind: str, body: Node, parameters: tuple[syntax.Parameter, ...] = ()) -> None:
        if "." in name:
            self.report.error("a name cannot hold a dot", self._span(name), "dots are for imports under a prefix")
        self.module.definitions.append(Definition(self._span(name), str(name), kind, body, parameters))

""".fstl as editors see it, made from `tokens` and the records of operators."""

import re
from collections.abc import Iterable, Iterator

from fstlang.language import tokens
from fstlang.language.lexer import RULE, SYMBOL, Heading, Lexer, Match, Region, Style, any_of, heading, whole_words
from fstlang.language.operators import FUNCTIONS
from fstlang.language.tokens import CLASS, COMMENT, DOTTED_NAME, IDENTIFIER, STRING, Declaration

FEATURE, STEM, CELL = "feature", "stem", "cell"
_CATEGORY = rf"(?P<kind>tags)[ \t]+(?P<name>{IDENTIFIER})(?=[ \t]*=)"
_FEATURES = r'features(?=\s*\{|[ \t]+from[ \t]+")'

_MEMBERS: dict[tokens.Members, str] = {
    "stems": rf"(?:^|\{{)[ \t]*(?:stem[ \t]+(?P<{STEM}>{IDENTIFIER})"
    rf'|(?P<{CELL}>(?!//)[^\s":{{}}]+|{STRING})(?=[ \t]*:))',
    "symbols": rf'{COMMENT}|(?<=\w)[ \t]*=(?=[ \t]*[+<])|"(?P<quoted>{STRING[1:-1]})"|(?P<{SYMBOL}>[^\s"]+)',
    "rules": rf"(?:^|\{{)[ \t]*(?P<{RULE}>{IDENTIFIER}):|{COMMENT}|{STRING}|{CLASS}"
    rf"|(?:\bwhere|\band|,)[ \t]+(?P<variable>{IDENTIFIER})[ \t]+in\b",
    "features": rf"(?:^|\{{)[ \t]*(?P<{FEATURE}>{IDENTIFIER})(?=[ \t]*[=:])",
    "states": rf"{COMMENT}|{STRING}|\bon\s.*|\b(?!(?:start|final)\b)(?P<state>\w+'*)",
    "categories": rf"(?:^|\{{)[ \t]*(?P<category>{IDENTIFIER}(?:-{IDENTIFIER})*+'*)(?=[^\n\"]*?(?:->|→))",
    "values": rf"{COMMENT}|[=|]\s*(?P<value>{IDENTIFIER})",
    "parameters": rf"=[\s\S]*|(?P<parameter>{IDENTIFIER})",
}

_COMMENT, _WEIGHT, _CLOSE = Match(COMMENT, "comment"), Match(tokens.WEIGHT, "number"), Match(r"\}", "punctuation")
_TEXT = Region(Match('"', "text"), "text", Match('"|$', "text"))
_SYMBOL = Match(r'\+\w[\w-]*+|\{[^\s{}]*\}|<[^\s<>"-][^\s<>"]*>', "symbol")


class FstlLexer(Lexer):
    title = "fstlang"
    pieces = (
        rf"(?P<comment>{COMMENT})|(?P<text>{STRING}?)|(?<![\w']){CLASS}"
        rf"|(?P<name>{IDENTIFIER}(?:\.(?:{IDENTIFIER}|$))*+'*)"
    )
    links = (
        r'(?:(?P<import>^[ \t]*import|(?<=\.lexc")[ \t,])|\bfrom|\btreebank|=)'
        r'[ \t]*"(?P<path>[^"\n]+?\.\w+)(?:#[^"\n]*)?"'
        rf"(?=(?:.*?\bas[ \t]+(?P<prefix>{IDENTIFIER}))?)"
    )

    def __init__(self, models: Iterable[Declaration]) -> None:
        self.models = {model.keyword: model for model in models}
        self.declarations = tokens.DECLARATIONS | self.models
        kinds = self.declarations.values()
        self.keywords = tuple(self.declarations)
        self.functions = (*FUNCTIONS, *tokens.FLAG_FUNCTIONS)
        self.block_words = [word for kind in kinds if kind.body != "tests" for word in kind.words]
        self.header_words = [word for kind in kinds for word in kind.header_words]
        self.members = {kind.keyword: _MEMBERS[kind.members] for kind in kinds if kind.members}
        self.exported = [kind.keyword for kind in kinds if kind.defines]
        self.nameless = [kind.keyword for kind in kinds if not kind.defines]
        self.entry_lists = self._having("entries", "tests")
        self.colours = self._colours()
        # Stricter than the keyword alone, which would take the sentence "test the water" for a declaration.
        named = rf"(?P<name>{DOTTED_NAME})(?=\s*[{{=(]|[ \t]+(?:{any_of(self.header_words)})\b)"
        self._definition = re.compile(rf"(?P<kind>{any_of([*self.exported, *self._having('tests')])})[ \t]+{named}")
        files, symbols = any_of(self._having("file")), any_of(self._having("symbols"))
        self._listing = re.compile(rf'(?P<kind>(?:{files})(?=[ \t]+")|(?:{symbols})(?=[ \t]+\S)|{_FEATURES})')

    def _having(self, *bodies: str) -> list[str]:
        return [kind.keyword for kind in self.declarations.values() if kind.body in bodies]

    def declaration_at(self, text: str, at: int = 0) -> re.Match[str] | None:
        patterns = self._definition, re.compile(_CATEGORY), self._listing
        return next(filter(None, (pattern.match(text, at) for pattern in patterns)), None)

    def defines(self, kind: str, name: str) -> bool:
        """A line of tags defines a name only if it is a category."""
        return name != kind if kind == "tags" else super().defines(kind, name)

    def exports(self, kind: str, name: str) -> bool:
        return self.defines(kind, name)

    def headings(self, text: str) -> Iterator[Heading]:
        for start, end, _ in tokens.extents(text, self.models, self._definition):
            if found := self.declaration_at(text, start):
                yield Heading(found["kind"], start, found.span(found.lastgroup or 0), end)

    def is_unfinished(self, text: str) -> bool:
        """Whether a declaration that is being typed needs another line."""
        extents = tokens.extents(text, self.models, self._definition) if self.declaration_at(text.lstrip()) else ()
        return any(extent.is_unfinished for extent in list(extents)[-1:])

    def _colours(self) -> dict[str, list[Match | Region]]:
        def literal_block(body: str, name_style: Style) -> Region:
            begin = heading(any_of(self._having(body)), DOTTED_NAME).pattern + r"([ \t]*)(\{|(?=//|$))"
            return Region(Match(begin, ("", "keyword", "", name_style, "", "punctuation")), body, _CLOSE)

        conditions = any_of([*tokens.CONDITION_WORDS, "and", "or", "not"])
        expression: list[Match | Region] = [
            Match(f"re{STRING}", "class"),
            _TEXT,
            Match(r"\[ *\d*\.\d+(?:[eE][-+]?\d+)? *\]|\{[ \d,]+\}", "number"),
            Match(rf"(?<![\w']){CLASS}", "class"),
            _WEIGHT,
            Match(rf"(?:{any_of(self.functions)})(?=\()", "function"),
            Match(rf"({conditions})([ \t]+)(not[ \t]+|)({IDENTIFIER})", ("keyword", "", "keyword", "label")),
            Match(rf"(?:{conditions})(?=[ \t]*\()", "keyword"),
            Match(DOTTED_NAME, "name"),
            Match(r"(?<![^\s({])(?:\+\w[\w-]*+(?:/\w[\w-]*+)*+)++", "symbol"),
            Match(r"\d+\.?\d*(?:[eE][-+]?\d+)?", "number"),
            Match(r"<=>|/<=|=>|<=|->|!=|[→=|&@~*+?:/_#.-]", "operator"),
            Region(Match(r"\{", "punctuation"), "block", _CLOSE),
            Match(r"[(),\[\]]", "punctuation"),
        ]
        named_tags = heading("tags", IDENTIFIER).pattern + r"([ \t]*)(=)"
        category = Match(named_tags, ("", "keyword", "", "declared", "", "operator"))
        attributes = Match(rf'(?<=[^\s:])[ \t]+\[(?:{STRING}|[^\]"\n])*+\]|(?<=:)[ \t]+\[[^\]\n=]*=[^\]\n]*\]', "label")
        verdicts = any_of(word for keyword in self._having("tests") for word in self.declarations[keyword].words)
        return {
            "root": [
                _COMMENT,
                literal_block("entries", "declared"),
                literal_block("tests", "name"),
                Region(category, "symbols", Match("$", "")),
                Region(heading(rf"(?:{any_of(self._having('symbols'))})(?=[ \t])"), "symbols", Match("$", "")),
                Region(heading(_FEATURES), "features", Match("$", "")),
                heading(any_of(self.exported), IDENTIFIER),
                whole_words([*self.keywords, *self.header_words]),
                *expression,
            ],
            "block": [
                _COMMENT,
                Match(rf"^([ \t]*)({IDENTIFIER})(:)(?=\s|$)", ("", "label", "punctuation")),
                Match(rf"{IDENTIFIER}(?=[ \t]+=[ \t]|[ \t]+\{{[ \t]*(?://|$))(?<!parallel)", "label"),
                Match(rf"(where|and)([ \t]+)({IDENTIFIER})(?=[ \t]+in\b)", ("keyword", "", "declared")),
                Match(r"(?<=\w[ \t])in(?=[ \t]+[^\s/|&@_-])", "keyword"),
                whole_words(self.block_words),
                *expression,
            ],
            "entries": [_COMMENT, attributes, _TEXT, _WEIGHT, _SYMBOL, Match(":", "operator"), Match(r"\w+", "")],
            "features": [
                _COMMENT,
                _TEXT,
                whole_words(self.declarations["features"].header_words),
                Region(Match(r"\{", "punctuation"), "segments", _CLOSE),
            ],
            "segments": [
                _COMMENT,
                _TEXT,
                Match(rf"{IDENTIFIER}(?=[ \t]*=|:[ \t])", "label"),
                whole_words(self.declarations["features"].words),
                Match("[=:]", "operator"),
                Match(r'\{[^\s{}]*\}|[^\s"{}:=]+', "symbol"),
            ],
            "tests": [
                _COMMENT,
                _TEXT,
                Match(rf"(?:(?<=[\s{{])|^)(?:{verdicts})(?=[ \t]+[^\s<,-])", "keyword"),
                Match("<->|->|<-", "operator"),
                _SYMBOL,
                Match(r"\w+", ""),
            ],
            "symbols": [_COMMENT, _TEXT, Match(r'[^\s"]+', "symbol")],
            "text": [Match(r"\\(?:u\{\w+\}|u\w{4}|.)", "escape"), Match(r'[^"\\\n]+', "text")],
        }

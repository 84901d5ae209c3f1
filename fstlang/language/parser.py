"""Parsing .fstl. After a syntax error the faulty statement is blanked out and the file is parsed again."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lark import Lark, Token, UnexpectedInput

from fstlang.base import limits
from fstlang.base.diagnostics import Report, Source, Span
from fstlang.base.symbols import nfc
from fstlang.language.builder import DEFINING_KEYWORDS, KEYWORDS, Builder, not_a_declaration
from fstlang.language.lark_support import building, found_at, in_words, parser_for, place_of_error
from fstlang.language.slips import FOMA_HINT, RULE_HINT, hint_for_token
from fstlang.language.syntax import Broken, Declarations, Definition, FlagDeclaration, Module

_UNFINISHED = {"=", "|", "@", "&", "-", "->", "/", ",", ":", "~", "except", "on", "<=>", "=>", "<=", "/<="}
_CONTINUATION = re.compile(r"[|@&/,-]|except\b")
_CONTINUED_LINES = re.compile(r"[^\n]*(?:\n\s*(?:[|@&,)-]|/(?!/))[^\n]*)*")
_FOMA_DEFINITION = re.compile(r"[^=\n]*; *$", re.MULTILINE)

_AN_EXPRESSION = ("STRING", "CLASS", "PATTERN", "DOT", "HASH", "OPEN", "CALLEE", "NOT", "NAME")
_DESCRIPTIONS = {
    "NAME": "a name",
    "STRING": "quoted text",
    "STATE": "a state",
    "SYMBOL": "a symbol",
    "WORD": "a word",
    "INTEGER": "a number",
    "WEIGHT": "a weight",
    "PLACE": "`_`",
    "ARROW": "one of <=> => <= /<=",
    "LEXICON_BODY": "`{`",
    "_NL": "the end of the line",
}
_FORMS = {
    "define": 'a definition reads: define Name = "text" | Other',
    "lexicon": 'a lexicon reads: lexicon Name { ... }, or lexicon Name from "file.tsv"',
    "morphotactics": 'each line is an expression, such as: Noun ("+PL":"s")?',
    "rules": 'a rule reads: name: "a" -> "b" / Left _ Right',
    "twolevel": 'a rule reads: name: "a":"b" <=> Left _ Right',
    "fst": 'the lines read: start q0; final q1; q0 -> q1 on "a"',
    "test": "the lines read: fox+N+PL <-> foxes; reject foxs",
    "import": 'an import reads: import "file.fstl", or import "file.fstl" as prefix',
    "flag": "a flag reads: flag Case = nominative | dative",
    "tags": "tags are declared as in: tags +N +V",
    "symbols": "symbols are declared as in: symbols ch {A}",
}


@dataclass
class _Position:
    """How far the parser has come, which tells what to blank out if the next token is wrong."""

    header: re.Pattern[str]  # of any declaration
    model_keywords: Collection[str]
    declaration: int = 0
    statement: int = 0
    keyword: str = ""
    blocks: int = 0
    brackets: int = 0
    outer_bracket: int = 0


def parse_fstl(source: Source, report: Report, declarations: Declarations) -> Module:
    keywords = "|".join([*KEYWORDS, *declarations])
    any_header = re.compile(rf"^[^\S\n]*({keywords})[^\S\n]+(?![-<:])([^\s({{=]+)", re.MULTILINE)
    source = source.with_text(nfc(source.text))
    parser = parser_for(Path(__file__).with_name("fstl.lark"), Builder, line_ends_anywhere=True)
    text = source.text + "\n"
    broken: list[Definition] = []
    broken_flags: list[FlagDeclaration] = []
    for _ in range(limits.MAX_SYNTAX_ERRORS):
        builder, position = Builder(source, Report(), declarations), _Position(any_header, declarations)
        expected: set[str] = set()
        try:
            with building(builder):
                _feed(parser, text, position, expected)
        except UnexpectedInput as error:
            place = place_of_error(error, source)
            start, end = _report(parser, place, expected, position, text, report)
            if (
                header := position.header.match(text, text.rfind("\n", 0, start) + 1)
            ) and start == position.declaration:
                span = source.span(*header.span(2))
                broken_flags += [FlagDeclaration(span, header[2], ())] * (header[1] == "flag")
                broken += [Definition(span, header[2], header[1], Broken(span))] * (
                    header[1] in (*DEFINING_KEYWORDS, *declarations)
                )
            text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
        else:
            report.extend(builder.report)
            builder.module.flags += broken_flags
            builder.module.definitions = sorted(builder.module.definitions + broken, key=lambda found: found.span.start)
            return builder.module
    report.error(
        f"stopped at the limit of {limits.MAX_SYNTAX_ERRORS} syntax errors", source.name, "is this a .fstl file?"
    )
    return Module(
        source, is_native=True, definitions=[Definition(source.span(0, 0), "", "", Broken(source.span(0, 0)))]
    )


def _feed(parser: Lark, text: str, position: _Position, expected: set[str]) -> None:
    interactive: Any = parser.parse_interactive(text)
    previous = Token("_NL", "\n", 0)
    try:
        for token in interactive.lexer_thread.lex(interactive.parser_state):
            start, end = token.start_pos or 0, token.end_pos or 0
            if token.type == "_NL" and not _ends_statement(text, end, previous, position):
                continue
            if previous.type == "_NL" and not position.blocks:
                position.keyword = str(token)
            interactive.feed_token(token)
            previous = token
            if token.type == "OPEN" and not position.brackets:
                position.outer_bracket = start
            position.brackets += (token.type == "OPEN") - (token.type == "CLOSE")
            position.blocks += (token.type == "LBRACE") - (token.type == "RBRACE")
            if token.type in ("_NL", "LBRACE"):
                position.statement = end
                position.declaration = position.declaration if position.blocks else end
        interactive.feed_eof()
    except UnexpectedInput:
        expected.update(interactive.choices())
        raise


def _ends_statement(text: str, following: int, previous: Token, position: _Position) -> bool:
    """A line goes on inside brackets, after an operator, and before one; but never into a new declaration."""
    if following == len(text) or (
        not position.blocks and position.header.match(text, text.rfind("\n", 0, following) + 1)
    ):
        return True
    if text[following] == "{" and not position.blocks:
        return False
    if position.keyword in ("test", "tags", "symbols") or text[following] == "}":
        return True
    return not (position.brackets or previous in _UNFINISHED or _CONTINUATION.match(text, following))


def _report(
    parser: Lark, place: Span, expected: set[str], position: _Position, text: str, report: Report
) -> tuple[int, int]:
    """Report the error, and return the stretch of text to do without."""
    source = place.source
    line_start = source.line_span(place.line_index).start
    following = position.header.search(text, text.find("\n", position.declaration))
    whole_declaration = position.declaration, following.start() if following else len(text)
    at_end = not text[place.start :].strip()
    if (position.blocks and (at_end or (following and following.start() <= line_start))) or (
        "LEXICON_BODY" in expected and place.text.startswith("{")
    ):
        brace = text.index("{", position.declaration)
        report.error(
            "this block is not closed", source.span(brace, brace + 1), "end it with }, and quote any brace inside"
        )
        return whole_declaration
    if position.brackets and (
        place.text in ("", "}") or (line_start > position.outer_bracket and place.text in "->:_")
    ):
        bracket = source.span(position.outer_bracket, position.outer_bracket + 1)
        report.error("this bracket is not closed", bracket, "add the missing )")
    elif "DEFINE" in expected and "NAME" not in expected and place.start == position.declaration:
        word = re.match(r"\w+|.", text[place.start :], re.DOTALL)
        place = source.span(place.start, place.start + (word.end() if word else 0))
        report.add(not_a_declaration(place, position.model_keywords))
    else:
        descriptions = dict(_DESCRIPTIONS)
        if "DOT" in expected:
            descriptions |= dict.fromkeys(_AN_EXPRESSION, "an expression")
        if "VBAR" in expected and "DOT" in expected:
            descriptions = dict.fromkeys(expected, "") | {"VBAR": "an operator", "DOT": "more of the expression"}
        hint = hint_for_token(place, expects_expression="DOT" in expected)
        if not hint and position.keyword == "define" and place.text.startswith("->"):
            hint = RULE_HINT
        elif position.keyword == "define" and "EQUAL" in expected and _FOMA_DEFINITION.match(text, line_start):
            hint = FOMA_HINT
        hint = hint or _FORMS.get(position.keyword, "see the language reference")
        report.error(f"expected {in_words(parser, expected, descriptions)}, but found {found_at(place)}", place, hint)
    # Without one of its lines, an `fst` block would seem to have states that are on no path.
    if not position.blocks or position.keyword == "fst":
        return whole_declaration
    rest = _CONTINUED_LINES.match(text, place.start)
    faulty = re.sub(
        r'"(?:[^"\\\n]|\\.)*"|//.*',
        lambda part: " " * len(part[0]),
        text[position.statement : rest.end() if rest else len(text)],
    )
    if faulty.count("{") > faulty.count("}") or not faulty.strip(" \n}"):
        return whole_declaration
    return position.statement, position.statement + (
        faulty.rindex("}") if faulty.count("}") > faulty.count("{") else len(faulty)
    )

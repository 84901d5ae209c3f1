"""Parsing .fstl. After a syntax error the faulty statement is blanked out and the file is parsed again."""

import re
from collections.abc import Container
from functools import cache
from pathlib import Path

from lark import Lark, UnexpectedInput

from fstlang.base import limits
from fstlang.base.diagnostics import Report, Source, Span
from fstlang.base.symbols import nfc
from fstlang.language import lark_support, tokens
from fstlang.language.builder import FstlBuilder, not_a_declaration
from fstlang.language.lark_support import Stepper, building, found_at, in_words, parser_for, place_of_error
from fstlang.language.slips import FOMA_HINT, RULE_HINT, hint_for_token
from fstlang.language.syntax import Broken, Declarations, Definition, FlagDeclaration, Module
from fstlang.language.tokens import COMMENT, STRING, Position

_TERMINALS = lark_support.terminals_of(
    STRING=STRING,
    CLASS=tokens.CLASS,
    WEIGHT=tokens.WEIGHT,
    IDENTIFIER=tokens.IDENTIFIER,
    LEXICON_BODY=tokens.LEXICON_BODY,
    HEADER_REST=tokens.HEADER_REST,
    NAME=rf"{tokens.IDENTIFIER}(?:\.{tokens.IDENTIFIER})*",
    _NL=tokens.LINE_END,
    BINDING_WORD=f"(?:where|and){tokens.BOUND}",
    SLASHES=COMMENT,
    INERT=rf'(?>[^{{}}"/]++|{STRING}|{COMMENT}|["/])',
    NO_KEYWORD=rf"(?!(?:{'|'.join(tokens.DECLARATIONS)})\b)",
)
_CONTINUED_LINES = re.compile(rf"[^\n]*(?:\n\s*(?:\)|{tokens.CONTINUATION})[^\n]*)*")
_ONLY_A_CONDITION = re.compile(rf"\s+(?:not\s+|\(\s*)*{tokens.IDENTIFIER}(?:\s*!?=(?!>)|\s+in\s)")
_FOMA_DEFINITION = re.compile(r"[^=\n]*; *$", re.MULTILINE)

_AN_EXPRESSION = ("STRING", "CLASS", "PATTERN", "DOT", "HASH", "OPEN", "CALLEE", "NOT", "NAME")
_DESCRIPTIONS = {
    "NAME": "a name",
    "STRING": "quoted text",
    "STATE": "a state",
    "SYMBOL": "a symbol",
    "WORD": "a word",
    "VALUE": "a value",
    "CELL_TAGS": "a cell's tags",
    "NO_FORM": "`-`",
    "INTEGER": "a number",
    "WEIGHT": "a weight",
    "PLACE": "`_`",
    "_BINDING": "",
    "ARROW": "one of <=> => <= /<=",
    "LEXICON_BODY": "`{`",
    "_NL": "the end of the line",
}


def parse_fstl(source: Source, report: Report, declarations: Declarations, imported: Container[str] = ()) -> Module:
    """`imported` are the names that its imports define."""
    source = source.with_text(nfc(source.text))
    parser = parser_for(
        Path(__file__).with_name("fstl.lark"), FstlBuilder, line_ends_anywhere=True, terminals=_TERMINALS
    )
    text = source.text + "\n"
    broken: list[Definition] = []
    broken_flags: list[FlagDeclaration] = []
    for _ in range(limits.MAX_SYNTAX_ERRORS):
        builder = FstlBuilder(source, Report(), declarations)
        position, stepper = Position(text, declarations), Stepper(parser, text)
        try:
            with building(builder):
                _feed(stepper, position, imported)
        except UnexpectedInput as error:
            start, end = _report(parser, place_of_error(error, source), stepper.expected(), position, report)
            header = position.header.match(text, text.rfind("\n", 0, start) + 1)
            if header and start == position.declaration:
                keyword, name = header[1], source.span(*header.span(2))
                if keyword == "flag":
                    broken_flags.append(FlagDeclaration(name, header[2], ()))
                elif keyword in declarations or tokens.DECLARATIONS[keyword].defines:
                    broken.append(Definition(name, header[2], keyword, Broken(name)))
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


def _feed(stepper: Stepper, position: Position, imported: Container[str]) -> None:
    @cache
    def is_defined(word: str) -> bool:
        before = rf"(?:{'|'.join(position.keywords)})[^\S\n]+|define [^=\n]*[(,] *"
        return word in imported or bool(re.search(rf"(?m)^[^\S\n]*(?:{before}){word}\b", position.text))

    for token in stepper.tokens():
        start, end = token.start_pos or 0, token.end_pos or 0
        if token.type == "_BINDING" and is_defined(token) and is_defined("in") and "NAME" in stepper.expected():
            token.type = "NAME"
        may_be_name = token in tokens.CONDITION_WORDS and token.type == token.upper() and is_defined(token)
        if may_be_name and not _ONLY_A_CONDITION.match(position.text, end) and "NAME" in stepper.expected():
            token.type = "NAME"
        if token.type != "_NL" or position.ends_statement(end):
            stepper.feed(token)
            position.advance({"_NL": "\n", "NO_FORM": "no form"}.get(token.type, token), start, end)
    stepper.finish()


def _report(parser: Lark, place: Span, expected: set[str], position: Position, report: Report) -> tuple[int, int]:
    """Report the error, and return the stretch of text to do without."""
    source, text, keyword = place.source, position.text, position.kind.keyword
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
        report.add(not_a_declaration(place, position.keywords))
    else:
        descriptions = dict(_DESCRIPTIONS)
        if "DOT" in expected:
            descriptions |= dict.fromkeys(_AN_EXPRESSION, "an expression")
        if "VBAR" in expected and "DOT" in expected:
            descriptions = dict.fromkeys(expected, "") | {"VBAR": "an operator", "DOT": "more of the expression"}
        hint = hint_for_token(place, expects_expression="DOT" in expected)
        if not hint and keyword == "define" and place.text.startswith("->"):
            hint = RULE_HINT
        elif keyword == "define" and "EQUAL" in expected and _FOMA_DEFINITION.match(text, line_start):
            hint = FOMA_HINT
        elif place.text.startswith(",") and "OR" in expected:
            hint = "join values with |, as in class = 1 | 9, and conditions with `and` or `or`"
        hint = hint or position.kind.form
        report.error(f"expected {in_words(parser, expected, descriptions)}, but found {found_at(place)}", place, hint)
    # Without one of its lines, an `fst` block would seem to have states that are on no path.
    if not position.blocks or keyword == "fst":
        return whole_declaration
    rest = _CONTINUED_LINES.match(text, place.start)
    statement = text[position.statement : rest.end() if rest else len(text)]
    faulty = re.sub(f"{STRING}|{COMMENT}", lambda part: " " * len(part[0]), statement)
    if faulty.count("{") > faulty.count("}") or not faulty.strip(" \n}"):
        return whole_declaration
    return position.statement, position.statement + (
        faulty.rindex("}") if faulty.count("}") > faulty.count("{") else len(faulty)
    )

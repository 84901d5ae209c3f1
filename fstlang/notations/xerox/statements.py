"""Cutting a script into statements. An expression runs to its semicolon, and a command to the end of its line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fstlang.base.diagnostics import Report, Span
from fstlang.notations.xerox.commands import command_of
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.tokens import end_of_expression

_BLANK = re.compile(r"(?:[\s;]++|[!#][^\n]*+)*+")
_LINE = re.compile(r"[^\n]*+")
_NAME = r'(?P<name>(?!#)(?:%.|[^\s;(\[{"!])++)'
_DEFINE = re.compile(rf"de(?:f|fi|fin|fine)?[^\S\n]++{_NAME}(?P<parameters>\([^()]*\)(?!\s*;))?")
_ASSIGNMENT = re.compile(r'(?P<name>(?:%.|[^\s;(\[{"!#=])++)[^\S\n]*=(?!>)(?P<parameters>(?!))?')
_REGEX = re.compile(r'(?:re(?:ad?)?[^\S\n]++)?+re(?:g|ge|gex)?(?![^\s\[("{])(?![^\S\n]*<)|re(?=\s)')
_NO_EXPRESSION = re.compile(r"[^\S\n]*+(?:(?P<semicolon>;)|(?=[!#\n]|$))")
_APPLY_MODE = re.compile(r"(?:apply[^\S\n]+)?(?:up|down|med)[^\S\n]*+$", re.MULTILINE)
_ALIAS = re.compile(r"alias[^\S\n]+(\S+)[^\S\n]*+")
_END_OF_BLOCK = re.compile(r"^[^\S\n]*END;|<ctrl-d>|\x04", re.MULTILINE)


class Define(NamedTuple):
    name: Span
    parameters: Span | None
    expression: Span | None  # None if it names the top of the stack


class Regex(NamedTuple):
    expression: Span


class Alias(NamedTuple):
    name: str
    commands: Span


Statement = Define | Regex | Alias | Span  # a plain span is the line of any other command


def statements_in(script: Span, dialect: Dialect, report: Report) -> Iterator[Statement]:
    """An expression is given without its semicolon."""
    source, text, end = script.source, script.source.text, script.end

    def matched(pattern: re.Pattern[str], at: int) -> Span:
        found = pattern.match(text, at, end)
        return source.span(at, found.end() if found else at)

    def expression_from(at: int) -> Span:
        at = matched(re.compile(r"(?:\s++|[!#][^\n]*+)*+"), at).end
        return source.span(at, end_of_expression(source.span(at, end), dialect))

    def block_from(at: int) -> tuple[Span, int]:
        found = _END_OF_BLOCK.search(text, at, end)
        return (source.span(at, found.start()), found.end()) if found else (source.span(at, end), end)

    def is_statement_next(at: int) -> bool:
        line = matched(_LINE, matched(_BLANK, at).end).text
        return not line or any(p.match(line) for p in (_DEFINE, _REGEX, _ASSIGNMENT)) or _is_command(line, dialect)

    at = script.start
    while (at := matched(_BLANK, at).end) < end:
        line = matched(_LINE, at)
        if found := _DEFINE.match(text, at, end) or _ASSIGNMENT.match(text, at, end):
            name = source.span(*found.span("name"))
            parameters = source.span(*found.span("parameters")) if found["parameters"] else None
            alone = _NO_EXPRESSION.match(text, at := found.end(), end)
            if alone and not parameters and (alone["semicolon"] or is_statement_next(at)):
                yield Define(name, None, None)
            else:
                yield Define(name, parameters, expression := expression_from(at))
                at = expression.end
        elif found := _REGEX.match(text, at, end):
            yield Regex(expression := expression_from(found.end()))
            at = expression.end
        elif _APPLY_MODE.match(text, at, end):
            words, at = block_from(line.end)
            if at == words.end and dialect is Dialect.FOMA:  # which takes one word from the next line
                at = matched(_LINE, min(line.end + 1, end)).end
            elif at == words.end and ";" in words.text:
                message = "the rest of the script is read as words to look up"
                report.warn(message, line, "end the words with END; or, for HFST, <ctrl-d>")
        elif found := _ALIAS.match(text, at, end):
            rest = source.span(found.end(), line.end)
            commands, at = (rest, line.end) if rest.text else block_from(line.end)
            yield Alias(found[1], commands)
        else:
            while (
                line.text.startswith("list") and not re.search("(?<!%);", line.text) and not is_statement_next(line.end)
            ):
                line = line.to(matched(_LINE, matched(_BLANK, line.end).end))
            yield line
            at = line.end


def _is_command(line: str, dialect: Dialect) -> bool:
    """Whether a line that might also be part of an expression is a command."""
    return bool(
        re.match(r"[a-z-]{3,}(?:[ \t]+[^\s|&*+\[\]()-]|[ \t]*(?:[!#]|$))", line) and command_of(line, dialect)[0]
    )

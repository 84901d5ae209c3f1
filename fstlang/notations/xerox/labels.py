"""Symbols and pairs as the arguments of commands spell them, which is not as expressions do."""

import re

from fstlang.base.diagnostics import FstlangError, Span
from fstlang.language import syntax
from fstlang.language.syntax import Node
from fstlang.notations.foreign import empty, unescaped
from fstlang.notations.xerox import signs
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.environment import DIFFERENCE, Environment
from fstlang.notations.xerox.operators import ALIGNED_SUBTRACT

_WORD = re.compile(r'(?:"[^"]*"|%.|\S)+')
_PAIR = re.compile(r'("[^"]*"|(?:%.|[^%:])+):(.+)')


def words(argument: str) -> list[str]:
    return _WORD.findall(argument)


def substitution(argument: str, line: Span, dialect: Dialect) -> tuple[list[str], str]:
    """What comes in, and what goes out."""
    written = words(argument)
    if len(written) < 3 or written[-2] != "for" or written[-1] == '""':
        raise FstlangError("this substitution is malformed", line, "write: substitute symbol NEW for OLD")
    return [] if written[:-2] == ["NOTHING"] and dialect is not Dialect.FOMA else written[:-2], written[-1]


def symbol(written: str, line: Span, environment: Environment) -> Node:
    """For `substitute symbol` and `substitute defined`, where foma and HFST know no escapes."""
    is_literal = (written == "0" and environment.is_hfst) or (
        "%" in written[:-1] and written[0] != '"' and environment.dialect is not Dialect.XFST
    )
    if not is_literal:
        return _spelt(written, line, environment)
    message = f"here {environment.dialect} reads {written} as a symbol with just that name"
    hint = "to delete a symbol, write `[Network, old, 0]" if written == "0" else "leave out the %"
    environment.report.warn(message, line, hint, DIFFERENCE)
    environment.note_symbol(written, line)
    return syntax.Symbols(line, (written,))


def label(written: str, line: Span, environment: Environment) -> Node:
    """`?` is any symbol, and `?:?` any two that differ."""
    if not (pair := _PAIR.fullmatch(written)):
        return syntax.AnySymbol(line) if written == "?" else _spelt(written, line, environment)
    upper, lower = (syntax.AnySymbol(line) if s == "?" else _spelt(s, line, environment) for s in pair.groups())
    pairs = signs.crossed(line, upper, lower)
    return ALIGNED_SUBTRACT(line, pairs, upper) if written == "?:?" else pairs


def _spelt(written: str, line: Span, environment: Environment) -> Node:
    name = written[1:-1] if len(written) > 1 and written[0] == written[-1] == '"' else unescaped(written)
    if not name or written == "0":
        return empty(line)
    environment.note_symbol(name, line)
    return syntax.Symbols(line, (name,))

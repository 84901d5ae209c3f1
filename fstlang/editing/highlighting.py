"""Pygments lexers for .fstl, lexc, twolc, foma and lexd."""

from typing import Any

from pygments import token
from pygments.lexer import RegexLexer, bygroups

from fstlang.editing import colouring as notations
from fstlang.editing.colouring import Match, Notation, Style

TOKENS: dict[Style, Any] = {
    "": token.Text,
    "comment": token.Comment.Single,
    "keyword": token.Keyword,
    "declared": token.Name.Class,
    "name": token.Name,
    "label": token.Name.Attribute,
    "function": token.Name.Builtin,
    "text": token.String.Double,
    "escape": token.String.Escape,
    "class": token.String.Regex,
    "symbol": token.Name.Constant,
    "number": token.Number,
    "operator": token.Operator,
    "punctuation": token.Punctuation,
}


def _rule(match: Match, *next_state: str) -> tuple[Any, ...]:
    styles = match.styles
    if isinstance(styles, str):
        return match.pattern, TOKENS[styles], *next_state
    return match.pattern, bygroups(*map(TOKENS.get, styles)), *next_state  # type: ignore[no-untyped-call]


def _states(notation: Notation) -> dict[str, list[Any]]:
    """One state for each set of rules and way of leaving it."""
    states: dict[str, list[Any]] = {}

    def state(inside: str, end: Match | None) -> str:
        name = f"{inside} until {end.pattern}" if end else inside
        if name not in states:
            states[name] = rules = [_rule(end, "#pop")] if end else []
            for rule in notation.rules[inside]:
                rules.append(
                    _rule(rule) if isinstance(rule, Match) else _rule(rule.begin, state(rule.inside, rule.end))
                )
            # Half-typed text is no error here. A line end stands alone, so that ^ gets its chance after it.
            rules.append((r"[ \t]+|[\s\S]", token.Text))
        return name

    state("root", None)
    return states


class FstlLexer(RegexLexer):
    name = "fstlang"
    aliases = ("fstl", "fstlang")
    filenames = ("*.fstl",)
    tokens = _states(notations.FSTL)


class LexcLexer(RegexLexer):
    name = "lexc"
    aliases = ("lexc",)
    filenames = ("*.lexc",)
    tokens = _states(notations.LEXC)


class TwolcLexer(RegexLexer):
    name = "twolc"
    aliases = ("twolc", "twol")
    filenames = ("*.twol", "*.twolc")
    tokens = _states(notations.TWOLC)


class FomaLexer(RegexLexer):
    name = "foma"
    aliases = ("foma", "xfst")
    filenames = ("*.foma", "*.xfst", "*.xfscript")
    tokens = _states(notations.FOMA)


class LexdLexer(RegexLexer):
    name = "lexd"
    aliases = ("lexd",)
    filenames = ("*.lexd",)
    tokens = _states(notations.LEXD)

"""Pygments' lexers, made from each notation's `Lexer`."""

from pygments import token
from pygments.lexer import RegexLexer, bygroups

from fstlang.editing.outline import served_notations
from fstlang.language.lexer import Match, Style
from fstlang.language.loader import Notation

TOKENS: dict[Style, object] = {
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


def pygments_lexer(notation: Notation) -> type[RegexLexer]:
    def rule(match: Match, next_state: str) -> tuple[object, ...]:
        styles = match.styles
        action = TOKENS[styles] if isinstance(styles, str) else bygroups(*map(TOKENS.get, styles))  # type: ignore[no-untyped-call]
        return (match.pattern, action, next_state) if next_state else (match.pattern, action)

    assert notation.lexer
    title = notation.lexer.title or notation.name
    attributes = {
        "__module__": __name__,
        "name": title,
        "aliases": tuple(dict.fromkeys([notation.name, title, *(ending[1:] for ending in notation.endings)])),
        "filenames": tuple(f"*{ending}" for ending in notation.endings),
        "tokens": {name: [rule(*one) for one in rules] for name, rules in notation.lexer.states().items()},
    }
    return type(f"{notation.name.capitalize()}Lexer", (RegexLexer,), attributes)


PYGMENTS_LEXERS = {notation.name: pygments_lexer(notation) for notation in served_notations()}
globals().update({lexer.__name__: lexer for lexer in PYGMENTS_LEXERS.values()})  # for the entry points

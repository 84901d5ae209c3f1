"""The colours that lexc, twolc and scripts share, as all have the Xerox notation's escapes and expressions."""

from fstlang.language.lexer import Match

BANG_COMMENT = Match("!.*", "comment")
SEMICOLON = Match(";", "punctuation")
ESCAPES = (Match(r"%<(?:%[^>]|[^\s%])*+%>|%\{(?:%[^}]|[^\s%])*+%\}", "symbol"), Match("%.", "escape"))
EXPRESSION = (
    Match(r"\.#\.|\.[A-Za-z]\.|\.[ulri12](?!\w)", "operator"),
    Match("[!#].*", "comment"),
    *ESCAPES,
    Match(r'"\\""|"[^"\n]*+"|\{[^}\n]+\}', "text"),
    Match(r"0(?!\w)", "number"),
    Match(r"_+(?!\w)|[-<>=@|&~$\\/*+^:?.`]", "operator"),
    Match(r"\w+", "name"),
    Match(r"[()\[\],]", "punctuation"),
)

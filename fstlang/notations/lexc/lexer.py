"""The tokens of lexc, for lexc.lark and for editors."""

import re

from fstlang.language.lexer import SECTION, SYMBOL, Lexer, Match, Region, heading
from fstlang.notations.xerox.colours import BANG_COMMENT, ESCAPES, EXPRESSION, SEMICOLON

FLAG = r"@[PNRDCUE]\.[^@\s]+@"
NAME = r"(?:%.|[^\s%!;])++"
LONG_SYMBOL = r"(?:%.|[^\s%!])+"
GLOSS = r'"[^"\n]*+"'
MULTICHAR = "Multichar_Symbols|MULTICHAR_SYMBOLS"


class LexcLexer(Lexer):
    comment = "!"
    keywords = ("LEXICON", "Multichar_Symbols", "Definitions", "END")
    colours = {
        "root": [
            BANG_COMMENT,
            heading("LEXICON|Lexicon", rf"{NAME}(?![ \t]*;)", "LEXICON"),
            Region(
                heading(MULTICHAR, declares="Multichar_Symbols"),
                "symbols",
                Match(r"^(?=[ \t]*(?:LEXICON|Lexicon|Definitions)\b)", ""),
            ),
            heading(r"(?:Definitions|END)(?=[ \t]*(?:!|$))", declares=SECTION),
            Region(
                Match(r"^([ \t]*)(\w++)([ \t]+)(=)(?=\s)", ("", "declared", "", "operator"), "definition", 2),
                "regex",
                SEMICOLON,
            ),
            Region(Match("<", "punctuation"), "regex", Match(r"(?<![-=@^])>|(?=;)", "punctuation")),
            Match(rf'(?:(?<=\s)|^)(?:%.|[^\s%!;:"])++(?=[ \t]*(?:{GLOSS}[ \t]*)?;)', "name"),
            Match(GLOSS, "text"),
            Match(FLAG, "symbol"),
            *ESCAPES,
            Match(r"\+\w+", "symbol"),
            Match(":", "operator"),
            Match(r"\w+", ""),
            SEMICOLON,
        ],
        "symbols": [BANG_COMMENT, Match(LONG_SYMBOL, "symbol")],
        "regex": EXPRESSION,
    }
    pieces = rf'(?P<comment>!.*)|{GLOSS}|(?P<name>(?:%.|[^\s%!;"<>\[\]()|*])++)'
    members = {"Multichar_Symbols": rf"!.*|(?P<{SYMBOL}>{LONG_SYMBOL})"}
    nameless = ("Multichar_Symbols",)
    entry_lists = ("LEXICON",)
    has_continuations = True

    def exports(self, kind: str, name: str) -> bool:
        return name == "Root"

    def is_entry(self, before: str, name: str, after: str) -> bool:
        is_continuation = name and ":" not in name and re.match(rf"[ \t]*(?:{GLOSS}[ \t]*)?(?:;|!|$)", after)
        return "<" not in before.replace("%<", "") and not is_continuation

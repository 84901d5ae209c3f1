"""Scripts as editors see them."""

from fstlang.language.lexer import SECTION, Lexer, Match, Region, any_of
from fstlang.notations.xerox import commands
from fstlang.notations.xerox.colours import EXPRESSION, SEMICOLON
from fstlang.notations.xerox.dialects import Dialect
from fstlang.notations.xerox.tokens import SYMBOLS

_NAME = "(?:{}|_)++".format(SYMBOLS[Dialect.XFST].removeprefix(r"\?|"))  # only xfst lets it hold an underscore
_START = r"(?:^|(?<=;))([ \t]*)"  # of a statement


class ScriptLexer(Lexer):
    comment = "#"
    keywords = ("define", "regex", *(command for command in commands.NAMES if command != "system"))
    colours = {
        "root": [
            Match("[!#].*", "comment"),
            Region(
                Match(rf"{_START}(define|def)([ \t]+)({_NAME})", ("", "keyword", "", "declared"), "define", 4),
                "regex",
                Match(r";|^(?=(?:define|regex|read)\s)", "punctuation"),
            ),
            Region(Match(rf"{_START}((?:read[ \t]+)?(?:regex|re))\b", ("", "keyword"), SECTION), "regex", SEMICOLON),
            Match(rf"{_START}({any_of(keywords)})\b([^!#\n]*)", ("", "keyword", ""), SECTION),
            Match(r"\w+", ""),
        ],
        "regex": EXPRESSION,
    }
    pieces = rf'\.#\.|(?P<comment>[!#].*)|"[^"]*"|\{{[^}}]*\}}|(?P<name>{_NAME})'
    links = r'(?P<import>^[ \t]*(?:source|read[ \t]+(?!re(?:gex)?\b)[\w-]+)[ \t]+(?:<[ \t]*)?|@\w*")(?P<path>[^\s;"@]+)'
    exported = ("define",)


class RegexFileLexer(Lexer):
    comment = "#"
    colours = {"root": EXPRESSION}

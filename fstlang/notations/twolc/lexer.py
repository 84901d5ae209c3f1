"""The tokens of twolc, for twolc.lark and for editors."""

from fstlang.language.lexer import RULE, SECTION, Lexer, Match, heading, whole_words
from fstlang.notations.xerox.colours import BANG_COMMENT, ESCAPES

LETTERS = r'(?:%.|<(?![=\[])|[^\s!"$%&()*+\-/:;<=?\[\\\]^_{|}~])++'
RULE_NAME = r'(?:%.|[^"%\n])*'  # between quotes


class TwolcLexer(Lexer):
    comment = "!"
    keywords = ("Alphabet", "Diacritics", "Rule-variables", "Sets", "Definitions", "Rules", "except", "where")
    colours = {
        "root": [
            BANG_COMMENT,
            Match(rf'^([ \t]*)(")({RULE_NAME})(")', ("", "label", "label", "label"), RULE, 3),
            Match(f'"{RULE_NAME}"', "label"),
            Match(rf"^([ \t]*)({LETTERS})(?=\s*=(?![=>]))", ("", "declared"), "set", 2),
            heading(r"(?:Sets|Definitions|Rules)\b", declares=SECTION),
            whole_words([*keywords, "in", "and", "matched", "mixed", "freely"]),
            *ESCAPES,
            Match(r"0(?!\w)", "number"),
            Match(r"\.#\.|[-<>=|&~$\\/*+^:?_]", "operator"),
            Match(r"[^\W_]+", "name"),
            Match(r"[()\[\]{};]", "punctuation"),
        ]
    }
    pieces = rf'(?P<comment>!.*)|"[^"]*"|(?P<name>{LETTERS})'

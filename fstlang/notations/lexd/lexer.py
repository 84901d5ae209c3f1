"""The tokens of lexd, for its parser and for editors."""

from fstlang.language.lexer import Lexer, Match, Region, heading

NAME = r"(?:\\#|[^\s:?|()<>\[\]*+#])++"
_COMMENT = Match("#.*", "comment")


class LexdLexer(Lexer):
    comment = "#"
    keywords = ("PATTERNS", "PATTERN", "LEXICON", "ALIAS")
    colours = {
        "root": [
            _COMMENT,
            Region(
                heading("LEXICON", NAME, "LEXICON"), "lexicon", Match(r"^(?=[ \t]*(?:PATTERNS?|LEXICON|ALIAS)\b)", "")
            ),
            heading("PATTERN", NAME, "PATTERN"),
            heading(r"PATTERNS\b", declares="PATTERNS"),
            Match(rf"^([ \t]*)(ALIAS)([ \t]+\S+[ \t]+)({NAME})", ("", "keyword", "name", "declared"), "ALIAS", 4),
            Match(r"(?<=[^\s|(<>])\[(?:[^\s\[\]]|\[[^\s\[\]]*\])*+\]", "label"),
            Match(r"\[(?:\\.|[^\s\[\]\\]|\[[^\s\[\]]*\])*+\]", "text"),
            Match(r"\(\d+\)", "number"),
            Match(NAME, "name"),
            Match(r"[:?|<>*+]", "operator"),
            Match("[()]", "punctuation"),
        ],
        "lexicon": [
            _COMMENT,
            Match(r"\\.", "escape"),
            Match(r"<[^\s<>]+>|\{[^\s{}]+\}", "symbol"),
            Match(r"\[[^\s\[\]]*\]", "label"),
            Match(":", "operator"),
            Match(r"\w+", ""),
        ],
    }
    pieces = rf"\\.|(?P<comment>#.*)|\[[^\s\]]*\]|(?P<name>{NAME})"
    exported = ("PATTERN",)
    entry_lists = ("LEXICON",)

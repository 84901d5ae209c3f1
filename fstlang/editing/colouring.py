"""How each notation is coloured. The Pygments lexers and the TextMate grammars are both made from these tables.

So a pattern stays within one line, and within what Python and Oniguruma read alike.
"""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePath
from typing import Literal, NamedTuple

from fstlang.language.builder import DEFINING_KEYWORDS, FLAG_FUNCTIONS, KEYWORDS
from fstlang.language.operators import FUNCTIONS
from fstlang.loading.registry import EXTENSIONS
from fstlang.notations.xerox import commands

Style = Literal[
    "", "comment", "keyword", "declared", "name", "label", "function", "text", "escape", "class", "symbol", "number",
    "operator", "punctuation",
]  # fmt: skip


class Match(NamedTuple):
    pattern: str
    styles: Style | tuple[Style, ...]  # several go with groups, which then cover the whole match


class Region(NamedTuple):
    begin: Match
    inside: str  # the name of the rules that hold until `end`
    end: Match


class Notation(NamedTuple):
    name: str
    endings: tuple[str, ...]
    comment: str
    keywords: tuple[str, ...]  # those that begin a line
    rules: dict[str, list[Match | Region]]  # a file starts in "root"; at each place the first that fits wins


def _one_of(words: Iterable[str]) -> str:
    return "|".join(sorted(set(words), key=lambda word: (-len(word), word)))


def _words(words: Iterable[str], style: Style = "keyword") -> Match:
    return Match(rf"(?<![\w.%-])(?:{_one_of(words)})(?![\w.-])", style)


def _heading(keywords: str, name: str, after: str = "") -> Match:
    return Match(rf"^([ \t]*)({keywords})([ \t]+)({name}){after}", ("", "keyword", "", "declared"))


# A name goes on through the marks of any script, which \w leaves out.
IDENTIFIER = r"[^\W\d_][^\x00-\x2f:-@\[-^`{-\x7f\s\u0080-\u00bf\u2000-\u2bff\ufeff]*+"
QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
CLASS = r"\[(?:[^\]\\\n]|\\.)*+\]"
ESCAPED_WORD = r"(?:%.|[^\s%!;])++"
TWOLC_WORD = r'(?:%.|[^\s!"$%&()*+\-/:;<=>?\[\\\]^_{|}~])++'
FOMA_WORD = r'(?:%.|[^\s!"#$%&()*+,\-./:;<=>?@\[\\\]^`{|}~])++'
LEXD_WORD = r"[^\s:?|()<>\[\]*+#]++"

RULE_WORDS = ("optional", "longest", "shortest", "rightmost", "each", "parallel", "apply", "pairs", "except")
BLOCK_WORDS = (*RULE_WORDS, "start", "final", "on", "feature", "not", "remove", "select")
HEADER_WORDS = ("from", "as", "encoding", "over", "treebank", "in", "cnf", "unnormalized")
TEST_WORDS = ("accept", "reject", "parses")
BUILT_IN = (*FUNCTIONS, *FLAG_FUNCTIONS, "output", "word", "unknown")

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LINE_END = Match("$", "")
_CLOSE = Match(r"\}", "punctuation")
_SLASHES = Match(r"//.*", "comment")
_WEIGHT = Match(rf"< *{_NUMBER} *>", "number")
_TEXT = Region(Match('"', "text"), "text", Match('"|$', "text"))
_BLOCK = Region(Match(r"\{", "punctuation"), "block", _CLOSE)
_SYMBOL = Match(r'\+\w[\w-]*+|\{[^\s{}]*\}|<[^\s<>"-][^\s<>"]*>', "symbol")

_EXPRESSION: list[Match | Region] = [
    Match(f"re{QUOTED}", "class"),
    _TEXT,
    Match(r"\[ *\d*\.\d+(?:[eE][-+]?\d+)? *\]|\{[ \d,]+\}", "number"),
    Match(rf"(?<![\w']){CLASS}", "class"),
    _WEIGHT,
    Match(rf"(?:{_one_of(BUILT_IN)})(?=\()", "function"),
    Match(rf"{IDENTIFIER}(?:\.{IDENTIFIER})*+", "name"),
    Match(r"(?<=[\s(])\+\w[\w-]*+", "symbol"),
    Match(r"\d+\.?\d*(?:[eE][-+]?\d+)?", "number"),
    Match(r"<=>|/<=|=>|<=|->|!=|[→=|&@~*+?:/_#.-]", "operator"),
    _BLOCK,
    Match(r"[(),\[\]]", "punctuation"),
]


def _literal_block(keyword: str, name_style: Style) -> Region:
    begin = rf"^([ \t]*)({keyword})([ \t]+)({IDENTIFIER}(?:\.{IDENTIFIER})*+)([ \t]*)(\{{|(?=//|$))"
    return Region(Match(begin, ("", "keyword", "", name_style, "", "punctuation")), keyword, _CLOSE)


FSTL = Notation(
    "fstl",
    (".fstl",),
    "//",
    (*KEYWORDS, *EXTENSIONS.declarations),
    {
        "root": [
            _SLASHES,
            _literal_block("lexicon", "declared"),
            _literal_block("test", "name"),
            Region(Match(r"^([ \t]*)(tags|symbols)(?=[ \t])", ("", "keyword")), "symbols", _LINE_END),
            _heading(_one_of([*DEFINING_KEYWORDS, *EXTENSIONS.declarations, "flag"]), IDENTIFIER),
            _words([*KEYWORDS, *EXTENSIONS.declarations, *HEADER_WORDS]),
            *_EXPRESSION,
        ],
        "block": [
            _SLASHES,
            Match(rf"^([ \t]*)({IDENTIFIER})(:)(?=\s|$)", ("", "label", "punctuation")),
            Match(rf"{IDENTIFIER}(?=[ \t]+=[ \t]|[ \t]+\{{[ \t]*(?://|$))(?<!parallel)", "label"),
            _words(BLOCK_WORDS),
            *_EXPRESSION,
        ],
        "lexicon": [_SLASHES, _TEXT, _WEIGHT, _SYMBOL, Match(":", "operator"), Match(r"\w+", "")],
        "test": [
            _SLASHES,
            _TEXT,
            Match(rf"(?:(?<=[\s{{])|^)(?:{_one_of(TEST_WORDS)})(?=[ \t]+[^\s<,-])", "keyword"),
            Match("<->|->|<-", "operator"),
            _SYMBOL,
            Match(r"\w+", ""),
        ],
        "symbols": [_SLASHES, _TEXT, Match(r'[^\s"]+', "symbol")],
        "text": [Match(r"\\(?:u\{\w+\}|u\w{4}|.)", "escape"), Match(r'[^"\\\n]+', "text")],
    },
)

_BANG = Match("!.*", "comment")
_PERCENT = Match("%.", "escape")
_FLAG = Match(r"@[PNRDCUE]\.[^\s@]+@", "symbol")
_ESCAPED_SYMBOL = Match(r"%<(?:%[^>]|[^\s%])*+%>|%\{(?:%[^}]|[^\s%])*+%\}", "symbol")
_SEMICOLON = Match(";", "punctuation")

_XEROX: list[Match | Region] = [
    Match(r"\.#\.|\.[A-Za-z]\.|\.[ulri12](?!\w)", "operator"),
    Match("[!#].*", "comment"),
    _ESCAPED_SYMBOL,
    _PERCENT,
    Match(rf'"\\"|{QUOTED}|\{{[^}}\n]+\}}', "text"),
    Match(r"0(?!\w)", "number"),
    Match(r"_+(?!\w)|[-<>=@|&~$\\/*+^:?.`]", "operator"),
    Match(r"\w+", "name"),
    Match(r"[()\[\],]", "punctuation"),
]

LEXC = Notation(
    "lexc",
    (".lexc",),
    "!",
    ("LEXICON", "Multichar_Symbols", "Definitions", "END"),
    {
        "root": [
            _BANG,
            _heading("LEXICON", ESCAPED_WORD),
            Region(
                Match(r"Multichar_Symbols|MULTICHAR_SYMBOLS", "keyword"),
                "symbols",
                Match(r"^(?=[ \t]*(?:LEXICON|Lexicon|Definitions)\b)", ""),
            ),
            Match(r"^(?:Definitions|END)(?=[ \t]*(?:!|$))", "keyword"),
            Region(Match(r"^([ \t]*)(\w+)([ \t]+)(=)(?=\s)", ("", "declared", "", "operator")), "regex", _SEMICOLON),
            Region(Match("<", "punctuation"), "regex", Match(r"(?<![-=@^])>|(?=;)", "punctuation")),
            Match(r'(?:(?<=\s)|^)(?:%.|[^\s%!;:"])++(?=[ \t]*(?:"[^"\n]*"[ \t]*)?;)', "name"),
            Match(r'"[^"\n]*"', "text"),
            _FLAG,
            _ESCAPED_SYMBOL,
            _PERCENT,
            Match(r"\+\w+", "symbol"),
            Match(":", "operator"),
            Match(r"\w+", ""),
            _SEMICOLON,
        ],
        "symbols": [_BANG, Match(r"(?:%.|[^\s%!])+", "symbol")],
        "regex": _XEROX,
    },
)

_TWOLC_KEYWORDS = ("Alphabet", "Diacritics", "Rule-variables", "Sets", "Definitions", "Rules", "except", "where")
TWOLC = Notation(
    "twolc",
    (".twol", ".twolc"),
    "!",
    _TWOLC_KEYWORDS,
    {
        "root": [
            _BANG,
            Match(r'"(?:%.|[^"%\n])*+"', "label"),
            _words([*_TWOLC_KEYWORDS, "in", "and", "matched", "mixed", "freely"]),
            Match(rf"^([ \t]*)({TWOLC_WORD})(?=[ \t]*=(?![=>]))", ("", "declared")),
            _ESCAPED_SYMBOL,
            _PERCENT,
            Match(r"0(?!\w)", "number"),
            Match(r"\.#\.|[-<>=|&~$\\/*+^:?_]", "operator"),
            Match(r"[^\W_]+", "name"),
            Match(r"[()\[\]{};]", "punctuation"),
        ]
    },
)

_FOMA_COMMANDS = ("define", "regex", *commands.ON_TOP, *commands.FOLDS, *commands.COMMANDS, *commands.IGNORED)
FOMA = Notation(
    "foma",
    (".foma", ".xfst", ".xfscript"),
    "#",
    tuple(command for command in _FOMA_COMMANDS if command != "system"),
    {
        "root": [
            Match("[!#].*", "comment"),
            Region(
                Match(rf"(define|def)([ \t]+)({FOMA_WORD})", ("keyword", "", "declared")),
                "regex",
                Match(r";|^(?=(?:define|regex|read)\s)", "punctuation"),
            ),
            Region(Match(r"(?:read[ \t]+)?(?:regex|re)\b", "keyword"), "regex", _SEMICOLON),
            Match(rf"((?:{_one_of(_FOMA_COMMANDS)})\b)([^!#\n]*)", ("keyword", "")),
            Match(r"\w+", ""),
        ],
        "regex": _XEROX,
    },
)

_HASH = Match("#.*", "comment")
_LEXD_ENTRY: list[Match | Region] = [
    _HASH,
    Match(r"\\.", "escape"),
    Match(r"<[^\s<>]+>|\{[^\s{}]+\}", "symbol"),
    Match(r"\[[^\s\[\]]*\]", "label"),
    Match(":", "operator"),
    Match(r"\w+", ""),
]
LEXD = Notation(
    "lexd",
    (".lexd",),
    "#",
    ("PATTERNS", "PATTERN", "LEXICON", "ALIAS"),
    {
        "root": [
            _HASH,
            Region(_heading("LEXICON", LEXD_WORD), "lexicon", Match(r"^(?=[ \t]*(?:PATTERNS?|LEXICON|ALIAS)\b)", "")),
            _heading("PATTERN", LEXD_WORD),
            _words(["PATTERNS", "ALIAS"]),
            Match(r"(?<=[^\s|(<>])\[(?:[^\s\[\]]|\[[^\s\[\]]*\])*+\]", "label"),
            Match(r"\[(?:\\.|[^\s\[\]\\]|\[[^\s\[\]]*\])*+\]", "text"),
            Match(r"\(\d+\)", "number"),
            Match(LEXD_WORD, "name"),
            Match(r"[:?|<>*+]", "operator"),
            Match("[()]", "punctuation"),
        ],
        "lexicon": _LEXD_ENTRY,
    },
)

NOTATIONS = (FSTL, LEXC, TWOLC, FOMA, LEXD)


def notation_of(path: PurePath) -> Notation | None:
    return next((notation for notation in NOTATIONS if path.suffix.lower() in notation.endings), None)

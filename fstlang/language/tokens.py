"""The tokens and declarations of .fstl, and where a statement ends. The parser and the editors all go by these."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Literal, NamedTuple

COMMENT = r"//[^\n]*+"
STRING = r'"(?:[^"\\\n]|\\.)*+"'
CLASS = r"\[(?:[^\]\\\n]|\\.)*+\]"
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
WEIGHT = rf"< *{NUMBER} *>"
# A name goes on through the marks of any script, which \w leaves out.
NOT_IN_A_NAME = r"\x00-\x2f:-@\[-^`{-\x7f\s\u0080-\u00bf\u2000-\u2bff\ufeff"
IDENTIFIER = rf"[^\W\d_][^{NOT_IN_A_NAME}]*+"
DOTTED_NAME = rf"{IDENTIFIER}(?:\.{IDENTIFIER})*+"
_BRACED = rf'\{{(?:[^{{}}"/]++|{STRING}|{COMMENT}|\{{[^{{}}%s]*\}}|["/])*+\}}'  # with no braces inside but short ones
LEXICON_BODY, SECTION = _BRACED % r"\s", _BRACED % r"\n"
HEADER_REST = rf'(?:[^{{"/\n]|{STRING}|/(?!/))*+'  # of a model's declaration, after its name
LINE_END = rf"\n(?:\s|{COMMENT})*+"
BOUND = rf"(?=[^\S\n]+{IDENTIFIER}[^\S\n]+in\b)"  # what follows `where` or `and` before a rule's variable
FEATURE_VALUE = r"\w[\w./'-]*+|[-+−]"
FEATURE_LINE = rf"(?P<feature>{IDENTIFIER})(?:[ \t]*=[ \t]*(?P<value>{FEATURE_VALUE}))?[ \t]*:"  # how one starts
# A statement goes on before a line that starts so (or with `except`), and after one that ends in one of these.
CONTINUATION = r"[|@&,-]|/(?!/)|where" + BOUND
_UNFINISHED = {"=", "|", "@", "&", "-", "->", "/", ",", ":", "~", "except", "on", "<=>", "=>", "<=", "/<="}
_LAST_TOKEN = re.compile(r"(?:[/<]?<?=>?|->|\w+|\S)$")

# Each is a keyword only before a condition, and a name anywhere else.
CONDITION_WORDS = ("where", "if", "unless")
FLAG_FUNCTIONS = {"set": "P", "require": "R", "forbid": "D", "clear": "C", "unify": "U"}

Members = Literal["", "symbols", "rules", "states", "categories", "values", "parameters", "features", "stems"]


class Declaration(NamedTuple):
    """A kind of declaration. A new one needs a row here, a rule in fstl.lark and a method of `FstlBuilder`."""

    keyword: str
    form: str = ""  # the hint for a syntax error in it
    body: Literal["expressions", "entries", "tests", "symbols", "file", "segments", "settings"] = "expressions"
    members: Members = ""  # what it declares inside
    words: tuple[str, ...] = ()  # the keywords inside it
    header_words: tuple[str, ...] = ()  # those after its name

    @property
    def defines(self) -> bool:
        return self.body not in ("tests", "symbols", "segments", "file")


_DECLARATIONS = (
    Declaration("define", 'a definition reads: define Name = "text" | Other', members="parameters"),
    Declaration(
        "lexicon",
        'a lexicon reads: lexicon Name { ... }, or lexicon Name from "file.tsv"',
        "entries",
        header_words=("from", "encoding"),
    ),
    Declaration(
        "paradigm",
        'a paradigm reads: paradigm Name like Parent for Noun { ... }; its lines: stem weak = stem; +PL : weak "s"',
        members="stems",
        words=("stem",),
        header_words=("like", "from", "encoding", "for"),
    ),
    Declaration(
        "features",
        'write features from "chart.tsv", or a block of lines such as `voice: b d` and `place = labial: p b`',
        "segments",
        "features",
        words=("only",),
        header_words=("from", "encoding"),
    ),
    Declaration("morphotactics", 'each line is an expression, such as: Noun ("+PL":"s")?'),
    Declaration(
        "rules",
        'a rule reads: name: "a" -> "b" / Left _ Right',
        members="rules",
        words=("optional", "longest", "shortest", "rightmost", "each", "parallel", "apply", "output"),
    ),
    Declaration("twolevel", 'a rule reads: name: "a":"b" <=> Left _ Right', members="rules", words=("pairs", "except")),
    Declaration(
        "fst", 'the lines read: start q0; final q1; q0 -> q1 on "a"', members="states", words=("start", "final", "on")
    ),
    Declaration("tags", "tags are declared as in: tags +N +V", "symbols", "symbols"),
    Declaration("symbols", "symbols are declared as in: symbols ch {A}", "symbols", "symbols"),
    Declaration("gloss", 'a tag is glossed as in: gloss +PL = "PLUR", or gloss +N = ""', "symbols"),
    Declaration("flag", "a flag reads: flag Case = nominative | dative", members="values"),
    Declaration(
        "import", 'an import reads: import "file.fstl", or import "file.fstl" as prefix', "file", header_words=("as",)
    ),
    Declaration(
        "test", "the lines read: fox+N+PL <-> foxes; reject foxs", "tests", words=("accept", "reject", "parses")
    ),
)
DECLARATIONS = {declaration.keyword: declaration for declaration in _DECLARATIONS}
_MODEL = Declaration("", "see the language reference", "settings")


class Position:
    """How far a reader has come in a source. It is told of each token, and says which line ends count."""

    def __init__(self, text: str, model_keywords: Iterable[str]) -> None:
        self.text = text
        self.keywords = [*DECLARATIONS, *model_keywords]
        # `features` is a name in older grammars, and a setting of taggers.
        keywords = "|".join(self.keywords).replace("features", r'features(?=[^\S\n]+from[^\S\n]+")')
        self.header = re.compile(rf"^[^\S\n]*({keywords})[^\S\n]+(?![-<:])([^\s({{=]+)", re.MULTILINE)
        self._continuation = re.compile(rf"{CONTINUATION}|except\b")
        self.kind = _MODEL  # of the declaration being read
        self.declaration = self.statement = self.outer_bracket = 0  # where each starts
        self.blocks = self.brackets = 0  # how many are open
        self.previous = "\n"

    def advance(self, token: str, start: int, end: int) -> None:
        """Past a token. A line end that counts is given as one line break."""
        if self.previous == "\n" and not self.blocks:
            self.kind = DECLARATIONS.get(token, _MODEL)
        self.previous = token
        if self.kind.body != "symbols":
            self.blocks += (token == "{") - (token == "}")
        if token in ("(", ")") and self.kind.body == "expressions":
            self.outer_bracket = self.outer_bracket if self.brackets else start
            self.brackets += 1 if token == "(" else -1
        if token == "\n" or (token == "{" and self.blocks):
            self.statement = end
            self.declaration = self.declaration if self.blocks else end

    @property
    def wants_more(self) -> bool:
        return self.kind.body not in ("tests", "symbols") and (self.brackets > 0 or self.previous in _UNFINISHED)

    def ends_statement(self, following: int) -> bool:
        """A line goes on inside brackets, after an operator, and before one; but never into a new declaration."""
        text = self.text
        if following == len(text) or (not self.blocks and self.header.match(text, text.rfind("\n", 0, following) + 1)):
            return True
        if text[following] == "{" and not self.blocks:
            return False
        if self.kind.body in ("tests", "symbols") or text[following] == "}":
            return True
        return not (self.wants_more or self._continuation.match(text, following))


class Extent(NamedTuple):
    """Where a top-level statement stands."""

    start: int
    end: int
    is_unfinished: bool


def extents(text: str, model_keywords: Iterable[str], definition: re.Pattern[str]) -> Iterator[Extent]:
    """The statements of a source that may be half typed. A `definition` at the margin ends a block left open."""
    position, start, end, at = Position(text, model_keywords), -1, 0, 0
    while at < len(text):
        found = _scanner("first" if start < 0 else position.kind.body).match(text, at)
        assert found  # any character is a token
        at = found.end()
        if found["line_end"] and at < len(text):
            if start < 0:
                continue
            is_cut_off = position.blocks > 0 and text[at - 1] == "\n" and definition.match(text, at)
            if is_cut_off or (position.blocks <= 0 and position.ends_statement(at)):
                yield Extent(start, at if is_cut_off else end, bool(is_cut_off))
                position.blocks = position.brackets = 0
                position.advance("\n", at, at)
                start = -1
        elif found["code"] and (code := found["code"].rstrip()):
            start, end = found.start() if start < 0 else start, found.start() + len(code)
            last = _LAST_TOKEN.search(code[-16:])
            position.advance(last[0] if last and len(code) > 1 and code[-1] != "}" else code, found.start(), end)
    if start >= 0:
        yield Extent(start, len(text) if position.blocks > 0 else end, position.blocks > 0 or position.wants_more)


@cache
def _scanner(body: str) -> re.Pattern[str]:
    """Only brackets and the last token of a line matter, so all else is taken in long runs."""
    plain = rf"{STRING}|[^(){{}}\[\n/]|/(?!/)"
    runs = {"first": r"\w+", "symbols": r"[^\n]++", "expressions": rf"(?:{CLASS}|{plain})++"}
    run = runs.get(body, rf"{LEXICON_BODY}|(?:{plain})++" if body in ("entries", "segments") else rf"(?:{plain})++")
    return re.compile(rf"{COMMENT}|(?P<line_end>{LINE_END})|(?P<code>{run}|.)")

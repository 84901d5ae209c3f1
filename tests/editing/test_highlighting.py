"""The Pygments lexers, and the TextMate grammars as an engine built on Oniguruma reads them."""

import json
import pkgutil
import runpy
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import ROOT, data, need_module

from fstlang.base.diagnostics import Source
from fstlang.editing import highlighting, modes
from fstlang.editing.outline import Outline, notation_of, served_notations
from fstlang.language.fstl_lexer import FstlLexer
from fstlang.language.lexer import Lexer, Match, Region
from fstlang.language.loader import Notation
from fstlang.language.tokens import Declaration
from fstlang.loading.registry import EXTENSIONS

NOTATIONS = served_notations()
MAKER = runpy.run_path(str(ROOT / "editors" / "make_grammars.py"))
EXTENSION = ROOT / "editors" / "vscode"


def by_pygments(name, text):
    """The style of each character."""
    lexer = getattr(highlighting, f"{name.capitalize()}Lexer")()
    style_of = {token: style for style, token in highlighting.TOKENS.items()}
    tokens = list(lexer.get_tokens_unprocessed(text))
    assert "".join(piece for *_, piece in tokens) == text
    return [style_of[token] for _, token, piece in tokens for _ in piece]


@pytest.fixture(scope="module")
def by_textmate(tmp_path_factory):
    engine, folder = need_module("babi.highlight"), tmp_path_factory.mktemp("scopes")
    for notation in NOTATIONS:
        (folder / f"source.{notation.name}.json").write_bytes(
            (EXTENSION / "syntaxes" / f"{notation.name}.tmLanguage.json").read_bytes()
        )
    grammars = engine.Grammars(str(folder))
    style_of = {scope: style for style, scope in MAKER["SCOPES"].items()}

    def styles(name, text):
        compiler = grammars.compiler_for_scope(f"source.{name}")
        state, found = compiler.root_state, []
        for number, line in enumerate(text.split("\n")[:-1]):
            state, regions = engine.highlight_line(compiler, state, line + "\n", not number)
            row = [""] * (len(line) + 1)
            for start, end, scope in regions:
                row[start:end] = [style_of.get(scope[-1].removesuffix(f".{name}"), "")] * (end - start)
            found += row
        return found

    return styles


# The part between « and » has the style.
CASES = [
    ("fstl", "«define» A = B", "keyword"),
    ("fstl", "define «Élève» = B", "declared"),
    ("fstl", "define «स्वर» = B", "declared"),
    ("fstl", 'define A = «"a // b"» // c', "text"),
    ("fstl", 'define A = "a«\\"»" B', "escape"),
    ("fstl", 'define A = "a\\"" «// c»', "comment"),
    ("fstl", 'define A = "open\n«define» B = A', "keyword"),
    ("fstl", 'define A = «["{]» B', "class"),
    ("fstl", 'define A = «re"a{2}"»', "class"),
    ("fstl", "define A = B«{2,3}<1.5>»", "number"),
    ("fstl", "define A = «invert»(B)", "function"),
    ("fstl", "tags «+N» // c", "symbol"),
    ("fstl", "tags «Number» = +SG +PL", "declared"),
    ("fstl", "tags Number = +SG «+PL»", "symbol"),
    ("fstl", "define A = B «where» not rare", "keyword"),
    ("fstl", "define A = B where «not» rare", "keyword"),
    ("fstl", "define A = B where class = 1 and «gloss» = fish", "label"),
    ("fstl", "define A = «where»", "name"),
    ("fstl", 'rules R {\n  r: "a" -> "b" «unless» loan\n}', "keyword"),
    ("fstl", "lexicon A {\n  puhu «[class = 52, rare]»\n}", "label"),
    ("fstl", "paradigm A «like» B for C {\n}", "keyword"),
    ("fstl", 'paradigm A {\n«+N+Sem/Hum+PL» : stem "s"\n}', "symbol"),
    ("fstl", "paradigm A {\n  stem «weak» = stem\n}", "label"),
    ("fstl", "lexicon A {\n  «define» : test\n}", ""),
    ("fstl", "lexicon A\n{\n  l«{A}»r\n}", "symbol"),
    ("fstl", "lexicon A {\n  l{A}r\n}\n«rules» R {}", "keyword"),
    ("fstl", 'lexicon A «from» "a.tsv"', "keyword"),
    ("fstl", 'rules R {\n  «r»: optional "a" -> "b" / _ #\n}', "label"),
    ("fstl", 'rules R {\n  r: «optional» "a" -> "b" / _ #\n}', "keyword"),
    ("fstl", "test A {\n  «reject» foxs\n}", "keyword"),
    ("fstl", "test A {\n  «reject» <-> reject\n}", ""),
    ("fstl", 'grammar G {\n  S -> "a" «[0.4]»\n}', "number"),
    ("fstl", 'ngram W {\n  «corpus» = "a.txt"\n}', "label"),
    *(("fstl", f"«{keyword}» Name {{\n}}", "keyword") for keyword in EXTENSIONS.declarations),
    ("lexc", "LEXICON «N-1»", "declared"),
    ("lexc", 'LEXICON A\ncat:cat «N-1» "gloss" ;', "name"),
    ("lexc", "LEXICON A\n«%!»a # ; ! c", "escape"),
    ("lexc", "LEXICON A\n%!a # ; «! c»", "comment"),
    ("lexc", "Multichar_Symbols\n«+N»\nLEXICON Root", "symbol"),
    ("lexc", "Multichar_Symbols\n+N\n«LEXICON» Root", "keyword"),
    ("lexc", "LEXICON A\n<a «|» b> # ;", "operator"),
    ("twolc", 'Rules\n«"a ! rule"»\na:b <=> _ ;', "label"),
    ("twolc", "Sets\n«Vow» = a e ;", "declared"),
    ("twolc", "«%{A%}»:a <=> _ ; ! c", "symbol"),
    ("foma", "define «N=N_1» a ;", "declared"),
    ("foma", "define «V» [a|e] ;", "declared"),
    ("foma", "define R a -> b || _ «.#.» ; # c", "operator"),
    ("foma", "define R a -> b || _ .#. ; «# c»", "comment"),
    ("foma", "define L\n«read» lexc a.lexc", "keyword"),
    ("lexd", "LEXICON «Verb»(2)", "declared"),
    ("lexd", "LEXICON V\na«<v>»:a # c", "symbol"),
    ("lexd", "LEXICON V\na\n«PATTERNS»\nV", "keyword"),
]


@pytest.mark.parametrize(("name", "marked", "style"), CASES)
def test_styles(name, marked, style, by_textmate):
    text = marked.replace("«", "").replace("»", "") + "\n"
    for engine in (by_pygments, by_textmate):
        assert set(engine(name, text)[marked.index("«") : marked.index("»") - 1]) == {style}


def assert_engines_agree(path, by_textmate):
    name, text = notation_of(path).name, "".join(path.read_text("utf-8").splitlines(True)[:700]).rstrip() + "\n"
    pairs = zip(text, by_pygments(name, text), by_textmate(name, text), strict=True)
    different = [at for at, (letter, one, other) in enumerate(pairs) if one != other and not letter.isspace()]
    assert not different, f"{path}: {text[different[0] :][:60]}"


def test_both_colour_our_own_sources_alike(by_textmate):
    for path in [*ROOT.glob("grammars/**/*.fstl"), *ROOT.glob("examples/**/*.fstl")]:
        assert_engines_agree(path, by_textmate)
        # No block or quote has been left open.
        assert by_pygments("fstl", path.read_text("utf-8") + "\ntags +N\n")[-2] == "symbol", path


def test_both_colour_real_grammars_alike(by_textmate):
    folders = [data("morphologies", name) for name in ("kazakh", "hebrew", "hungarian-verbs", "greenlandic-ipa")]
    for path in filter(notation_of, (path for folder in folders for path in folder.iterdir())):
        assert_engines_agree(path, by_textmate)


def test_what_editors_load_is_up_to_date():
    for path, text in MAKER["generated"]().items():
        assert path.read_text("utf-8") == text, "run editors/make_grammars.py"


@pytest.mark.parametrize("notation", NOTATIONS, ids=lambda notation: notation.name)
def test_the_manifest_names_each_notation(notation):
    contributes = json.loads((EXTENSION / "package.json").read_text("utf-8"))["contributes"]
    [language] = [found for found in contributes["languages"] if found["id"] == notation.name]
    [grammar] = [found for found in contributes["grammars"] if found["language"] == notation.name]
    assert language["extensions"] == list(notation.endings)
    assert set(notation.endings) <= {".fstl", *EXTENSIONS.notations}
    assert (
        json.loads((EXTENSION / language["configuration"]).read_text())["comments"]["lineComment"]
        == notation.lexer.comment
    )
    assert json.loads((EXTENSION / grammar["path"]).read_text("utf-8"))["scopeName"] == grammar["scopeName"]


class XmlLexer(Lexer):
    comment, comment_end = "<!--", "-->"
    colours = {  # noqa: RUF012
        "root": [
            Region(Match("<!--", "comment"), "comment", Match("-->", "comment")),
            Match(r'(<pardef n=")([^"]*+)', ("keyword", "declared"), "paradigm", 2),
        ],
        "comment": [Match(r"\S", "comment")],
    }
    pieces = r'(?<=n=")(?P<name>[^"]+)'


class Xml(Notation):
    name, endings, lexer, read = "xml_like", (".xml_like",), XmlLexer(), None


def test_a_new_notation_needs_only_its_place_in_the_registry(monkeypatch):
    for module in ("outline", "modes"):
        monkeypatch.setattr(f"fstlang.editing.{module}.NOTATIONS", (*NOTATIONS, Xml()))
    text, notation = '<!-- a\nb -->\n<pardef n="cat__n">', notation_of(Path("a.xml_like"))
    assert [(found.kind, found.name) for found in Outline(Source("a", text), notation).declarations] == [
        ("paradigm", "cat__n")
    ]
    assert (highlighting.TOKENS["comment"], "b") in highlighting.pygments_lexer(notation)().get_tokens(text)
    assert modes.playground_modes()[".xml_like"]["comment"] == ["<!--", "-->"]
    files = {path.name: text for path, text in MAKER["generated"]().items()}
    assert "blockComment" in files["xml_like.json"]
    assert all("xml_like" in files[name] for name in ("package.json", "pyproject.toml", "xml_like.tmLanguage.json"))


def test_a_new_declaration_needs_only_its_record():
    lexer = FstlLexer([Declaration("paradigm", members="rules", words=("stem",), header_words=("like",))])
    text = "paradigm Kala like Talo {\n    stem weak = stem\n"
    assert [heading.kind for heading in lexer.headings(text)] == ["paradigm"]
    assert (lexer.is_unfinished(text), lexer.is_unfinished(text + "}")) == (True, False)
    coloured = highlighting.pygments_lexer(SimpleNamespace(name="new", endings=(), lexer=lexer))().get_tokens(text)
    keywords = {piece for token, piece in coloured if token is highlighting.TOKENS["keyword"]}
    assert keywords == {"paradigm", "like", "stem"}


def test_pygments_is_told_of_the_lexers():
    entry_points = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["entry-points"]
    patterns = {
        pattern
        for place in entry_points["pygments.lexers"].values()
        for pattern in pkgutil.resolve_name(place).filenames
    }
    assert patterns == {f"*{ending}" for notation in NOTATIONS for ending in notation.endings}

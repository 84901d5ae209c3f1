"""The language server in a process of its own, driven by a client that claims the abilities of VS Code."""

import asyncio
import unicodedata
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
import pytest_asyncio
from lsprotocol import types
from pytest_lsp import client_capabilities, make_test_lsp_client
from support import FSTLANG, data

pytestmark = pytest.mark.asyncio(loop_scope="module")


class Editor:
    def __init__(self, client):
        self.client = client
        self.texts = {}

    def write(self, name, text=None):
        """Open the file, or change it without saving."""
        path = Path(name).absolute()
        uri, is_open = path.as_uri(), path in self.texts
        self.texts[path] = text = path.read_text("utf-8") if text is None else text
        self.client.diagnostics.pop(uri, None)
        if is_open:
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(
                types.DidChangeTextDocumentParams(types.VersionedTextDocumentIdentifier(2, uri), [change])
            )
        else:
            self.client.text_document_did_open(
                types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, path.suffix[1:], 1, text))
            )

    def close(self):
        for path in self.texts:
            self.client.text_document_did_close(
                types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(path.as_uri()))
            )
        self.texts = {}

    def at(self, name, marked):
        """The place of the ‸ in `marked`, which is a piece of the file."""
        path = Path(name).absolute()
        if path not in self.texts:
            self.write(name)
        text = self.texts[path]
        *above, line = text[: text.index(marked.replace("‸", "")) + marked.index("‸")].split("\n")
        position = types.Position(len(above), len(line.encode("utf-16-le")) // 2)
        return {"text_document": types.TextDocumentIdentifier(path.as_uri()), "position": position}

    def text_in(self, name, span):
        path = Path(name).absolute()
        line = (self.texts.get(path) or path.read_text("utf-8")).split("\n")[span.start.line].encode("utf-16-le")
        return line[2 * span.start.character : 2 * span.end.character].decode("utf-16-le")

    async def marks(self, name, containing=None):
        """Wait for a mark with this in its message; or, with None, for there to be none."""
        async with asyncio.timeout(60):
            while True:
                marks = self.client.diagnostics.get(Path(name).absolute().as_uri())
                assert not any("the compiler failed" in mark.message for mark in marks or ()), marks
                found = [mark for mark in marks or () if (containing or "") in mark.message]
                if marks is not None and bool(found) == (containing is not None):
                    return found
                await asyncio.sleep(0.02)

    async def definition(self, name, marked):
        place = await self.client.text_document_definition_async(types.DefinitionParams(**self.at(name, marked)))
        return place and (place.uri.rpartition("/")[2], place.range.start.line + 1)

    async def hover(self, name, marked):
        async with asyncio.timeout(60):
            while True:
                hover = await self.client.text_document_hover_async(types.HoverParams(**self.at(name, marked)))
                if not hover or "Still compiling" not in hover.contents.value:
                    return hover and hover.contents.value

    async def offers(self, name, marked):
        items = await self.client.text_document_completion_async(types.CompletionParams(**self.at(name, marked)))
        return {item.label: self.text_in(name, item.text_edit.range) for item in items}


@asynccontextmanager
async def started(folder, **options):
    client = make_test_lsp_client()
    await client.start_io(*FSTLANG, "lsp")
    abilities = client_capabilities("visual-studio-code")
    await client.initialize_session(
        types.InitializeParams(abilities, root_uri=folder.as_uri(), initialization_options=options)
    )
    try:
        yield Editor(client)
    finally:
        async with asyncio.timeout(30):
            await client.shutdown_session()
            await client.stop()
    assert client._server.returncode == 0


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def running(tmp_path_factory):
    async with started(tmp_path_factory.getbasetemp()) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(running, grammars):
    yield running
    running.close()


@pytest.mark.parametrize(
    ("name", "right", "wrong", "message", "marked"),
    [
        ("nouns.fstl", "Noun Number", "Noun Numbr", "did you mean Number?", "Numbr"),
        ("nouns.fstl", "<-> foxes", "<-> foxs", "test failed", "fox+N+PL <-> foxs"),
        ("nouns.fstl", "[sxz]", '"𐌰é" Nope', "Nope is not defined", "Nope"),
        ("nouns.fstl", "[sxz]", unicodedata.normalize("NFD", '"éé" Nope'), "Nope is not defined", "Nope"),
        ("nouns.fstl", "    boundary", '    idle: "q" -> "k"\n    boundary', "idle", "idle"),
        ("tr.lexc", "at Plural", "at Plurl", "there is no LEXICON Plurl", "Plurl"),
        ("tr.twol", "e Cons*", "e Cns*", "did you mean Cons?", "Cns"),
        ("en.foma", "regex Stem", "rigex Stem", "unknown", "rigex"),
        ("verbs.lexd", "Verb Tense", "Verb Tens", "Tens is not defined", "Tens"),
    ],
)
async def test_a_slip_is_marked_before_saving_and_until_mended(editor, grammars, name, right, wrong, message, marked):
    editor.write(name, grammars[name].replace(right, wrong))
    [mark] = await editor.marks(name, message)
    assert editor.text_in(name, mark.range).startswith(marked)
    editor.write(name, grammars[name])
    await editor.marks(name)


async def test_windows_line_ends_and_a_byte_order_mark(editor):
    editor.write("new.fstl", '\ufeffdefine A = "a"\r\ndefine B = A Nope\r\n')
    [mark] = await editor.marks("new.fstl", "Nope")
    assert editor.text_in("new.fstl", mark.range) == "Nope"
    assert await editor.definition("new.fstl", "= ‸A") == ("new.fstl", 1)


async def test_an_unsaved_edit_reaches_the_file_that_imports_it(editor, grammars, here):
    editor.write(here("main.fstl", 'import "nouns.fstl"\ndefine Main = Sibilant\n'))
    await editor.marks("main.fstl")
    editor.write("nouns.fstl", grammars["nouns.fstl"].replace("Sibilant", "Hiss"))
    await editor.marks("main.fstl", "Sibilant is not defined")
    editor.close()
    await editor.marks("main.fstl")


async def test_a_table_that_changes_on_disk(editor, here):
    editor.write(here("t.fstl", 'lexicon T from "t.tsv"\n'))
    await editor.marks("t.fstl", "cannot read")
    created = types.FileEvent(Path(here("t.tsv", "cat\n")).absolute().as_uri(), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([created]))
    await editor.marks("t.fstl")


async def test_a_grammar_that_blows_up_holds_nothing_up(editor):
    editor.write("big.fstl", 'define A = "a"\n' + "".join(f"define B{n} = ~(.* A .{{{n}}})\n" for n in range(25, 60)))
    await asyncio.sleep(0.5)
    assert await editor.definition("big.fstl", "* ‸A") == ("big.fstl", 1)
    editor.write("big.fstl", "define A = Nope\n")
    await editor.marks("big.fstl", "Nope")


MIXED = """\
import "nouns.fstl" as n
flag Case = dative
define Twice(x) = x x set(Case = dative)
fst Sheep {
    start q0
    q0 -> q0 on n.Noun
}
grammar G {
    S -> Noun-Phrase
    Noun-Phrase -> word(+N)
}
define Broken = (Sheep |
"""


@pytest.mark.parametrize(
    ("name", "marked", "place"),
    [
        ("nouns.fstl", "@ Spel‸ling", ("nouns.fstl", 13)),
        ("nouns.fstl", "/ Sibilant‸", ("nouns.fstl", 12)),
        ("nouns.fstl", "test ‸Nouns", ("nouns.fstl", 17)),
        ("nouns.fstl", "fox+N+P‸L", ("nouns.fstl", 1)),
        ("nouns.fstl", "// Thi‸ngs", None),
        ("nouns.fstl", "c‸at", None),
        ("mixed.fstl", "n.No‸un", ("nouns.fstl", 4)),
        ("mixed.fstl", '"nou‸ns.fstl', ("nouns.fstl", 1)),
        ("mixed.fstl", "x ‸x", ("mixed.fstl", 3)),
        ("mixed.fstl", "(Ca‸se", ("mixed.fstl", 2)),
        ("mixed.fstl", "-> q‸0", ("mixed.fstl", 5)),
        ("mixed.fstl", "-> No‸un-Phrase", ("mixed.fstl", 10)),
        ("mixed.fstl", "(Sh‸eep", ("mixed.fstl", 4)),
        ("tr.lexc", "ev Plu‸ral", ("tr.lexc", 10)),
        ("tr.lexc", "l%{‸A%}r", ("tr.lexc", 1)),
        ("tr.twol", "Co‸ns*", ("tr.twol", 3)),
        ("en.foma", ".o. In‸sert", ("en.foma", 2)),
        ("verbs.lexd", "Verb T‸ense", ("verbs.lexd", 8)),
    ],
)
async def test_go_to_definition(editor, here, name, marked, place):
    here("mixed.fstl", MIXED * (name == "mixed.fstl"))
    assert await editor.definition(name, marked) == place


@pytest.mark.parametrize(
    ("name", "marked", "shown"),
    [
        ("nouns.fstl", "= No‸un", ["Things that can be counted", "fox+N+PL : foxes"]),
        ("nouns.fstl", "define No‸uns", ["cat+N+PL : cats"]),
        ("nouns.fstl", "/ Sib‸ilant", ["s\nx\nz"]),
        ("nouns.fstl", "c‸at", ["text\ncat+N+PL : cats\ncat+N+SG : cat\n```"]),
        ("nouns.fstl", "e_ins‸ertion", ["```text\nfox^[]s → fox^[e]s   in foxes\n```"]),
        ("nouns.fstl", "<-> fo‸xes", ["e_insertion"]),
        ("tr.lexc", "ev Plu‸ral", ["LEXICON Plural", "ev<n><pl> : evler", "at<n><pl> : atlar"]),
        ("tr.lexc", "e‸v Plural", ["```text\nev<n> : ev\nev<n><pl> : evler\n```"]),
        ("tr.twol", "Co‸ns*", ["l r t v"]),
        ("tr.twol", '"Har‸mony', ["in evler"]),
        ("en.foma", "regex St‸em", ["fox+PL : foxes"]),
        ("en.foma", ".o. In‸sert", ["in foxes"]),
        ("verbs.lexd", "Verb T‸ense", ["walk<past> : walked"]),
    ],
)
async def test_hover_shows_sample_words(editor, name, marked, shown):
    hover = await editor.hover(name, marked)
    assert all(text in hover for text in shown), hover


async def test_markup_in_words_stays_text(editor):
    editor.write("m.fstl", 'define A = "```" | "[x](y)"\n')
    assert (await editor.hover("m.fstl", "‸A")).endswith("````text\n```\n[x](y)\n````")


@pytest.mark.parametrize(
    ("name", "addition", "wanted", "replaced", "unwanted"),
    [
        ("nouns.fstl", "define X = Noun | Sib", "Sibilant", "Sib", "lexicon"),
        ("nouns.fstl", "define X = inv", "invert", "inv", "+N"),
        ("nouns.fstl", 'define X = "+N+P', "+PL", "+P", "Noun"),
        ("nouns.fstl", "lexicon X {\n    dog+", "+N", "+", "Noun"),
        ("nouns.fstl", "rules X {\n    r: opt", "optional", "opt", "final"),
        ("nouns.fstl", "tagg", "tagger", "tagg", "Noun"),
        ("nouns.fstl", 'import "t', "tr.lexc", "t", "Noun"),
        ("nouns.fstl", 'import "eng', "english.fstl", "eng", "Noun"),
        ("new.fstl", 'import "nouns.fstl" as n\ndefine X = n.', "n.Noun", "n.", "Noun"),
        ("tr.lexc", "göz Plu", "Plural", "Plu", "%<n%>"),
        ("tr.lexc", "göz%<p", "%<pl%>", "%<p", "Plural"),
        ("tr.twol", '"Next"\na:e => Co', "Cons", "Co", "Harmony"),
        ("en.foma", "regex [St", "Stem", "St", "define"),
        ("verbs.lexd", "PATTERN P\nVerb Te", "Tense", "Te", "walk"),
    ],
)
async def test_completion_in_a_half_typed_file(editor, grammars, name, addition, wanted, replaced, unwanted):
    editor.write(name, grammars.get(name, "") + addition + "\n")
    offers = await editor.offers(name, addition + "‸\n")
    assert offers[wanted] == replaced
    assert unwanted not in offers


async def test_the_outline(editor):
    document = editor.at("nouns.fstl", "‸tags")["text_document"]
    symbols = await editor.client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    assert [symbol.name for symbol in symbols] == ["Noun", "Number", "Sibilant", "Spelling", "Nouns", "Nouns"]
    assert [rule.name for rule in symbols[3].children] == ["e_insertion", "boundary"]


async def test_a_part_is_compiled_within_its_whole(editor, here):
    here("borrower.fstl", 'import "whole/stems.fstl"\ndefine Other = Stem "?"\n')
    here("whole.fstl", 'import "whole/stems.fstl"\ndefine Whole = Stem "":"s"\n')
    assert "cat : cats" in await editor.hover(here("whole/stems.fstl", "lexicon Stem {\n  cat\n}\n"), "c‸at")


async def test_files_can_be_named_as_one_grammar(grammars, tmp_path):
    Path("tr.twol").rename("sounds.twol")
    async with started(tmp_path, grammars=[["tr.lexc", "sounds.twol"]]) as editor:
        assert "evler" in await editor.hover("tr.lexc", "e‸v Plural")


async def test_kazakh(editor):
    lexc = data("morphologies", "kazakh", "apertium-kaz.kaz.lexc")
    text = lexc.read_text("utf-8")
    editor.write(lexc, text.replace(" N1 ;", " N1x ;", 1))
    line = text[: text.index("\nLEXICON N1\n")].count("\n") + 2
    assert await editor.definition(lexc, " N‸1 ;") == (lexc.name, line)
    assert "N1-ABBR" in await editor.offers(lexc, " N1‸ ;")
    await editor.marks(lexc, "there is no LEXICON N1x")


async def test_features_and_variables(editor):
    Path("chart.tsv").write_text("\tdelayed release\nts\t+\n")
    text = """features from "chart.tsv"
features {
    voice: b d
    place = labial: p b
    place = coronal: t d
}
rules Sounds {
    one: "V" -> v / v _ where v in [aeiou]
    two: [+voice] -> [-voice] / _ v where v in [place = labial]
}
"""
    editor.write("sounds.fstl", text)
    assert await editor.definition("sounds.fstl", "[+vo‸ice]") == ("sounds.fstl", 3)
    assert await editor.definition("sounds.fstl", "_ ‸v where v in [p") == ("sounds.fstl", 9)
    assert await editor.offers("sounds.fstl", "[+vo‸ice]") == {"delayed_release": "vo", "voice": "vo"}
    assert await editor.offers("sounds.fstl", "[place = ‸labial]") == {"labial": "", "coronal": ""}
    assert "b p" in await editor.hover("sounds.fstl", "[place = la‸bial]")
    assert "b→p d→t" in await editor.hover("sounds.fstl", "[-vo‸ice]")


DECLENSION = """tags +N
tags Number = +SG +PL
lexicon Noun from "stems.tsv"
lexicon Verb {
    puhu [conjugation = 52]
}
paradigm Base {
    stem weak = stem
    +N+SG : stem
    +N+PL : weak "t"
}
paradigm Kala like Base for Noun where class = 9 {
    +N+PL : weak "d"
}
define Words = Kala | (Verb where conjugation = 52) Number?
"""


@pytest_asyncio.fixture(loop_scope="module")
async def declining(editor, here):
    here("stems.tsv", "form\tclass\tgloss\nkala\t9\tfish\nsana\t9\tword\n")
    here("d.fstl", DECLENSION)
    return editor


async def test_stems_attributes_and_categories_lead_to_their_declarations(declining):
    places = {'we‸ak "d"': ("d.fstl", 8), "where cl‸ass": ("stems.tsv", 1), "where conj‸ugation": ("d.fstl", 5)}
    for marked, place in (places | {"Num‸ber?": ("d.fstl", 2), '+N+P‸L : weak "d"': ("d.fstl", 2)}).items():
        assert await declining.definition("d.fstl", marked) == place
    for marked, lines in {"stem we‸ak": [8, 10, 13], "Ba‸se {": [7, 12], "where conj‸ugation": [5, 15]}.items():
        asked = types.ReferenceParams(types.ReferenceContext(True), **declining.at("d.fstl", marked))
        found = await declining.client.text_document_references_async(asked)
        assert [place.range.start.line + 1 for place in found] == lines
    document = declining.at("d.fstl", "‸tags")["text_document"]
    outline = await declining.client.text_document_document_symbol_async(types.DocumentSymbolParams(document))
    members = {found.name: [member.name for member in found.children] for found in outline}
    assert (members["Number"], members["Base"]) == ([], ["weak", "+N+SG", "+N+PL"])


async def test_hovers_on_paradigms_and_attributes(declining):
    shown = {"Ka‸la like": "kalad", "Ba‸se {": "stem weak", "cl‸ass =": "class = 9: 2", "class = ‸9": "kala, sana"}
    for marked, text in shown.items():
        assert text in await declining.hover("d.fstl", marked)


@pytest.mark.parametrize(
    ("addition", "wanted"),
    [
        ("define A = Noun where ", {"class", "gloss", "conjugation", "only"}),
        ("define A = Noun where class = 9 and not gloss = fish | w", {"word"}),
        ('rules R {\n    r: "a" -> "b" unless (cl', {"class"}),
        ("lexicon More {\n    sano [rare, conjugation = ", {"52"}),
        ("paradigm P like Kala {\n    +N+PL : we", {"weak", "stem"}),
        ("paradigm P like Kala {\n    +N+", {"+SG", "+PL"}),
    ],
)
async def test_completion_of_attributes_values_stems_and_tags(declining, addition, wanted):
    declining.write("d.fstl", DECLENSION + addition)
    assert wanted <= set(await declining.offers("d.fstl", addition + "‸"))


async def test_a_finding_is_marked_in_its_row(declining, here):
    here("stems.tsv", "form\tclass\nkala\t9\nkivi\t7\n")
    declining.write("d.fstl")
    [mark] = await declining.marks("stems.tsv", "no paradigm takes kivi")
    assert mark.range.start.line == 2

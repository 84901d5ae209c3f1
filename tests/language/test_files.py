"""Sources and tables as people save them."""

import unicodedata

import pytest

import fstlang

SOURCE = 'tags +N\nlexicon L {\n    köy+N : köy <1.5>\n}\nrules R {\n    r: "ö" -> "o" / _ "y"\n}\ndefine A = L @ R\n'
PAIRS = [("cat", "cat", 0), ("goose", "geese", 0), ("ice cream", "ice cream", 1.5)]


def table(here, content, name="t.tsv", options=""):
    here(name, content)
    return sorted(fstlang.compile(f'lexicon L from "{name}" {options}').pairs())


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + SOURCE,
        SOURCE.replace("\n", "\r\n"),
        SOURCE.replace("\n", "\r"),
        SOURCE.replace(" ", "\u00a0"),
        SOURCE.replace("    ", "\t").replace("\n", "  \n\n"),
        SOURCE.rstrip(),
        unicodedata.normalize("NFD", SOURCE),
    ],
)
def test_a_source_gives_the_same_machine_however_it_was_saved(here, saved):
    assert fstlang.load(here("a.fstl", saved)).best(5) == [("köy+N", "koy", 1.5)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_file_that_is_not_utf8(here, encoding):
    here("a.fstl", SOURCE.encode(encoding))
    with pytest.raises(
        fstlang.FstlangError, match=rf"(?s)a.fstl:{3 if encoding == 'cp1252' else 1}:.*not UTF-8.*--encoding"
    ):
        fstlang.load("a.fstl")
    assert fstlang.load("a.fstl", encoding=encoding).parse("koy") == ["köy+N"]


def test_a_table_that_is_not_utf8(here):
    with pytest.raises(fstlang.FstlangError, match=r'(?s)t.tsv:2:2.*"t.tsv" encoding "cp1252"'):
        table(here, "a\nköy\n".encode("cp1252"))
    assert table(here, "köy\n".encode("cp1252"), options='encoding "cp1252"') == [("köy", "köy", 0)]


@pytest.mark.parametrize("name", ["t.tsv", "t.csv"])
@pytest.mark.parametrize(
    "content",
    [
        "cat\ngoose\tgeese\nice cream\tice cream\t1.5\n",
        "cat\t\t\ngoose\tgeese\t\n\t\t\nice cream\t\t1.5",
        "\ufeffcat,,\r\ngoose,geese,\r\n,,\r\nice cream,,1.5\r\n",
        "cat;;\ngoose;geese;\nice cream;;1,5\n",
        '"cat","cat",""\n"goose" , "geese"\n"ice cream","ice cream","1.5"\n',
        " cat \t cat \n\n goose\t geese \nice cream \tice cream\t 1.5 \n",
        "My nouns,,\n\nLexical,Surface,Weight\ncat,cat,0\ngoose,geese,0\nice cream,ice cream,1.5\n",
        "weight,surface,lexical\n0,cat,cat\n,geese,goose\n1.5,ice cream,ice cream\n",
        "\tform\tlemma\tcost\n\tcat\tcat\n\tgeese\tgoose\n\tice cream\tice cream\t1.5\n",
        ",lexical,surface,weight\n0,cat,cat,0\n1,goose,geese,0\n2,ice cream,ice cream,1.5\n",
        'form,lemma,note,cost\r\ncat,cat,"a pet;\n\n""puss""",\r\ngeese,"goose\n",,\r\nice cream,ice cream,,1.5\r\n',
        "sep=;\ncat;cat\ngoose;geese\nice cream;ice cream;1.5\n",
        "// a, b; c\ncat\ngoose\tgeese\nice cream\t\t1.5\n",
    ],
)
def test_a_table_gives_the_same_lexicon_however_it_was_saved(here, content, name):
    assert table(here, content, name) == PAIRS


def test_a_weight_among_surface_forms(here):
    with pytest.warns(fstlang.FstlangWarning, match="t.tsv:3:11: warning: 1.5 is read as a weight"):
        assert table(here, "cat\ngoose\tgeese\nice cream\t1.5\n") == PAIRS


def test_a_column_of_words_beside_one_of_glosses(here):
    assert table(here, "Word,Gloss\nev,house\n") == [("ev", "ev", 0)]


def test_malformed_rows_do_not_make_a_table_empty(here):
    with pytest.raises(fstlang.FstlangError) as caught:
        table(here, "a\tb\t1\td\n")
    assert [found.message for found in caught.value.diagnostics] == ["this row has too many cells"]


def test_files_of_the_wrong_sort_are_named_as_such(here):
    with pytest.raises(fstlang.FstlangError, match=r"(?s)t.ods is a workbook.*as CSV"):
        table(here, b"PK\3\4\xdc", "t.ods")
    with pytest.raises(fstlang.FstlangError, match=r'(?s)a table, not a grammar.*from "t.csv"'):
        fstlang.load(here("t.csv", "ev,house\n"))
    with pytest.raises(fstlang.FstlangError, match=r"rename it to a.lexc$"):
        fstlang.load(here("a.lexc.txt", "LEXICON Root\nev # ;\n"))
    with pytest.raises(fstlang.FstlangError, match='"utf-16"'):
        table(here, "köy\n".encode("utf-16"))


def test_empty_sides_and_headed_numbers(here):
    assert table(here, "+N+SG\t\nun\t∅\n+PL\ts\n") == [("+N+SG", "", 0), ("+PL", "s", 0), ("un", "", 0)]
    assert table(here, "form\tweight\ncat\t2\n") == [("cat", "cat", 2)]
    assert table(here, "lexical\tsurface\ntwo\t2\n") == [("two", "2", 0)]
    assert table(here, "lexical\tsurface\n\tge\n") == [("", "ge", 0)]
    assert table(here, '"1,000"\na10\n') == [("1,000", "1,000", 0), ("a10", "a10", 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat\ndog\n1,000\n", r"t.tsv:3:2: error: cannot tell whether `,` separates"),
        ("one\t1\ntwo\t2\n", r"t.tsv:1:5: error: cannot tell whether 1 is a weight"),
        ("cat\nun\t\ngoose\tgeese\n", r"t.tsv:2:1: error: cannot tell whether this empty cell"),
        ("\tge\n\tbe\n", r"t.tsv:1:1: error: cannot tell whether the empty first column"),
        ("a;b;1,234\n", r"t.tsv:1:5: error: cannot tell whether the comma"),
        ("a\tb\theavy\n", r"t.tsv:1:5: error: the weight heavy is not a number"),
        ("a\tb\t1\td\n", r"t.tsv:1:1: error: this row has too many cells"),
        ('a\t"b\n', r"t.tsv:1:1: error: the quotes"),
        ('"a\tb\nc"\td\n', r"t.tsv:1:1: error: a form in this row runs over a line break"),
        ('word,note,cost\na,"b\nc",1\nd,e,heavy\n', r"t.tsv:4:5: error: the weight heavy"),
    ],
)
def test_an_ambiguous_or_malformed_table_names_the_cause(here, content, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        table(here, content)


@pytest.mark.parametrize("content", ["lemma\nev\n", "goose : geese\n", "cat <1.5>\n", "cat // x\n"])
def test_a_row_that_is_probably_not_an_entry_gets_a_warning(here, content):
    with pytest.warns(fstlang.FstlangWarning, match="t.tsv:1:1: warning: this .*is read as"):
        table(here, content)

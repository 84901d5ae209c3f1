"""Files that are not all UTF-8."""

import gzip
import random

import pytest

import fstlang

SOURCE = 'define A = "köy"\n'
NOTATIONS = {
    "a.fstl": '// {0}\ndefine A = "a//{1}" | "b" // "{0}\n',
    "a.lexc": "! {0}\nLEXICON Root\na%!{1} # ;\nb # ; ! {0}\n",
    "a.lexd": "# {0}\nPATTERNS\nA\nLEXICON A\na\\#{1}\nb # {0}\n",
    "a.twol": '! {0}\nAlphabet %! {1} b ;\nRules\n"!" b:b => _ ; ! {0}\n',
    "a.foma": "# {0}\nregex {{#{1}}} | b ; ! {0}\n",
    "a.regex": '! {0}\n"!" {1} | b ; # {0}\n',
    "a.cfg": "# {0}\nS -> '#{1}' | 'b'\n",
    "a.fcfg": "# {0}\nS -> '#{1}' | 'b'\n",
}


@pytest.mark.parametrize(("name", "text"), NOTATIONS.items(), ids=NOTATIONS)
def test_a_stray_byte_is_harmless_only_in_a_comment(here, name, text):
    assert list(fstlang.load(here(name, text.format("Malmö", "o").encode("cp1252"))).parse("b"))
    with pytest.raises(fstlang.FstlangError, match="not UTF-8") as caught:
        fstlang.load(here(name, text.format("Malmö", "ö").encode("cp1252")))
    assert caught.value.diagnostics[0].place.line == text[: text.index("{1}")].count("\n") + 1


def test_a_stray_byte_in_a_tables_comment(here):
    here("t.tsv", "// Malmö\n# Malmö\ncat\n".encode("cp1252"))
    assert list(fstlang.compile('lexicon L from "t.tsv"').pairs()) == [("cat", "cat", 0)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (gzip.compress(SOURCE.encode()), "packed with gzip"),
        (b"\xd6\xfd\xb2\x7e\6\0\0\0vector", "OpenFst"),
        (b"PK\3\4\x14\0", "zip archive"),
        (bytes(range(256)), "a binary file"),
        (random.Random(0).randbytes(5000), "a binary file"),
        (b"define A\0", "(?s)NUL character.*remove it"),
    ],
    ids=range(6),
)
def test_a_binary_is_not_blamed_on_its_encoding(here, content, cause):
    with pytest.raises(fstlang.FstlangError, match=cause) as caught:
        fstlang.load(here("a.fstl", content))
    assert "encoding" not in str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", [SOURCE, "// словарь\n", "define A = 1"])
def test_wide_text_is_blamed_on_its_encoding(here, text, encoding):
    with pytest.raises(fstlang.FstlangError, match="--encoding utf-16"):
        fstlang.load(here("a.fstl", text.encode(encoding)))

import pytest
from support import errors_of

import fstlang

FILES = {
    "lang-xx.xx.lexc": "Multichar_Symbols +Sem/Hum +Sem/Ani +N @P.F.x@ @R.F.x@\nLEXICON Root\n@P.F.x@@R.F.x@ Nouns ;\n",
    "stems/common-nouns.lexc": "LEXICON Nouns\ncat+Sem/Ani:cat N ;\nman+Sem/Hum:man N ;\n",
    "affixes.lexc": "LEXICON N\n+N:0 # ;\n",
    "lang-xx.xx.twol": 'Alphabet a c m n t c:k ;\nRules\n"k"\nc:k <=> _ a ;\n',
}
LEXC = '"lang-xx.xx.lexc", "stems/common-nouns.lexc", "affixes.lexc"'


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stems").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.mark.parametrize(
    "source",
    [
        f'import {LEXC}\nimport "lang-xx.xx.twol"\ndefine A = Root @ Rules',
        f'import {LEXC.replace(",", "")} as x\nimport "lang-xx.xx.twol" as t\ndefine A = x.Root @ t.Rules',
        f"import {LEXC}".replace(",", ",\n") + ' encoding "cp1252"\nimport "lang-xx.xx.twol"\ndefine A = Root @ Rules',
    ],
)
def test_several_lexc_files_are_one_lexicon(source):
    assert fstlang.compile(source).parse("kat") == ["cat+Sem/Ani+N"]


@pytest.mark.parametrize(
    ("second", "message"),
    [("lang-xx.xx.twol", "only lexc files"), ("affixes.lexc", "is named twice"), ("none.lexc", "there is no file")],
)
def test_a_slip_among_the_files(second, message):
    [error] = errors_of(f'import "affixes.lexc", "{second}"\ndefine A = Root')
    assert message in error.message
    assert error.place.column == 24


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ('"+Sem/*"', "+Sem/Ani +Sem/Hum +Sem/Own"),
        ('"*n*", "+N"', "+N +Sem/Ani +Sem/Own [n?]"),
        ('"[n?]"', "[n?]"),
        ('"*"', "+N +Sem/Ani +Sem/Hum +Sem/Own [n?]"),
    ],
)
def test_a_tag_family(patterns, expected):
    machine = fstlang.compile(f"import {LEXC}\ntags +Sem/Own [n?]\nsymbols ng\ndefine A = tags({patterns})")
    assert " ".join(sorted(pair.upper for pair in machine.pairs())) == expected


def test_a_rule_drops_a_family():
    machine = fstlang.compile(f'import {LEXC}\nrules R {{ r: tags("+Sem/*") -> "" }}\ndefine A = invert(R) @ Root')
    assert machine.parse("man") == ["man+N"]


def test_a_family_with_no_tags():
    [error] = errors_of('tags +Sem/Hum\ndefine A = tags("+Sme/*")')
    assert (error.message, error.place.text) == ("no declared tag matches +Sme/*", '"+Sme/*"')

import datetime
import random
import sys
import zipfile
from contextlib import suppress

import openpyxl
import pytest
from support import run

import fstlang
from fstlang.base import limits

NOUNS = [["form", "class", "weight", "rare"], ["talo", 1, 0.1 + 0.2, False], ["kala", 9.0, 1.125, True]]


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(rows, change=lambda sheet: None, **other_sheets):
    book = openpyxl.Workbook()
    for sheet, own in [(book.active, rows), *((book.create_sheet(name), own) for name, own in other_sheets.items())]:
        for row in own:
            sheet.append(row)
    change(book.worksheets[0])
    book.save("t.xlsx")


def edit_part(change, part="xl/worksheets/sheet1.xml"):
    with zipfile.ZipFile("t.xlsx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (parts | {part: change(parts[part])}).items():
            archive.writestr(name, data)


def entries(rest="", name="t.xlsx"):
    machine = fstlang.compile(f'lexicon N from "{name}"\n{rest}')
    return sorted((pair.upper, round(pair.weight, 3)) for pair in machine.pairs())


def error_of(name="t.xlsx"):
    with pytest.raises(fstlang.FstlangError) as caught:
        entries(name=name)
    [error] = caught.value.diagnostics
    return error


def test_numbers_are_as_a_spreadsheet_shows_them():
    save(NOUNS)
    assert entries("define A = N where class = 1") == [("talo", 0.3)]
    assert entries("define A = N where class = 9 and rare and weight = 1.125") == [("kala", 1.125)]
    assert entries("define A = N where weight = 0.3 and not rare") == [("talo", 0.3)]


def test_a_cell_is_its_text_whatever_signs_it_holds():
    save([["form", "note"], ['5" disk', "a\nb"], [], ["// a comment"], ["a,b;c"], ["e\u0301 ", '"'], [7]])
    assert [word for word, _ in entries()] == ['5" disk', "7", "a,b;c", "é"]


def test_a_title_a_margin_and_a_column_of_dates_do_no_harm():
    rows = [[None, "Nouns"], [], [None, "form", "class", "Date added"], [None, "talo", 1, datetime.date(2020, 1, 2)]]
    save(rows, lambda sheet: sheet.merge_cells("B1:D1"))
    assert entries('define A = N where date_added = "2020-01-02"') == [("talo", 0)]


def test_sheets():
    save([["old"]], lambda sheet: setattr(sheet, "sheet_state", "hidden"), Nouns=[["talo"]], Verbs=[["puhu"]])
    assert entries() == [("talo", 0)]
    assert entries(name="t.xlsx#verbs") == [("puhu", 0)]
    error = error_of("t.xlsx#Verb")
    assert (error.message, error.hint) == ("t.xlsx has no sheet Verb", "did you mean Verbs?")


def test_one_workbook_holds_a_lexicon_a_grid_a_chart_and_tests(tmp_path):
    save(
        [["Headword", "Type"], ["tab", 1]],
        Endings=[["+N", "+SG", "+PL"], ["+NOM", None, "i"]],
        Sounds=[[None, "voice", "nasal"], ["p", "-", 0], ["b", "+", 0]],
        Tests=[["tab", "tap", "N;NOM;SG"], ["tab", "tabi", "N;NOM;PL"]],
        Tags=[["N", "+N"], ["NOM", "+NOM"], ["SG", "+SG"], ["PL", "+PL"]],
    )
    (tmp_path / "g.fstl").write_text(
        """tags +N +NOM +SG +PL
features from "t.xlsx#Sounds"
lexicon Noun from "t.xlsx" { form = Headword  class = Type }
paradigm P from "t.xlsx#Endings" for Noun where class = 1
rules R { r: [+voice] -> [-voice] / _ # }
define A = P @ R"""
    )
    assert run("test", "g.fstl", "t.xlsx#Tests", "--tags", "t.xlsx#Tags").stdout.strip() == "2 passed, 0 failed"


def test_a_changed_workbook_is_read_again(tmp_path):
    (tmp_path / "g.fstl").write_text('lexicon N from "t.xlsx#Nouns"')
    for word in ("talo", "kala"):
        save([], Nouns=[[word]])
        assert fstlang.load("g.fstl").accepts(word)


@pytest.mark.parametrize(
    ("row", "merged", "message"),
    [
        (["sana", datetime.date(2020, 1, 2)], "", "the cell B5 holds a date or a time"),
        (["sana", datetime.time(1, 2)], "", "the cell B5 holds a date or a time"),
        (["sana", "=1+1"], "", "the formula in B5 has no saved value"),
        (["sana", "#NAME?"], "", "#NAME? is what a spreadsheet leaves of a formula"),
        (["sana", 9], "B5:B6", "the cells B5:B6 are merged"),
        (["sana"], "A5:B5", "the cells A5:B5 are merged"),
        (["sa\nna", 9], "", "runs over a line break"),
        (["sa\tna", 9], "", "runs over a line break"),
        ([None, 9], "", "this row has no form"),
    ],
)
def test_a_slip_is_placed_at_its_row(row, merged, message):
    rows = [[], ["form", "class", "note"], ["talo", 1, "two\nlines"], [], row]
    save(rows, lambda sheet: merged and sheet.merge_cells(merged))
    error = error_of()
    assert message in error.message
    assert (error.place.source.name, error.place.line) == ("t.xlsx", 5)


def test_a_formula_gives_its_saved_value():
    save([["form", "class", "gloss"], ["talo", "=4+5", '=""']])
    edit_part(lambda xml: xml.replace(b"<f>4+5</f><v />", b"<f>4+5</f><v>9</v>").replace(b'"C2"', b'"C2" t="str"'))
    assert entries("define A = N where class = 9") == [("talo", 0)]


def test_limits(monkeypatch):
    save(NOUNS, lambda sheet: sheet.cell(1_048_576, 16_384, "stray"))
    assert "reaches to XFD1048576, which is past the limit" in error_of().message
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    assert "unpacks to more than the limit of 1,000 bytes" in error_of().message


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "it is damaged"),
        (lambda data: b"", "it is damaged"),
        (lambda data: b"form\tclass\n", "it is damaged"),
        (lambda data: b"\xd0\xcf\x11\xe0" + data, "it has a password"),
    ],
)
def test_a_damaged_file(tmp_path, damage, message):
    save(NOUNS)
    data = damage((tmp_path / "t.xlsx").read_bytes())
    (tmp_path / "t.xlsx").write_bytes(data[:600])
    assert message in error_of().message


def test_a_sheet_that_is_cut_short_is_refused():
    save(NOUNS)
    edit_part(lambda xml: xml[: xml.index(b'<row r="3"')])
    assert "it is damaged" in error_of().message


@pytest.mark.parametrize("part", ["worksheets/sheet1.xml", "workbook.xml", "_rels/workbook.xml.rels", "styles.xml"])
def test_damaged_parts_give_no_traceback(part):
    chance, refused = random.Random(part), 0

    def damaged(xml):
        at = chance.randrange(len(xml))
        return (
            xml[:at] + chance.choice([b"", b"9", b"-1", b"<", b'"', b"\xff", b"ZZ"]) + xml[at + chance.randrange(4) :]
        )

    for _ in range(15):
        save(NOUNS)
        edit_part(damaged, f"xl/{part}")
        refused += 1
        with suppress(fstlang.FstlangError):
            entries()
            refused -= 1
    assert refused


def test_without_the_extra(monkeypatch):
    save(NOUNS)
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert '".[xlsx]"' in error_of().hint

import warnings

import pytest
from support import errors_of

import fstlang

PANPHON = "ipa,syl,voi,delrel,sg\nt,-,-,-,-\nd,-,+,-,-\ntʰ,-,-,-,+\ndʰ,-,+,-,+\nt͡ʃ,-,-,+,-\nd͡ʒ,-,+,+,-\nã,+,+,0,-\n"
ROWS = PANPHON.partition("\n")[2]
HAYES = "\tsyl\tvoi\tdelayed release\tspread gl\n" + ROWS.replace(",", "\t")
PHOIBLE = "segment\tsyl\tvoi\tdelayedRelease\tspreadGlottis\n" + ROWS.replace(",", "\t") + "nt\t-\t+,-\t-\t-\n"
INVENTORIES = '"InventoryID","Phoneme","Allophones","syl","voi","delrel","sg"\n' + "".join(
    f'{number},"{row.split(",")[0]}",{other},{row.partition(",")[2]}\n'
    for number, other in ((1, "NA"), (2, '"x y"'))
    for row in ROWS.split()
)
DEVOICING = "rules R { r: [-syl, +voi] -> [-voi] / _ # }"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def source(folder, chart, rest, block=""):
    (folder / "c.txt").write_text(chart, "utf-8")
    return f'features from "c.txt" {block}\n{rest}'


def members(text):
    return " ".join(sorted(pair.upper for pair in fstlang.compile(text).pairs()))


@pytest.mark.parametrize(
    "chart",
    [
        *(PANPHON, HAYES, PHOIBLE, INVENTORIES),
        "\ufeffOur sounds, 2020\n\n" + PANPHON.replace("-", "−").replace("ã", "a\u0303").replace("\n", "\r\n"),
        PANPHON.replace(",", " ; ").replace("0", ""),
        PANPHON + PANPHON,
    ],
)
def test_published_layouts(tmp_path, chart):
    with warnings.catch_warnings(action="error"):
        machine = fstlang.compile(source(tmp_path, chart, DEVOICING))
    words = ["dãd", "ãdʰ", "d͡ʒãd͡ʒ", "ã", "ãnt"]
    assert [form for word in words for form in machine.generate(word)] == ["dãt", "ãtʰ", "d͡ʒãt͡ʃ", "ã", "ãnt"]


@pytest.mark.parametrize("chart", [HAYES, PHOIBLE])
@pytest.mark.parametrize("name", ["delayed release", "delayed_release", "delayedRelease"])
def test_a_heading_of_several_words(tmp_path, chart, name):
    assert members(source(tmp_path, chart, f"define A = [+{name}, +voi] | [0{name}]")) == "d͡ʒ ã"


def test_a_block_chooses_segments_and_changes_values(tmp_path):
    block = "{\n only t d\n only ã\n voi = -: ã\n low: ã a\n}"
    assert members(source(tmp_path, PANPHON, "define A = [-voi]", block)) == "t ã"
    assert members(source(tmp_path, PANPHON, "define A = [-low]", block)) == "d t"


def test_a_variable_copies_0_only_beside_another_value(tmp_path):
    chart = "segment,nas,cor,distr\nn,+,+,-\nm,+,-,0\np,-,-,0\nt,-,+,-\na,-,0,0\n"
    rule = "rules R { r: [+nas] -> [cor = ?c, distr = ?d] / _ [cor = ?c, distr = ?d] }"
    assert fstlang.compile(source(tmp_path, chart, rule)).generate("npmtna") == ["mpntna"]


def test_a_second_row_is_an_error_only_where_it_matters(tmp_path):
    chart = PANPHON + "ã,+,+,-,-\n"
    with pytest.warns(fstlang.FstlangWarning, match="ã has a second row, with another value of delrel"):
        assert members(source(tmp_path, chart, "define A = [-syl, +delrel, -voi]")) == "t͡ʃ"
    [error] = (d for d in errors_of(source(tmp_path, chart, "define A = [-delrel]")) if d.severity == "error")
    assert (error.message, error.place.line) == ("the two rows of ã disagree on delrel", 9)


@pytest.mark.parametrize(
    ("chart", "line", "message"),
    [
        (PANPHON + "k,-,x,-,-\n", 9, "k has x for voi"),
        (PANPHON + "k,-,-\n", 9, "the row of k has 3 cells under 5 headings"),
        (PANPHON + "k,-,-,-,-,+\n", 9, "too many cells"),
        (PANPHON + ",-,-,-,-\n", 9, "this row has no segment"),
        (PANPHON + "k,-,#NAME?,-,-\n", 9, "what a spreadsheet leaves of a formula"),
        (PANPHON.replace("sg", "Voi"), 1, "two columns are headed Voi"),
        (ROWS, 1, "this chart has no header"),
        ("ipa,voi\n", 1, "not a feature chart"),
        ("ipa,voi,place\np,-,labial\nb,+,Labial.\nm,+,labial\n", 3, "whether Labial. and labial are one value"),
    ],
)
def test_a_slip_is_placed_at_its_row(tmp_path, chart, line, message):
    [error] = errors_of(source(tmp_path, chart, DEVOICING))
    assert message in error.message
    assert (error.place.source.name, error.place.line) == ("c.txt", line)


def test_a_segment_that_the_chart_lacks(tmp_path):
    [error] = errors_of(source(tmp_path, PANPHON, DEVOICING, "{ only t g }"))
    assert (error.message, error.hint) == ("the chart has no segment g", "the IPA writes it ɡ")


def test_thousands_of_segments(tmp_path):
    marks = [first + second for first in ["", *"ʰʷʲˠˤːˀʼ"] for second in ["", *"ʰʷʲˠˤːˀʼ"] if first or not second]
    pairs = [(chr(0x430 + at), chr(0x561 + at)) for at in range(20)]
    rows = (
        f"{pair[voiced]}{mark},-,{'-+'[voiced]},p{at},m{marks.index(mark)}\n"
        for at, pair in enumerate(pairs)
        for mark in marks
        for voiced in (0, 1)
    )
    rest = f'{DEVOICING}\nlexicon W {{ "աʰաʰʷ" }}\ndefine A = W @ R'
    machine = fstlang.compile(source(tmp_path, "ipa,syl,voi,place,colour\n" + "".join(rows), rest))
    assert machine.generate("աʰաʰʷ") == ["աʰаʰʷ"]

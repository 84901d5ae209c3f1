"""What `export` writes for HFST and lttoolbox, opened in their own runtimes; and lttoolbox's binaries, read."""

import gzip
import re
import struct
import warnings
from contextlib import suppress
from itertools import product
from pathlib import Path

import pytest
from brute import machines, relation
from hypothesis import given, settings
from hypothesis import strategies as st
from peers import as_lines, results_in, tool
from support import ROOT, data, need_module, run

import fstlang
from fstlang.base import limits
from fstlang.base.symbols import MARKED_LETTER
from fstlang.fst.algebra.relations import invert
from fstlang.fst.atoms import one_of
from fstlang.fst.transducer import Transducer
from fstlang.loading.building import build_files
from fstlang.notations.machines import runtimes
from fstlang.notations.machines.binaries import machines_in
from fstlang.notations.machines.foma_binary import as_foma_binary
from fstlang.notations.machines.hfst_binary import as_hfst, as_hfstol
from fstlang.notations.machines.lttoolbox import as_lttoolbox

pytestmark = pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")

SEEDS = ROOT / "tests/robustness/seeds"
WRITERS = {"hfst": as_hfst, "hfstol": as_hfstol, "lttoolbox": as_lttoolbox}
NOUNS = """tags +N +PL +Sem/Hum
flag F = x
lexicon Noun {
    köy
    ev
}
define Nouns = (Noun set(F = x) | "a b" "+Sem/Hum":"" <-0.25>) "+N":"" ("+PL":"ler"<1.5> require(F))?
"""


def model_of(here, source):
    return build_files([Path(here("a.fstl", source))]).bundle.model()


def save(model, name, reads="lower"):
    Path(path := f"{reads}.{name}").write_bytes(WRITERS[name](model, reads))
    return path


def ours(model, words, reads="lower"):
    return {word: set((model.parser if reads == "lower" else model.generator).texts(word)) for word in words}


def hfst_lookup(path, words):
    return results_in(tool("hfst-lookup", "-q", path, stdin=as_lines(words)), words)


def units(stream):
    """Each unit's form and its set of readings."""
    found = (re.split(r"(?<!\\)/", unit) for unit in re.findall(r"(?<!\\)\^(.*?)(?<!\\)\$", stream.decode()))
    return [(form, set(readings)) for form, *readings in found]


def lt_lookup(path, words):
    """The readings of each word that lt-proc takes as one unit."""
    escaped = [re.sub(r"[][\\/<>^$@{}]", r"\\\g<0>", word) for word in words]
    lines = tool("lt-proc", "-c", "-w", path, stdin=as_lines(escaped)).split(b"\n")
    rows = zip(words, escaped, lines, strict=False)
    return {word: dict(units(line)).get(form, set()) - {f"*{form}"} for word, form, line in rows}


@pytest.mark.parametrize("name", ["hfst", "hfstol"])
@settings(max_examples=40)
@given(table=machines(cyclic=True) | machines(flags=True), reads=st.sampled_from(["upper", "lower"]))
def test_hfsts_formats_hold_the_relation(name, table, reads):
    saved = WRITERS[name](Transducer(table), reads)
    expected = relation(table if reads == "upper" else invert(table), 2)
    for copy in (saved, tool("hfst-fst2fst", "-t" if name == "hfstol" else "-w", stdin=saved)):
        assert relation(machines_in(copy, "a")[0].table, 2) == expected


@given(machines(is_open=False, flags=True), st.sampled_from([0, 1000]))
def test_lttoolboxs_format_holds_the_relation(table, most_unfolded):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtimes, "UNFOLDED_ARCS", most_unfolded)
        saved = as_lttoolbox(Transducer(table), "upper")
    assert relation(machines_in(saved, "a")[0].table) == {pair: w for pair, w in relation(table).items() if pair[0]}


@settings(max_examples=25)
@given(table=machines(is_open=False, flags=True))
def test_the_runtimes_answer_as_we_do(here, table):
    model, words = Transducer(table), ["".join(word) for size in (1, 2, 3) for word in product("ab", repeat=size)]
    expected = ours(model, words)
    assert hfst_lookup(save(model, "hfstol"), words) == expected
    found = lt_lookup(save(model, "lttoolbox"), words)
    assert {word: found[word] - {""} for word in words} == {word: expected[word] - {""} for word in words}


def test_the_command_writes_the_analyser_or_the_generator(here):
    here("a.fstl", NOUNS)
    for name in ("a.hfstol", "a.hfst", "a.automorf.bin"):
        assert run("export", "a.fstl", "-o", name).stderr == ""
    run("export", "a.fstl", "--generator", "-o", "g.hfstol")
    run("export", "a.fstl", "--generator", "--format", "lttoolbox", "-o", "g.bin")
    for name in ("a.hfstol", "a.hfst"):
        lines = tool("hfst-lookup", "-q", name, stdin="köyler\na b\na bler\n".encode()).decode().split("\n\n")
        assert lines[:3] == ["köyler\tköy+N+PL\t1.500000", "a b\ta b+Sem/Hum+N\t-0.250000", "a bler\ta bler+?\tinf"]
    assert hfst_lookup("g.hfstol", ["ev+N+PL"]) == {"ev+N+PL": {"evler"}}
    assert tool("lt-proc", "-w", "-W", "a.automorf.bin", stdin=b"Evler, a b\n") == (
        b"^Evler/ev<N><PL><W:1.500000>$, ^a b/a b<Sem\\/Hum><N><W:-0.250000>$\n"
    )
    assert tool("lt-proc", "-g", "g.bin", stdin=b"^ev<N><PL>$ ^a b<Sem\\/Hum><N>$ ^a<N>$\n") == b"evler a b #a\n"
    assert "not for att" in run("export", "a.fstl", "--generator", "-o", "a.att", status=2).stderr


@pytest.mark.parametrize(("name", "reads"), list(product(["hfst", "hfstol"], ["upper", "lower"])))
def test_an_export_without_tags_is_read_back_the_right_way_up(here, name, reads):
    path = save(model_of(here, 'define A = "1":"one"'), name, reads)
    assert fstlang.load(path).parse("one") == ["1"]


def test_one_way_paths_go_one_way(here):
    model = model_of(here, NOUNS + "define A = capitals(Nouns)")
    assert hfst_lookup(save(model, "hfstol"), ["EVLER"]) == {"EVLER": {"ev+N+PL"}}
    assert hfst_lookup(save(model, "hfstol", "upper"), ["ev+N"]) == {"ev+N": {"ev"}}
    assert tool("lt-proc", "-g", save(model, "lttoolbox", "upper"), stdin=b"^ev<N>$\n") == b"ev\n"


def test_a_guesser(here):
    model = model_of(here, NOUNS + "define A = fallback(Nouns, guess(Nouns, Noun))")
    words = ["evler", "çamler", "yöv", "ev,", "žuler"]
    expected = ours(model, words)
    assert "žu+N+PL+GUESS" in expected["žuler"]
    for name in ("hfst", "hfstol"):
        assert hfst_lookup(save(model, name), words) == expected
    Path("a.bin").write_bytes(as_foma_binary(model))
    assert results_in(tool("flookup", "a.bin", stdin=as_lines(words)), words) == expected
    assert hfst_lookup(save(model, "hfstol", "upper"), ["žu+N+PL+GUESS"]) == {"žu+N+PL+GUESS": {"žuler"}}
    with pytest.warns(fstlang.FstlangWarning, match="only the letters of the grammar's scripts"):
        found = lt_lookup(save(model, "lttoolbox"), words[:3])
    assert found == {word: {re.sub(r"\+(\w+)", r"<\1>", text) for text in expected[word]} for word in words[:3]}


@pytest.mark.parametrize(
    "expression",
    [
        '.* "c" "+N":"s"',
        '.+ "+N":"sor"',
        '.+ "+N":""',
        '"c" "s" "a" .*',
        '[acs]+ "+N":"s" | ("cs" | "a")+',
        "Seams",
        "Digraph",
    ],
)
def test_a_digraph_in_free_text(here, expression):
    rules = 'rules Seams { r: "a" -> "" / "c" _ "s" }\nrules Digraph {\nr: "cs" -> "x"\ns: "a" -> "s"\n}\n'
    model = model_of(here, f"tags +N\nsymbols cs\n{rules}define A = {expression}")
    words = ["".join(word) for size in (1, 2, 3) for word in product("acs", repeat=size)] + ["csacsor", "xcs", "cscs"]
    Path("a.bin").write_bytes(as_foma_binary(model))
    for reads, inputs in (("lower", words), ("upper", [*words, *(f"{word}+N" for word in words)])):
        expected = ours(model, inputs, reads)
        printed = tool("flookup", *["-i"] * (reads == "upper"), "a.bin", stdin=as_lines(inputs))
        assert results_in(printed, inputs) == expected
        assert hfst_lookup(save(model, "hfstol", reads), inputs) == expected
        assert hfst_lookup(save(model, "hfst", reads), inputs) == expected
    assert lt_lookup(save(model, "lttoolbox"), words) == {
        word: {text.replace("+N", "<N>") for text in texts} for word, texts in ours(model, words).items()
    }


@pytest.mark.parametrize(
    ("name", "expression", "message"),
    [
        ("lttoolbox", '"a"? | " b"', "empty or begins with white space"),
        ("hfstol", '"a" ("b":"")*', "infinitely many results"),
        ("hfstol", '.:"a"', "any symbol"),
    ],
)
def test_what_a_format_cannot_hold_is_said(here, name, expression, message):
    model = model_of(here, f"define A = {expression}")
    with pytest.warns(fstlang.FstlangWarning, match=message):
        path = save(model, name)
    assert (lt_lookup if name == "lttoolbox" else hfst_lookup)(path, ["a"])["a"]


def test_the_wildcard_for_marked_letters_is_left_out(here):
    with pytest.warns(fstlang.FstlangWarning, match="letter with marks"):
        saved = as_hfst(Transducer(one_of(["a", MARKED_LETTER])), "lower")
    assert machines_in(saved, "a")[0].table.alphabet == ("a",)


def test_what_a_format_cannot_hold_is_refused(here, monkeypatch):
    with pytest.raises(fstlang.FstlangError, match="lt-proc would never end"):
        as_lttoolbox(model_of(here, 'define A = "a" ("b":"")*'), "lower")
    with pytest.raises(fstlang.FstlangError, match="65,534 symbols"):
        as_hfstol(Transducer(one_of(map(chr, range(0x10000, 0x20000)))), "lower")
    monkeypatch.setattr(runtimes, "UNFOLDED_ARCS", 0)
    monkeypatch.setattr(limits, "MAX_PRODUCT_STEPS", 1)
    with pytest.raises(fstlang.FstlangError, match="lttoolbox has no flags, and without them it needs more"):
        as_lttoolbox(model_of(here, NOUNS), "lower")


def test_an_empty_machine(here):
    model = model_of(here, 'define A = "a" - "a"')
    for name in WRITERS:
        assert (lt_lookup if name == "lttoolbox" else hfst_lookup)(path := save(model, name), ["a"]) == {"a": set()}
        assert machines_in(Path(path).read_bytes(), path)[0].table.is_empty


def real(case, *sources):
    folder = data("morphologies", case)
    return build_files([path for source in sources for path in sorted(folder.glob(source))]).bundle.model()


def answers(case, name):
    """Those of HFST's own build."""
    rows = data("morphologies", case, name).read_bytes()
    return results_in(rows, list(dict.fromkeys(line.partition("\t")[0] for line in rows.decode().split("\n")[:-1])))


def test_plains_cree_with_its_flags(here):
    model = real("plains-cree", "root.lexc", "affixes/*.lexc", "stems/*.lexc", "phonology.xfscript")
    analyses, words = answers("plains-cree", "analyze.tsv"), answers("plains-cree", "generate.tsv")
    assert model.table.has_flags
    assert hfst_lookup(save(model, "hfstol", "upper"), words) == words
    path = save(model, "hfstol")
    assert hfst_lookup(path, analyses) == analyses
    printed = tool("hfst-optimized-lookup", "-q", path, stdin=as_lines(analyses))
    assert results_in(printed.replace(b"\t+?", b"+?"), analyses) == analyses
    assert hfst_lookup(save(model, "hfst"), some := list(analyses)[::50]) == {word: analyses[word] for word in some}
    known = {word: found for word, found in list(analyses.items())[::10] if found}
    analyser = need_module("pyhfst").HfstInputStream(path).read()
    assert {word: {text for text, _ in analyser.lookup(word)} for word in known} == known

    def bare(texts):
        return {re.sub(r"[+<>\\]", "", text) for text in texts}

    found = lt_lookup(save(model, "lttoolbox"), list(known))
    assert {word: bare(found[word]) for word in known} == {word: bare(texts) for word, texts in known.items()}


def test_kazakh_text(here):
    model = real("kazakh", "*.lexc", "*.twol")
    text, expected = (data("streams", "kazakh", f"{name}.stream").read_bytes() for name in ("input", "analysed"))
    assert units(tool("hfst-proc", "-w", save(model, "hfstol"), stdin=text)) == units(expected)
    assert units(tool("lt-proc", "-w", save(model, "lttoolbox"), stdin=text)) == units(expected)


def test_lt_comps_english_is_read_and_written_again_with_its_weights(here):
    folder = data("streams", "english")
    here("a.dix", gzip.decompress(next(folder.glob("*.dix.gz")).read_bytes()))
    tool("lt-comp", "lr", "a.dix", "a.bin")
    model, text = build_files([Path("a.bin")]).bundle.model(), (folder / "input.stream").read_bytes()
    theirs, again = (tool("lt-proc", "-w", "-W", path, stdin=text) for path in ("a.bin", save(model, "lttoolbox")))
    assert units(again) == units(theirs)
    assert re.sub(rb"\^.*?\$", b"", again) == re.sub(rb"\^.*?\$", b"", theirs)
    weighted = {
        form: {(reading, float(weight)) for text in readings for reading, weight in re.findall("(.*)<W:(.*)>", text)}
        for form, readings in units(theirs)
        if form.isalpha() and form.islower() and f"*{form}" not in readings
    }
    analyser = need_module("pyhfst").HfstInputStream(save(model, "hfstol")).read()
    for form, expected in list(weighted.items())[::4]:
        assert {text for text, _ in expected} == set(model.parser.texts(form))
        lightest = min(weight for _, weight in expected)
        assert model.parser.weighted(form)[0][1] == pytest.approx(lightest, abs=1e-5)
        assert min(weight for _, weight in analyser.lookup(form)) == pytest.approx(lightest, abs=1e-5)


def test_a_dix_is_shipped_as_lt_comp_would_ship_it(here):
    """Breton has all four types of section, one-way entries and an .acx file."""
    folder = data("streams", "breton")
    model = build_files([*folder.glob("*.dix.gz"), *folder.glob("*.acx")]).bundle.model()
    analysed = tool("lt-proc", "-w", save(model, "lttoolbox"), stdin=(folder / "input.stream").read_bytes())
    assert units(analysed) == units((folder / "analysed.stream").read_bytes())
    generated = tool(
        "lt-proc", "-g", save(model, "lttoolbox", "upper"), stdin=(folder / "generate.stream").read_bytes()
    )
    expected = (folder / "generated.txt").read_bytes()
    assert sorted(re.findall(r"[\w#]+", generated.decode())) == sorted(re.findall(r"[\w#]+", expected.decode()))


def test_a_binary_of_lttoolbox_keeps_its_sections_letters_and_weights(here):
    saved = (SEEDS / "dictionary.bin").read_bytes()
    for content in (saved, gzip.compress(saved)):
        model = build_files([Path(here("a.bin", content))]).bundle.model()
        assert model.word_letters == "'"
        assert model.parser.weighted("é𐐨 a") == [("é𐐨 a<n>", pytest.approx(-0.2))]
    text = "l'foxes é𐐨 a!.x\n".encode()
    assert tool("lt-proc", "-W", save(model, "lttoolbox"), stdin=text) == tool(
        "lt-proc", "-W", SEEDS / "dictionary.bin", stdin=text
    )
    with pytest.warns(fstlang.FstlangWarning, match="HFST has no sections"):
        assert hfst_lookup(save(model, "hfstol"), ["l'"]) == {"l'": {"le<det>"}}


@pytest.mark.parametrize(
    ("left", "right", "direction", "upper", "lower"),
    [
        ("cats", 'cat<s n="n"/>', "lr", "cat<n>", "cats"),
        ("cats", 'cat<s n="n"/>', "rl", "cat<n>", "cats"),
        ("<a/>a<b/>e", "an<b/>e", "lr", "~a e", "an e"),
        ('cat<s n="n"/>', 'gat<s n="n"/><s n="m"/>', "lr", "cat<n>", "gat<n><m>"),
    ],
)
def test_which_way_up_a_binary_of_lttoolbox_is(here, left, right, direction, upper, lower):
    entry = f'<section id="a" type="standard"><e><p><l>{left}</l><r>{right}</r></p></e></section>'
    here("a.dix", f'<dictionary><sdefs><sdef n="n"/><sdef n="m"/></sdefs>{entry}</dictionary>')
    tool("lt-comp", direction, "a.dix", "a.bin")
    old = re.sub(rb"LTT[BD]\0{8}", b"", Path("a.bin").read_bytes())  # as versions before 3.5 wrote it
    for name in ("a.bin", here("old.bin", old)):
        assert fstlang.load(name).generate(upper) == [lower]


def test_a_damaged_binary_of_lttoolbox_is_refused_or_read_but_never_crashes():
    saved = (SEEDS / "dictionary.bin").read_bytes()
    for at in range(len(saved)):
        with pytest.raises(fstlang.FstlangError):
            machines_in(saved[:at], "a.bin")
        for byte in b"\0\x3f\x7f\xff":
            with suppress(fstlang.FstlangError), warnings.catch_warnings(action="error"):
                machines_in(saved[:at] + bytes([byte]) + saved[at + 1 :], "a.bin")


def many_states(count):
    return b"LTTB" + bytes(8) + b"\0\0\0\1\0" + b"\0\0" + (3 << 30 | count).to_bytes(4) + bytes(count)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: b"LTTB" + bytes(8) + b"\xff" * 4, "lttoolbox binary is damaged"),
        (lambda: b"LTTB" + (1).to_bytes(8), "features that lttoolbox 3.7 lacks"),
        (lambda: b"LTTB" + bytes(9) + b"\x83\0\0" + bytes(200_000), "limit of 100,000 tags"),
        (lambda: many_states(limits.MAX_STATES + 1), "limit of 10,000,000 states"),
        (lambda: b"HFST\0\x0e\0\0type\0HFST_OLW\0" + struct.pack("<HH13I", 1, 1, *[2**32 - 1] * 13) + b"\0", "damaged"),
    ],
)
def test_a_file_that_claims_too_much(content, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        machines_in(content(), "a.bin")

"""Apertium's and Constraint Grammar's streams, by themselves and beside lt-proc, hfst-proc and CG-3."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from peers import tool
from support import FSTLANG, ROOT, absent, data, need_tools, run

import fstlang
from fstlang.text.streams.apertium import analyser, generator
from fstlang.text.streams.constraint_grammar import converted
from fstlang.text.streams.feeding import through
from fstlang.text.streams.postgeneration import PostGenerator

SOURCE = """tags <n> <v> <pl> <prn> <sent>
define Words = ("dog" | "a/b" | "café" | "McCoy") "<n>":"" ("<pl>":"s")? | "give<v># up":"give up" | "give<v>":"give"
    | "prpers<prn>":"I" | "run<n>":"run" <2> | "run<v>\\+it<prn>":"run" <1.5> | "a<n>":"~a" | "." "<sent>":""
"""
WORDS = fstlang.compile(SOURCE)
POST = fstlang.compile('define A = "du":"~de ~le" " " | "l\'":"~le " [ae] | "de l\'":"~de ~le " [ae]')
PAIR = Path("/usr/share/apertium/apertium-br-fr")
UNIT = re.compile(r"\\.|\^((?:\\.|[^\\$])*)\$", re.DOTALL)


def in_order(stream):
    """With the readings of each unit sorted."""

    def unit(found):
        form, *readings = re.findall(r"/((?:\\.|[^\\/])*)", "/" + found[1])
        return f"^{'/'.join([form, *sorted(set(readings))])}$"

    return UNIT.sub(lambda found: unit(found) if found[1] else found[0], stream)


def lines_of(text):
    return [line for line in text.split("\n") if line]


def as_cg(stream):
    return b"".join(converted([stream.encode()])).decode()


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        ("Give[<b a=\\]>]up, x", "^Give up/give<v># up$[<b a=\\]>], ^x/*x$"),
        ("give  up give\nup", "^give/give<v>$  ^up/*up$ ^give/give<v>$\n^up/*up$"),
        ("[[t:b]]dog[[/]]\r\n", "[[t:b]]^dog/dog<n>$[[/]]\r\n"),
        ("a\\/b \\^\\\\", "^a\\/b/a\\/b<n>$ \\^\\\\"),
        ("give\0up\0\0", "^give/give<v>$\0^up/*up$\0\0"),
        ("CAFE\u0301S", "^CAFE\u0301S/café<n><pl>$"),
    ],
)
def test_analysis(stream, expected):
    assert fstlang.parse_stream(WORDS, stream) == expected


def test_options_of_analysis():
    restored = fstlang.parse_stream(WORDS, "Dogs GIVE UP dOG", restore_case=True)
    assert restored == "^Dogs/Dog<n><pl>$ ^GIVE UP/GIVE<v># UP$ ^dOG/dog<n>$"
    assert fstlang.parse_stream(WORDS, "run", weights=True) == "^run/run<v>+it<prn><W:1.500000>/run<n><W:2.000000>$"
    assert fstlang.parse_stream(WORDS, "run", 1) == "^run/run<v>+it<prn>$"


def test_generation():
    stream = "[^x$]^Dog<n><pl>$ ^GIVE<v># UP$ ^McCoy<n>$ ^A<n>$ ^a\\/b<n>$\0^*x$ ^@y<n>$ ^z<n># q$ ^dog\\<n\\>$"
    known = "[^x$]Dogs GIVE UP McCoy ~A a\\/b\0"
    assert fstlang.generate_stream(WORDS, stream) == known + "*x \\@y #z #dog\\<n\\>"
    assert fstlang.generate_stream(WORDS, stream, marks=False) == known + "x y z dog\\<n\\>"
    assert fstlang.generate_stream(WORDS, "^@y<n>$ ^z<n># q$", keep_tags=True) == "\\@y\\<n\\> #z\\<n\\># q"


@pytest.mark.parametrize(
    "source", ['tags +N\ndefine A = "dog" "+N":""', 'define A = "dog" "+N":""', 'tags +N\ndefine A = [^ ]+ "+N":""']
)
def test_other_tags_are_written_and_read_as_apertiums(source):
    machine = fstlang.compile(source)
    assert fstlang.parse_stream(machine, "dog dog") == "^dog/dog<N>$ ^dog/dog<N>$"
    assert fstlang.generate_stream(machine, "^Dog<N>$ ^dog<V>$") == "Dog #dog"


def test_capitals_that_double_the_readings():
    machine = fstlang.compile('tags <x>\ndefine A = [a-zA-Z]+ "<x>":""')
    assert fstlang.parse_stream(machine, "AB") == "^AB/AB<x>/Ab<x>/aB<x>/ab<x>$"
    assert fstlang.parse_stream(machine, "A" * 40) == f"^{'A' * 40}/{'A' * 40}<x>$"


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        ("~de ~le chat ~de ~le arbre ~le chat ~le", "du chat de l'arbre le chat le"),
        ("~Le arbre ~LE ARBRE ~le Arbre", "L'arbre L'ARBRE l'Arbre"),
        ("~le[<b>]arbre \\[[~le a]", "l'arbre[<b>] \\[[~le a]"),
        ("x [[a]]~le[[/]] [[b]]arbre[[/]]", "x [[a; b]]l'arbre[[/]]"),
        ("~le\0arbre", "le\0arbre"),
    ],
)
def test_post_generation(stream, expected):
    assert fstlang.postgenerate(POST, stream) == expected


def test_rules_are_no_post_generator():
    with pytest.raises(fstlang.FstlangError, match="takes any letter"):
        fstlang.postgenerate(fstlang.compile('rules R { r: "~a" -> "an" / _ " a" }'), "~a apple")


def test_more_distinct_units_than_are_remembered():
    machine, numbers = fstlang.compile('tags <n>\ndefine A = [0-9]+ "<n>":""'), [*map(str, range(150_000))] * 2
    assert fstlang.parse_stream(machine, " ".join(numbers)).split() == [f"^{n}/{n}<n>$" for n in numbers]
    assert fstlang.generate_stream(machine, " ".join(f"^{n}<n>$" for n in numbers)).split() == numbers


BLANKS = [" ", " ", "\n", "[a\\]]", "[[w]]", "[[/]]", "\\$", "\0", "é" * 40]
STAGES = {
    "parse": (analyser(WORDS.transducer), ["give", " up", "cafe", "\u0301", "Dogs", ".", *BLANKS]),
    "generate": (generator(WORDS.transducer), ["^dog<n>$", "^a\\/b<n>$", "^*\\$$", *BLANKS]),
    "post": (PostGenerator(POST.transducer).feed, ["~de ", "~le", "~le ", "arbre", *BLANKS]),
}


@pytest.mark.parametrize("name", STAGES)
@given(st.data())
def test_the_output_is_the_same_however_the_input_arrives(name, drawn):
    stage, parts = STAGES[name]
    stream = "".join(drawn.draw(st.lists(st.sampled_from(parts), max_size=30)))
    size = drawn.draw(st.integers(1, 9))
    pieces = [stream[at : at + size] for at in range(0, len(stream), size)]
    assert b"".join(through(stage, pieces, "")) == b"".join(through(stage, [stream], ""))


@pytest.mark.parametrize("name", STAGES)
def test_a_superblank_of_any_length_passes_through(name):
    blank = "[" + "x\\]^" * 400_000 + "]"
    pieces = list(through(STAGES[name][0], [f", {blank},"], ""))
    assert b"".join(pieces).decode() == f", {blank},"
    assert max(map(len, pieces)) < 1_000_000
    assert b"".join(converted(pieces)).decode() == f", {blank},\n"


@pytest.mark.parametrize(
    ("call", "stream", "message"),
    [
        (fstlang.parse_stream, "dog\na/b", "stream:2: .* / has no backslash"),
        (fstlang.parse_stream, "dog [a\n\0]", "stream:1: .* blank that is not closed"),
        (fstlang.parse_stream, "\n[" + "a\n" * 500_000, "stream:2: .* blank that is not closed"),
        (fstlang.generate_stream, "\n^dog<n>", "stream:2: .* unit that is not closed"),
        (fstlang.generate_stream, "^" + "a" * 900_000 + "$", "stream:1: .* unit that is not closed"),
        (fstlang.postgenerate, "a\\", "stream:1: .* nothing follows"),
    ],
    ids=range(6),
)
def test_a_malformed_stream(call, stream, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        call(WORDS, stream)


def test_the_commands(here):
    here("a.fstl", SOURCE)
    command = [*FSTLANG, "parse", "a.fstl", "--stream"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        for given_, expected in ((b"\xef\xbb\xbfgive\0", b"^give/give<v>$\0"), (b"dog\n", b"^dog/dog<n>$\n")):
            server.stdin.write(given_)
            answer = b""
            while len(answer) < len(expected):
                answer += server.stdout.read(100) or pytest.fail("it ended")
            assert answer == expected
    assert "<stdin>:2: error: this line is not UTF-8" in run(*command[-3:], stdin=b"a\n\xff", status=1).stderr
    assert "not as json" in run(*command[-3:], "--format", "json", status=2).stderr
    assert "--post needs --stream" in run("generate", "a.fstl", "--post", status=2).stderr


def test_constraint_grammar_is_as_from_cg_conv(here):
    here("a.fstl", SOURCE)
    text = 'Run, "x" [<b>]give up a\\/b.\n'
    stream = run("parse", "a.fstl", "--stream", "--weights", stdin=text).stdout
    ours = run("parse", "a.fstl", "--stream", "--weights", "--format", "cg", stdin=text).stdout
    assert lines_of(ours) == lines_of(tool("cg-conv", "-a", stdin=stream.encode()).decode())
    odd = "^a/x<n>#y<n><pl>/<p>k<n>/b<@x><y>/z<a># q+w<b>+v<c># r/x<n>#y<n><pl>$"
    assert lines_of(as_cg(odd)) == lines_of(tool("cg-conv", "-a", stdin=odd.encode()).decode())
    here("rules.cg3", 'DELIMITERS = "<.>" ;\nSECTION\nSELECT SUB:1 (v) ;\n')
    chosen = tool("vislcg3", "-g", "rules.cg3", stdin=ours.encode()).decode()
    assert chosen.startswith('"<Run>"\n\t"it" prn W:1.500000\n\t\t"run" v\n, "\n')

    here("b.fstl", 'tags +N +V\ndefine A = "a+N#b+V":"ab" <1.5> | "ab+N":"ab" <2>')
    looked_up = run("parse", "b.fstl", "--format", "hfst", "ab").stdout
    ours = run("parse", "b.fstl", "--format", "cg", "ab").stdout
    assert lines_of(ours) == lines_of(tool("cg-conv", "-f", stdin=looked_up.encode()).decode())
    here("rules.cg3", 'DELIMITERS = "<.>" ;\nSECTION\nSELECT (<W=MAX>) ;\n')
    assert lines_of(tool("vislcg3", "-g", "rules.cg3", stdin=ours.encode()).decode()) == [
        '"<ab>"',
        '\t"ab" N <W:2.000000>',
    ]


@pytest.fixture
def command_on_path(tmp_path, monkeypatch):
    (tmp_path / "fstlang").write_text(f'#!/bin/sh\nexec {shlex.join(FSTLANG)} "$@"\n')
    (tmp_path / "fstlang").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)


@pytest.fixture
def pair():
    need_tools("lt-proc", "cg-proc", "apertium-tagger")
    if not PAIR.exists():
        absent("apertium-br-fr is not installed")


def test_the_manuals_pipeline(pair, command_on_path):
    page = (ROOT / "docs" / "running-text.md").read_text(encoding="utf-8")
    script, text, translation = re.search(r'(?s)br-fr.sh\n(.*?)```.*?echo "(.*?)".*?\n(.*?)```', page).groups()
    assert tool("sh", "-c", script, stdin=f"{text}\n".encode()).decode() == translation


def test_four_languages_agree_with_lt_proc_and_hfst_proc(command_on_path):
    cases = [data("streams", name) for name in ("breton", "catalan", "english", "kazakh")]
    done = subprocess.run([sys.executable, data("tools", "compare-streams"), *cases], capture_output=True)
    assert done.stdout.decode().endswith("4 of 4 streams agree\n"), done.stdout.decode()


def test_in_place_of_lt_proc_in_a_whole_pair(pair):
    """cg-proc, apertium-tagger and the transfer stand between our analyser and our generator."""
    binaries = [PAIR / f"br-fr.auto{name}.bin" for name in ("morf", "gen", "pgen")]
    morphology, forms, post = map(fstlang.load, binaries)
    stream = tool("apertium-destxt", stdin=data("streams", "breton", "text.txt").read_bytes())
    analysed = fstlang.parse_stream(morphology, stream.decode(), restore_case=True)
    assert in_order(analysed) == in_order(tool("lt-proc", binaries[0], stdin=stream).decode())
    assert lines_of(as_cg(analysed)) == lines_of(tool("cg-conv", "-a", stdin=analysed.encode()).decode())

    between = " ".join((PAIR.parent / "modes" / "br-fr.mode").read_text().split()).split("|")[1:-2]
    transferred = tool("sh", "-ec", "|".join(between), stdin=analysed.encode())
    for option, ours in (("-n", {"marks": False}), ("-g", {})):
        generated = fstlang.generate_stream(forms, transferred.decode(), **ours)
        assert generated == tool("lt-proc", option, binaries[1], stdin=transferred).decode()
    assert generated.count("~") > 1000
    assert (
        fstlang.postgenerate(post, generated) == tool("lt-proc", "-p", binaries[2], stdin=generated.encode()).decode()
    )


@pytest.mark.parametrize(
    ("stream", "expected"),
    [
        ("~de ~El", "del"),
        ("~De ~El", "Del"),
        ("~De ~EL", "Del"),
        ("~DE ~El", "DEL"),
        ("~DE ~el", "DEL"),
        ("~A ~El", "AL"),
        ("~y Isla", "e Isla"),
        ("[[a]]~y[[/]] [[b]]isla[[/]]", "[[a]]e[[/]] [[b]]isla[[/]]"),
    ],
)
def test_a_contraction_has_one_case(stream, expected):
    post = fstlang.compile('define A = "del ":"~de ~el " | "al ":"~a ~el " | "e i":"~y i"')
    assert fstlang.postgenerate(post, f"{stream} x") == f"{expected} x"


def test_advice_on_a_malformed_stream_suits_the_job(here):
    here("a.fstl", SOURCE)
    generating, parsing = (run(job, "a.fstl", "--stream", stdin="^a", status=1).stderr for job in ("generate", "parse"))
    assert "a unit is ^lemma<tag>$" in generating
    assert "analysed" not in generating
    assert "apertium-destxt" in parsing

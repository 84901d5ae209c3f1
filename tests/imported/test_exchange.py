from contextlib import suppress
from pathlib import Path

import pytest
from brute import machines, relation
from hypothesis import given
from peers import as_lines, foma_down, hfst_down, our_down, results_in, tool
from support import run

import fstlang
from fstlang.automata.transducer import Transducer
from fstlang.diagnostics import Source
from fstlang.formats import att, foma_binary

CLOSED = 'tags +N +PL\nflag F = x\ndefine A = ("köy" set(F = x) | "a b") "+N":"" ("+PL":"ler"<1.5> require(F))?'
OPEN = 'rules R { r: "a" -> "b" / _ # }\ndefine A = R @ [^z]*'
WORDS = ["köy+N", "köy+N+PL", "a b+N", "a b+N+PL", "ŋa", "za", "aa"]


@given(machines(cyclic=True) | machines(flags=True))
def test_our_own_exports_read_back(table):
    assert relation(att.table_in(Source("a.att", att.as_att(Transducer(table)).decode()), None), 2) == relation(
        table, 2
    )
    if not table.is_weighted:
        [back] = foma_binary.machines_in(foma_binary.as_foma_binary(Transducer(table)), "a.bin")
        assert relation(back.table, 2) == relation(table, 2)


@pytest.mark.parametrize("source", [CLOSED, OPEN], ids=["closed", "open"])
def test_foma_and_hfst_load_our_exports(here, source):
    expected = our_down(fstlang.load(here("a.fstl", source)), WORDS)
    run("export", "a.fstl", "-o", "a.att")
    assert ("no weights" in run("export", "a.fstl", "-o", "a.bin").stderr) == (source == CLOSED)
    assert hfst_down(tool("hfst-txt2fst", "a.att"), WORDS) == expected
    assert results_in(tool("flookup", "-i", "a.bin", stdin=as_lines(WORDS)), WORDS) == expected
    assert foma_down("load stack a.bin\ndefine A\nregex A .o. ?*;", WORDS) == expected
    spaceless = [word for word in WORDS if " " not in word]  # foma does not know HFST's name for a space
    assert foma_down("read att a.att", spaceless) == {word: expected[word] for word in spaceless}


def test_openfst_loads_our_export_and_we_read_its(here):
    ours = fstlang.load(here("a.fstl", CLOSED))
    run("export", "a.fstl", "--format", "openfst", "-o", "a.txt")
    run("export", "a.fstl", "-o", "b.syms")
    symbols = ["--isymbols=b.syms", "--osymbols=b.syms"]
    binary = tool("fstreverse", stdin=tool("fstreverse", stdin=tool("fstcompile", *symbols, "a.txt")))
    assert fstlang.load(here("a.att", tool("fstprint", *symbols, stdin=binary))).equivalent(ours)
    assert fstlang.load(here("b.att", tool("fstprint", stdin=binary))).equivalent(ours)
    assert "cannot express" in run("export", here("open.fstl", OPEN), "--format", "openfst", status=1).stderr


def test_we_read_what_foma_and_hfst_write(here):
    regex = '[a -> b || _ .#.] .o. ["@P.F.x@" | 0:"+Pl" % ] ?*'
    expected = foma_down(f"regex {regex};\nwrite att foma.att", WORDS)
    here("named.foma", Path("peer.bin").read_bytes())
    here("hfst.att", tool("hfst-fst2txt", stdin=tool("hfst-regexp2fst", stdin=regex.encode())))
    for name in ("peer.bin", "named.foma", "foma.att"):
        assert our_down(fstlang.load(name), WORDS) == expected, name
    assert our_down(fstlang.load("hfst.att"), WORDS) == hfst_down(tool("hfst-txt2fst", "hfst.att"), WORDS)


@pytest.mark.parametrize("backend", ["openfst-tropical", "foma"])
@pytest.mark.parametrize("regex", ['[a -> b::1.5 || _ .#.] .o. ["@P.F.x@" | 0:"+Pl" % ] ?*', "?* [a:ŋ]::2", "~?*"])
def test_we_read_hfsts_binaries(here, built, backend, regex):
    saved = tool("hfst-regexp2fst", "-f", backend, stdin=regex.encode())
    machine = fstlang.load(here("a.fst", saved))
    assert our_down(machine, WORDS) == hfst_down(saved, WORDS)
    assert machine.is_weighted == (backend != "foma" and "::" in regex)
    assert our_down(built("a.xfscript", 'regex @"a.fst";'), WORDS) == our_down(machine, WORDS)
    with pytest.raises(fstlang.FstlangError, match="more than one machine"):
        fstlang.load(here("b.fst", saved + saved))


def test_a_damaged_hfst_binary_is_refused_or_read_but_never_crashes():
    saved = tool("hfst-regexp2fst", stdin=b"a:b::1.5 ?")
    for at in range(len(saved)):
        with pytest.raises(fstlang.FstlangError):
            foma_binary.machines_in(saved[:at], "a.fst")
        for byte in b"\0\x7f\xff":
            with suppress(fstlang.FstlangError):
                foma_binary.machines_in(saved[:at] + bytes([byte]) + saved[at + 1 :], "a.fst")


@pytest.mark.parametrize(
    ("letter", "end", "upper"), [("a", "\t", "a"), ("a", "", "aε"), ("α", "\t", "αε"), ("@0@", "\t", "ε")]
)
def test_epsilon_is_empty_only_where_lt_print_wrote_it(built, letter, end, upper):
    machine = built("a.att", f"0\t1\t{letter}\tb\t0.000000{end}\n1\t2\tε\t<n>\t0.000000{end}\n2\t0.000000\n")
    assert machine.parse("b<n>") == [upper]


def test_an_empty_att_file_gets_a_warning(built):
    assert "this machine is empty" in built("a.att", "").warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.att", "0\t1\ta\ta\nx\t1\ta\ta\n", "a.att:2:1: error: this line is not in AT&T format"),
        ("a.att", "0\n--\n0\n", "more than one machine"),
        ("a.bin", "HFST", "not a network saved by foma"),
        ("a.bin", "##foma-net 1.0##\n##props##\n", "damaged"),
        ("a.bin", b"HFST\0\x09\0\0type\0SFST", "'SFST' format cannot be read"),
        ("a.bin", b"\x1f\x8b\x08", "cannot read"),
    ],
)
def test_bad_files(here, name, content, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        fstlang.load(here(name, content))


def test_lookup_formats_match_the_peers_byte_for_byte(here):
    here("a.fstl", CLOSED)
    run("export", "a.fstl", "-o", "a.bin")
    here(
        "a.hfstol",
        tool("hfst-fst2fst", "-w", stdin=tool("hfst-txt2fst", stdin=run("export", "a.fstl").stdout.encode())),
    )
    for name, command in (("flookup", ["flookup", "-i", "a.bin"]), ("hfst", ["hfst-lookup", "-q", "a.hfstol"])):
        expected = tool(*command, stdin=as_lines(WORDS)).decode()
        assert run("generate", "a.fstl", "--format", name, stdin=as_lines(WORDS)).stdout == expected
        assert run("generate", "a.fstl", "--format", name, *WORDS).stdout == expected


def test_apertium_and_constraint_grammar_streams(here):
    here("a.fstl", 'tags +N +PL <v> <p>\ndefine A = "cat+N+PL":"cats" | "a/b+N":"a/b" | "go<v>\\+to<p>":"cats"')
    assert run("parse", "a.fstl", "--format", "apertium", "cats", "a/b", "^x$").stdout == (
        "^cats/cat<N><PL>/go<v>+to<p>$\n^a\\/b/a\\/b<N>$\n^\\^x\\$/*\\^x\\$$\n"
    )
    assert run("parse", "a.fstl", "--format", "cg", "cats", 'x"').stdout == (
        '"<cats>"\n\t"cat" N PL\n\t"to" p\n\t\t"go" v\n"<x">"\n\t"x"" ?\n'
    )

from contextlib import suppress
from pathlib import Path

import pytest
from brute import machines, relation
from hypothesis import given
from peers import as_lines, foma_down, hfst_down, our_down, results_in, tool
from support import run

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.fst.transducer import Transducer
from fstlang.notations.machines import att, binaries, foma_binary

CLOSED = 'tags +N +PL\nflag F = x\ndefine A = ("köy" set(F = x) | "a b") "+N":"" ("+PL":"ler"<1.5> require(F))?'
OPEN = 'rules R { r: "a" -> "b" / _ # }\ndefine A = R @ [^z]*'
WORDS = ["köy+N", "köy+N+PL", "a b+N", "a b+N+PL", "ŋa", "za", "aa"]


@given(machines(cyclic=True) | machines(flags=True))
def test_our_own_exports_read_back(table):
    [read] = att.tables_in(Source("a.att", att.as_att(Transducer(table)).decode()), None)
    assert relation(read, 2) == relation(table, 2)
    if not table.is_weighted:
        [back] = binaries.machines_in(foma_binary.as_foma_binary(Transducer(table)), "a.bin")
        assert relation(back.table, 2) == relation(table, 2)


@pytest.mark.parametrize("source", [CLOSED, OPEN], ids=["closed", "open"])
def test_foma_and_hfst_load_our_exports(here, source):
    expected = our_down(fstlang.load(here("a.fstl", source)), WORDS)
    run("export", "a.fstl", "-o", "a.att")
    assert ("no weights" in run("export", "a.fstl", "-o", "a.bin").stderr) == (source == CLOSED)
    assert hfst_down(tool("hfst-txt2fst", "a.att"), WORDS) == expected
    assert results_in(tool("flookup", "-i", "a.bin", stdin=as_lines(WORDS)), WORDS) == expected
    assert foma_down("load stack a.bin\ndefine A\nregex A .o. ?*;", WORDS) == expected
    assert foma_down("read att a.att", WORDS) == expected


@pytest.mark.parametrize("weight", ["", "<1.5>"])
def test_a_space_on_either_side_reaches_foma_and_hfst(here, weight):
    source = f'define A = "a" (" " | " ":"x" | "y":" " | " ":"" | "":" " "z"){weight} "\\u00a0b"'
    machine, words = fstlang.load(here("a.fstl", source)), ["a \xa0b", "ay\xa0b", "az\xa0b"]
    assert run("export", "a.fstl", "-o", "a.att").stderr == ""
    assert foma_down("read att a.att", words) == our_down(machine, words)
    assert hfst_down(tool("hfst-txt2fst", "a.att"), words) == our_down(machine, words)
    assert fstlang.load("a.att").equivalent(machine)


@pytest.mark.parametrize("source", ['define A = "a\\tb"', 'symbols "a b"\ndefine A = "a b"'])
def test_white_space_that_foma_cannot_read_is_named(here, source):
    machine = fstlang.load(here("a.fstl", source))
    assert "`read att` misreads the symbol" in run("export", "a.fstl", "-o", "a.att").stderr
    assert fstlang.load("a.att").equivalent(machine)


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


@pytest.mark.parametrize("backend", ["openfst-tropical", "foma", "optimized-lookup-weighted"])
@pytest.mark.parametrize("regex", ['[a -> b::1.5 || _ .#.] .o. ["@P.F.x@" | 0:"+Pl" % ] ?*', "?* [a:ŋ]::2", "~?*"])
def test_we_read_hfsts_binaries(here, built, backend, regex):
    saved = tool("hfst-regexp2fst", stdin=regex.encode())
    machine = fstlang.load(here("a.fst", tool("hfst-fst2fst", "-f", backend, stdin=saved)))
    assert our_down(machine, WORDS) == hfst_down(saved, WORDS)
    assert machine.is_weighted == (backend != "foma" and "::" in regex)
    assert our_down(built("a.xfscript", 'regex @"a.fst";'), WORDS) == our_down(machine, WORDS)


@pytest.mark.parametrize("option", ["-w", "-O"])
@given(table=machines(cyclic=True) | machines(flags=True))
def test_optimized_lookup_holds_the_same_relation(option, table):
    saved = tool("hfst-fst2fst", option, stdin=tool("hfst-txt2fst", stdin=att.as_att(Transducer(table))))
    expected = {pair: weight * (option == "-w") for pair, weight in relation(table, 2).items()}
    assert relation(binaries.machines_in(saved, "a.hfstol")[0].table, 2) == expected


@pytest.mark.parametrize(
    ("name", "conversion"),
    [("a.hfst", ["hfst-minimize"]), ("a.hfstol", ["hfst-fst2fst", "-O"]), ("a.att", ["hfst-fst2txt"])],
)
@pytest.mark.parametrize("tag", ["+N", "<n>", "[N]"])
def test_an_analyser_and_its_generator_are_read_the_same_way_up(here, name, conversion, tag):
    generator = tool("hfst-regexp2fst", stdin=f'{{cat}} "{tag}":0 (0:"{{A}}")'.encode())
    for saved in (generator, tool("hfst-invert", stdin=generator)):
        assert fstlang.load(here(name, tool(*conversion, stdin=saved))).parse("cat") == [f"cat{tag}"]


def test_an_analyser_keeps_its_direction_in_a_script_and_as_a_later_stage(built):
    analyser = tool("hfst-regexp2fst", stdin=b'{cat} 0:"+N"')
    assert built("a.regex", "c:0 {cat}", "b.hfst", analyser).generate("ccat") == ["cat+N"]
    assert built("a.xfscript", "load stack b.hfst").generate("cat") == ["cat+N"]


def test_several_machines_in_a_file_answer_as_in_the_lookup_tools(here, built):
    tool("foma", "-q", "-f", here("a.foma", "regex a:b;\nregex b:c;\nregex c:d | x;\nsave stack a.bin\n"))
    assert our_down(fstlang.load("a.bin"), "abcx") == results_in(
        tool("flookup", "-i", "a.bin", stdin=as_lines("abcx")), "abcx"
    )
    both = tool("hfst-regexp2fst", stdin=b"a:b\na:c | x\n")
    for machine in (built("a.hfst", both), built("a.att", tool("hfst-fst2txt", stdin=both))):
        assert our_down(machine, "ax") == {"a": {"b", "c"}, "x": {"x"}}
    rules = tool("hfst-twolc", "-q", stdin=b'Alphabet a b a:b ;\nRules\n"1"\na:b => _ b ;\n"2"\na:b <= _ a ;\n')
    with pytest.raises(fstlang.FstlangError, match="each a two-level rule"):
        built("a.hfst", rules)


@pytest.mark.parametrize(
    ("text", "word", "result", "warning"),
    [
        ("0\t1\ta\t0.5\n1\t2\tb\t1.5\n2\n", "ab", ("ab", 2), ""),
        ("0 1 a 2\n1 2 b\n2\n", "ab", ("ab", 2), ""),
        ("0 1 a 2\n1\n", "a", ("2", 0), "fourth column"),
        ("0 1 49 331\n1 2 0 110 0.5\n2\n", "1", ("ŋn", 0.5), "code point"),
        ("0 1 97 0.5\n1\n", "a", ("a", 0.5), "code point"),
        ("0 1 1 12\n1\n", "1", ("12", 0), "a.syms"),
        ("0\t1\t49\t50\t0.000000\n1\t0.000000\n", "49", ("50", 0), ""),
    ],
)
def test_numbers_in_att_text(built, text, word, result, warning):
    machine = built("a.att", text)
    assert machine.generate_weighted(word) == [result]
    assert [warning in found for found in machine.warnings] == [True] * bool(warning)


@pytest.mark.parametrize("option", ["-t", "-w"])
def test_a_damaged_hfst_binary_is_refused_or_read_but_never_crashes(option):
    saved = tool("hfst-fst2fst", option, stdin=tool("hfst-regexp2fst", stdin=b"a:b::1.5 ?"))
    for at in range(len(saved)):
        with pytest.raises(fstlang.FstlangError):
            binaries.machines_in(saved[:at], "a.fst")
        for byte in b"\0\x7f\xff":
            with suppress(fstlang.FstlangError):
                binaries.machines_in(saved[:at] + bytes([byte]) + saved[at + 1 :], "a.fst")


@pytest.mark.parametrize(
    ("letter", "end", "upper"),
    [("a", "\t", "a"), ("a", "\t  ", "a"), ("a", "", "aε"), ("α", "\t", "αε"), ("@0@", "\t", "ε")],
)
def test_epsilon_is_empty_only_where_lt_print_wrote_it(built, letter, end, upper):
    machine = built("a.att", f"0\t1\t{letter}\tb\t0.000000{end}\n1\t2\tε\t<n>\t0.000000{end}\n2\t0.000000\n")
    assert machine.generate("b<n>") == [upper]
    assert len(machine.warnings) == (letter == "α")


def test_an_empty_att_file_gets_a_warning(built):
    assert "this machine is empty" in built("a.att", "").warnings[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.att", "0\t1\ta\ta\nx\t1\ta\ta\n", "a.att:2:1: error: this line is not in AT&T format"),
        ("a.att", "0 1 195 97\n1 2 164 0\n2\n", "bytes of UTF-8"),
        ("a.regex", "! nothing\n", "holds no expression"),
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


def test_the_peers_find_words_beside_a_loop_over_letters(here):
    ours = fstlang.load(
        here("a.fstl", 'tags +N +Pl\nsymbols cs\ndefine A = "malac" "+N":"sor" | "kulcs" | [a-z]+ "+Pl":"k"')
    )
    run("export", "a.fstl", "-o", "a.bin")
    expected = {"malacsor": {"malac+N"}, "macsak": {"macsa+Pl"}, "kulcs": {"kulcs"}}
    assert {word: set(ours.parse(word)) for word in expected} == expected
    assert results_in(tool("flookup", "a.bin", stdin=as_lines(expected)), expected) == expected


def test_the_peers_find_each_word_once_however_its_morphemes_split(here):
    stems = '("igaz" | "zsák" | "sz":"d" set(F = x)) ("ság" | "+N":"zs" | "+N" "om" | "+Nom":"s" require(F))'
    ours = fstlang.load(here("a.fstl", f"tags +N +Nom\nsymbols zs dz dzs\nflag F = x\ndefine A = {stems}"))
    run("export", "a.fstl", "-o", "a.bin")
    run("export", "a.fstl", "-o", "a.att")
    for side, lookup in enumerate([ours.generate, ours.parse]):
        words = sorted({pair[side] for pair in ours.pairs()})
        machine = tool("hfst-txt2fst", "a.att")
        here("a.hfstol", tool("hfst-fst2fst", "-w", stdin=tool("hfst-invert", stdin=machine) if side else machine))
        for peer in (["flookup", *["-i"][side:], "a.bin"], ["hfst-lookup", "-q", "a.hfstol"]):
            lines = filter(None, tool(*peer, stdin=as_lines(words)).decode().split("\n"))
            assert sorted(line.split("\t")[:2] for line in lines) == [[w, r] for w in words for r in sorted(lookup(w))]

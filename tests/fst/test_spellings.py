"""Lookup matches the string, however it splits into symbols or is normalised."""

import unicodedata
from itertools import product

import pytest
from brute import words
from hypothesis import given, settings
from hypothesis import strategies as st

import fstlang
from fstlang.base.symbols import nfc, nfd
from fstlang.fst import atoms
from fstlang.fst.algebra import rational
from fstlang.fst.lookup.lookup import Lookup

ACUTE, GRAVE, DOT_BELOW = "\u0301", "\u0300", "\u0323"
SYMBOL_SETS = [
    ["s", "z", "sz", "zs", "ssz", "zz"],
    ["e", "é", nfd("é"), "ẹ", ACUTE, GRAVE, DOT_BELOW, "ẹ" + ACUTE, ACUTE + DOT_BELOW],
    ["c", "h", "ch", "ḥ", "cḥ", DOT_BELOW, DOT_BELOW + "c", "ć", ACUTE + "h"],
    ["\u1112", "\u1161", "\u11ab", "하", "한", "\u1161\u11ab", "\u11ab\u1112", "하하"],
    ["क", "ि", "कि", "्", "्क", "़", "\u0958"],
]
symbol_strings = st.sampled_from(SYMBOL_SETS).flatmap(
    lambda symbols: st.lists(st.lists(st.sampled_from(symbols), min_size=1, max_size=4), min_size=1, max_size=8)
)


def both_searches(lookup, word):
    *_, thorough = lookup._fresh_parts()
    found = sorted(lookup.texts(word))
    assert found == sorted(text.decode() for text, _ in thorough(word, 0))
    return found


@settings(max_examples=300)
@given(symbol_strings, st.booleans())
def test_a_word_finds_every_path_that_spells_it(strings, with_open_branch):
    paths = [atoms.string([str(number)], symbols) for number, symbols in enumerate(strings)]
    branch = [rational.concat(atoms.string("!"), atoms.ANYTHING)] if with_open_branch else []
    table = rational.union(*paths, *branch)
    parser = Lookup(table, "lower")
    generator = Lookup(table.with_arcs(upper=table.side("lower"), lower=table.side("upper")), "upper")
    for text in map("".join, strings):
        for word in {text, nfc(text), nfd(text), text[1:], text + text}:
            expected = [str(number) for number, symbols in enumerate(strings) if nfd("".join(symbols)) == nfd(word)]
            assert both_searches(parser, word) == both_searches(generator, word) == expected


PIECES = st.sampled_from(['"c"', '"h"', '"ch"', '"x"', '"hx"', '""'])
RULES = st.lists(st.tuples(PIECES, PIECES, st.sampled_from(["", ' / _ "c"', ' / "h" _', " / # _"])), max_size=2)


@settings(max_examples=150)
@given(RULES, st.sampled_from([".*", '.* "+X":"h" "x"?', '"c" "h" | . "x":"c" "h"', '~"ch"', ". .", '([chx] | "ch")*']))
def test_whatever_an_open_machine_generates_it_parses(rules, before):
    lines = "".join(f"r{at}: {old} -> {new}{context}\n" for at, (old, new, context) in enumerate(rules) if old != new)
    cascade = f"\nrules R {{\n{lines}}}\ndefine B = A @ R" if lines else ""
    machine = fstlang.compile(f"tags +X\nsymbols ch hx\ndefine A = {before}{cascade}")
    for analysis in words(["c", "h", "x", "+X"], 3):
        for word in machine.generate(analysis):
            assert machine.accepts(analysis, word)


@given(
    st.sampled_from(["c", "h", "ch"]), st.sampled_from(["k", "", "ch", "kk"]), st.sampled_from([".*", '([ch] | "ch")*'])
)
def test_a_rule_sees_the_longest_symbols(old, new, letters):
    rule = fstlang.compile(f'symbols ch\nrules R {{ r: "{old}" -> "{new}" }}\ndefine A = {letters} @ R')
    for word in words("ch", 4):
        symbols = word.replace("ch", "X")
        expected = "".join(new if symbol == old.replace("ch", "X") else symbol for symbol in symbols)
        assert both_searches(rule.transducer.generator, word) == [expected.replace("X", "ch")]


@pytest.mark.parametrize("source", ['~"ch"', ". .", '.* - "ch"'])
def test_any_symbol_does_not_take_a_digraph_apart(source):
    machine = fstlang.compile(f'symbols ch\ndefine A = ({source}) | "hc"')
    assert machine.parse("ch") == machine.generate("ch") == []
    assert not machine.accepts("ch", "ch")
    assert machine.parse("hc") == ["hc"]


def test_all_splits_come_at_once():
    machine = fstlang.compile('symbols ng\ndefine A = ("sin" | "ngo") "+":"go" | "X":"ng" | "N":"n" "G":"g"')
    assert machine.parse_many(["singo", "ngogo", "ng"]) == [["sin+"], ["ngo+"], ["X", "NG"]]


def test_a_compound_may_have_a_digraph_at_its_seam_on_the_upper_side():
    machine = fstlang.compile('symbols ch\ndefine A = ("mac":"1" | "hen":"2" | "mach":"3" | "en":"4")+')
    assert machine.generate("machen") == ["12", "34"]


def test_a_long_run_of_overlapping_symbols():
    machine = fstlang.compile('symbols aa\ndefine A = ("":"a" | "":"aa")* "x":"b"')
    assert machine.parse("a" * 20_000 + "b") == ["x"]


@pytest.mark.parametrize("marks", list(product([ACUTE, "\u0304", DOT_BELOW], repeat=2)))
def test_a_declared_mark_keeps_its_place_among_the_others(marks):
    word = nfc("e" + "".join(marks))
    machine = fstlang.compile(f'symbols "\\u{{0304}}"\ndefine A = "{word}"')
    assert [nfc(found) for found in machine.parse(word)] == [word]


@pytest.mark.parametrize("padded", ["geese ", " geese", "\tgeese\u00a0", "gee\u200bse", "\ufeffgeese ", "gee\u00adse"])
def test_padding_does_not_hide_a_word(padded):
    machine = fstlang.compile('define A = "goose":"geese"')
    assert machine.parse(padded) == machine.parse_many([padded])[0] == ["goose"]
    assert not machine.accepts("goose", padded)
    assert not machine.invert().accepts(padded)


def test_padding_counts_where_the_machine_reads_it():
    machine = fstlang.compile('define A = "spaced":"ox " | "plain":"ox" | ""')
    assert machine.parse_many(["ox ", " ox ", "ox", " ", "o x", "o\u200cx"]) == [
        *(["spaced"], ["spaced"], ["plain"]),
        *([], [], []),
    ]
    assert fstlang.compile('rules R { r: "a" -> "b" }').generate(" a\u200b") == [" b\u200b"]


MARKED_WORDS = ["किताब", "हिन्दी", "ẹ̀kọ́", nfd("ẹ̀kọ́"), "ɔ̃"]


def test_a_word_character_includes_its_marks():
    letters, others = fstlang.compile(r'define A = re"\w+"'), fstlang.compile(r'define A = re"\W"')
    listed = " | ".join(f'"{word}"' for word in MARKED_WORDS)
    bounded = fstlang.compile(rf'define A = ({listed}) & re"\b\w+\b"')
    rule = fstlang.compile(r'rules R { r: re"\w" -> "x" }')
    for word in MARKED_WORDS:
        assert letters.parse(word) == bounded.parse(word) == [nfc(word)]
        assert [match.text for match in fstlang.search(letters, f"({word})")] == [word]
        assert fstlang.search(others, word) == []
        length = sum(unicodedata.category(character)[0] != "M" for character in word)
        assert rule.generate(word + "❤️") == ["x" * length + "❤️"]

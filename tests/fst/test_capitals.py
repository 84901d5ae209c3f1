"""`capitals(a)` is a relation like any other, of which generating sees only `a`."""

import operator

import pytest
from brute import words
from hypothesis import given
from hypothesis import strategies as st
from peers import hfst_down, results_in, tool
from support import run

import fstlang
from fstlang.base.symbols import nfd

TYPED = words("abAB", 2)


def plain(entries):
    pairs = {(entry, entry) for entry in entries}
    return " | ".join(f'"{entry}"' for entry in entries), pairs, pairs


def with_capitals(grammar):
    source, parsed, generated = grammar
    more = {(upper, form) for upper, lower in parsed for form in (lower.upper(), lower[:1].upper() + lower[1:])}
    return f"capitals({source})", parsed | more, generated


BINARY = {
    "({}) | ({})": operator.or_,
    "({}) & ({})": operator.and_,
    "({}) - ({})": operator.sub,
    "({}) ({})": lambda a, b: {(u + v, x + y) for u, x in a for v, y in b},
    "({}) @ ({})": lambda a, b: {(u, y) for u, x in a for v, y in b if x == v},
}


def combined(form, first, second):
    return form.format(first[0], second[0]), *(BINARY[form](first[at], second[at]) for at in (1, 2))


def inverted(grammar):
    source, parsed, generated = grammar
    return f"invert({source})", {pair[::-1] for pair in generated}, {pair[::-1] for pair in parsed}


def reversed_(grammar):
    return f"reverse({grammar[0]})", *({(u[::-1], w[::-1]) for u, w in pairs} for pairs in grammar[1:])


def lower(grammar):
    pairs = {(word, word) for _, word in grammar[1]}
    return f"lower({grammar[0]})", pairs, pairs


entries = st.lists(st.sampled_from(["a", "b", "ab", "Ab", "A", "aB"]), min_size=1, max_size=3).map(plain)
grammars = st.recursive(
    entries | entries.map(with_capitals),
    lambda inner: (
        st.builds(combined, st.sampled_from(sorted(BINARY)), inner, inner)
        | st.one_of(inner.map(change) for change in (with_capitals, inverted, reversed_, lower))
    ),
    max_leaves=4,
)


@given(grammars)
def test_every_operation_means_what_it_says(grammar):
    source, parsed, generated = grammar
    machine = fstlang.compile(f"define A = {source}")
    for same in (machine, machine.eliminate_flags().minimize(), fstlang.Machine.from_networkx(machine.copy())):
        assert machine.equivalent(same)
        for word in {*TYPED, *(side for pair in parsed | generated for side in pair)}:
            assert set(same.parse(word)) == {upper for upper, lower in parsed if lower == word}
            assert set(same.generate(word)) == {lower for upper, lower in generated if upper == word}
    assert {pair[:2] for pair in machine.pairs()} == generated


@pytest.mark.parametrize("typed", [str, nfd])
def test_full_case_mappings(typed):
    entries = {
        "İstanbul": "istanbul",
        "ISLAK": "ıslak",
        "IĞDIR": "Iğdır",
        "ΟΔΌΣ": "οδός",
        "ΟΔΟΣ": "οδός",
        "ÉLAN": "élan",
        "STRASSE": "straße",
        "STRAẞE": "straße",
        "MCCOY": "McCoy",
        "IJs": "ijs",
        "ǅep": "ǆep",
        "Chata": "chata",
        "CHATA": "chata",
        "Ɔ̃": "ɔ̃",
    }
    listed = " | ".join(f'"{entry}"' for entry in entries.values())
    machine = fstlang.compile(f"symbols ch\ndefine A = capitals({listed})")
    assert machine.parse_many(map(typed, entries)) == [[entry] for entry in entries.values()]
    assert machine.parse_many(["mccoy", "cHATA", "ChATA"]) == [[], [], []]


def test_an_open_machine():
    machine = fstlang.compile('define A = capitals(.* "+X":"s")')
    assert set(machine.parse("Жs")) == {"Ж+X", "ж+X"}
    assert "жж+X" in machine.parse("ЖЖS")
    assert machine.generate("ж+X") == ["жs"]


def test_where_a_set_of_strings_is_wanted():
    rule = fstlang.compile('rules R {\n a: "." -> "" / capitals("mr") _\n b: capitals("mr") -> "mister"\n}')
    assert rule.generate_many(["Mr.", "MR.", "mR."]) == [["mister"], ["mister"], ["mR."]]
    assert fstlang.compile('define A = ~capitals("no")').parse_many(["No", "nO"]) == [[], ["nO"]]
    crossed = fstlang.compile('define A = "1":capitals("one")')
    assert (crossed.parse("ONE"), crossed.generate("1")) == (["1"], ["one"])
    assert [match.text for match in fstlang.search(crossed, "One oNe ONE")] == ["One", "ONE"]


def test_exports_answer_alike(here):
    here("g.fstl", 'define A = capitals("goose":"geese") | "mm"')
    expected = {"Geese": {"goose"}, "GEESE": {"goose"}, "geese": {"goose"}, "MM": set()}
    for name in ("g.att", "g.bin"):
        run("export", "g.fstl", "-o", name)
        assert fstlang.load(name).equivalent(fstlang.load("g.fstl"))
    assert results_in(tool("flookup", "g.bin", stdin="\n".join([*expected, ""]).encode()), expected) == expected
    assert results_in(tool("flookup", "-i", "g.bin", stdin=b"goose\n"), ["goose"]) == {"goose": {"geese"}}
    generator = tool("hfst-txt2fst", "g.att")
    assert hfst_down(tool("hfst-invert", stdin=generator), expected) == expected
    assert hfst_down(generator, ["goose"]) == {"goose": {"geese"}}

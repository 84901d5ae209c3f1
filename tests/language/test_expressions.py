import re
from itertools import product

import pytest
from brute import words
from hypothesis import given
from hypothesis import strategies as st
from support import errors_of

import fstlang
from fstlang.base.symbols import Inventory
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.language.patterns import compile_pattern


@pytest.mark.parametrize(
    ("loose", "bracketed"),
    [
        ('"a":"b"*', '("a":"b")*'),
        ('~"a"*', '~("a"*)'),
        ('~"a" "b"', '(~"a") "b"'),
        ('"a" "b" & "a" .', '("a" "b") & ("a" .)'),
        ('[abc] - "a" & [ab] - "c"', '(([abc] - "a") & [ab]) - "c"'),
        ('"a" | "b" - "a"', '"a" | ("b" - "a")'),
        ('"a" | "b" @ "b":"c" | "a":"d"', '("a" | "b") @ ("b":"c" | "a":"d")'),
        ('"a"{2,3} "b"{2} "c"{1,} "d"{,1}', '"aa" "a"? "bb" "c"+ "d"?'),
        ('"a" "b"<0.5>*', '"a" (("b"<0.5>)*)'),
        ('"a"\n  | "b" |\n "c" // comment\n\n  @ ("c"\n  .*)', '"c"'),
        ('upper("a":"b") lower("a":"b") invert("a":"b") reverse("ab")', '"ab" "b":"a" "ba"'),
        ('prefer("a":"x", [ab]:"y")', '"a":"x" | "b":"y"'),
        ('ignore("ab", "-")', '"-"* "a" "-"* "b" "-"*'),
        (r'[a\-\]^] "\"\\\u00e9"', r'("a" | "-" | "]" | "^") "\"" "\\" "é"'),
        ('"a10"', '"a" "1" "0"'),
    ],
)
def test_notation(loose, bracketed):
    assert fstlang.compile(f"define A = {loose}").equivalent(fstlang.compile(f"define A = {bracketed}"))


def test_names_may_come_in_any_order_and_in_any_script():
    source = 'define Pair(x, y) = x y x\ndefine upper = [A-Z]\ndefine Word = Pair(स्वर, upper(upper))\ndefine स्वर = "a"'
    assert fstlang.compile(source, name="Word").parse_many(["aQa", "aa"]) == [["aQa"], []]


def test_a_textbook_diagram_with_lexicons_on_its_arcs():
    source = """
        lexicon Stem { cat }
        fst Nouns {
            start 0
            final 1 <1>, 2
            0 -> 1 on Stem
            1 -> 2 on "s" | "z"
        }"""
    assert fstlang.compile(source).best(5) == [("cats", "cats", 0), ("catz", "catz", 0), ("cat", "cat", 1)]


def test_lexicon_entries():
    source = 'tags +N\nsymbols {A} <n>\nlexicon L {\n a10 // zero\n "a:b"+N : l{A}r <2>\n'
    source += ' x<n><-1>\n :s\n test\n "}"\n a/b\n}'
    assert sorted(fstlang.compile(source).pairs()) == [
        ("", "s", 0),
        ("a/b", "a/b", 0),
        ("a10", "a10", 0),
        ("a:b+N", "l{A}r", 2),
        ("test", "test", 0),
        ("x<n>", "x<n>", -1),
        ("}", "}", 0),
    ]


patterns = st.recursive(
    st.sampled_from(["a", "b", ".", "[ab]", "[^a]", r"\d", r"\s", r"\S", r"(?a:\W)", r"[\d-]", "^", "$", "(?i:A)", ""]),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(["*", "+", "?", "{2}", "{1,2}", "*?"])),
    ),
    max_leaves=6,
)


@given(patterns, st.sampled_from(["", r"\b", r"\B"]), patterns)
def test_patterns_match_what_python_matches(first, anchor, second):
    pattern = "(?a)" * bool(anchor) + first + anchor + second
    machine = fstlang.compile(f'define A = re"{pattern}"')
    for word in words("ab٣ ", 3)[bool(anchor) :]:  # Python versions differ on \B in the empty string
        assert machine.accepts(word) == bool(re.fullmatch(pattern, word)), word


@pytest.mark.parametrize(
    "pattern",
    [
        *(
            r"[]a]b",
            r"[^]a]",
            r"[a-]",
            r"[a\-c]",
            r"[--a]",
            r"[\b\141]",
            r"\x61\u0062?",
            r"\141\040",
            r"a{,2}",
            r"a{,}",
        ),
        *(r"a{}", r"a{b", r"a{1,2}?b", r"a??b", r"(?P<x>a|)b", r"a(?#c\))*", r"\N{HYPHEN-MINUS}", r"\]\{\ "),
        *(r"(?x) a [ ] \  # b", r"(?x:a b) a", r"(?i)a(?-i:a)", r"(?i)[^a]", r"(?is:A.)", r"[^\Wa]", r"a|", r"()"),
    ],
)
def test_corners_of_the_notation_of_patterns(pattern):
    machine = fstlang.compile(f'define A = re"{pattern}"')
    for word in words("aAb-]{} \b", 3):
        assert machine.accepts(word) == bool(re.fullmatch(pattern, word)), word


@pytest.mark.parametrize("pattern", ["(?i)kulcs", "(?i)KULCS", "kul(?i:Cs)", "kulcs|kulcz", "kulc(?:s)", "(?i)x|kulcs"])
def test_a_pattern_matches_the_declared_letters_that_it_spells(pattern):
    assert fstlang.compile(f'symbols cs\ndefine A = "kulcs" @ re"{pattern}"').generate("kulcs") == ["kulcs"]


@given(st.text("cszCSx̨", min_size=1, max_size=4).filter(lambda text: text[0].isalpha()))
def test_ignoring_case_gives_each_spelling_as_text_is_split(text):
    inventory = Inventory(["cs", "Cs", "sz", "zs", "SZ", "csz"])
    spellings = product(*({letter.lower(), letter.upper()} for letter in text))
    table = compile_pattern(f"(?i){text}", inventory)
    expected = {tuple(inventory.split("".join(spelling))) for spelling in spellings}
    assert {tuple(upper) for upper, _ in finite_pairs(table, "it")} == expected


def test_word_characters_of_every_script():
    assert fstlang.compile(r'define A = re"\w+"').parse_many(["é漢_9", "a-b"]) == [["é漢_9"], []]


@pytest.mark.parametrize("pattern", [r"(a)\1", "a(?=b)", "a(", "a*+"])
def test_patterns_that_are_not_regular_or_malformed(pattern):
    [error] = errors_of(f'define A = re"{pattern}"')
    assert (error.place.column, bool(error.hint)) == (12, True)


def test_imports(here):
    here("lib/nouns.fstl", 'tags +N\nlexicon Stem from "stems.tsv"\ndefine Noun = Stem "+N":""\ndefine Twice(x) = x x')
    here("lib/stems.tsv", "cat\n")
    here("lib/verbs.fstl", 'define Stem = "go"')
    main = here("main.fstl", 'import "lib/nouns.fstl"\nimport "lib/verbs.fstl" as v\ndefine A = Twice(Noun | v.Stem)')
    assert fstlang.load(main).parse("catgo") == ["cat+Ngo"]
    assert fstlang.load(main, name="v.Stem").parse("go") == ["go"]
    both = 'import "lib/nouns.fstl"\nimport "lib/verbs.fstl"\n'
    assert "defined both at" in errors_of(both + "define A = Stem")[0].message
    assert fstlang.compile(both + 'define Stem = "own"').parse("own") == ["own"]
    assert "+V is not declared" in errors_of(both + 'define A = "+V"')[0].message


def test_a_compiled_file_can_be_imported(here):
    fstlang.save(fstlang.compile('tags +N\ndefine Noun = "cat+N":"cat"'), "nouns.fstc")
    assert fstlang.compile('import "nouns.fstc"\ndefine A = (.* "+N") @ Noun').parse("cat") == ["cat+N"]


def test_an_import_cycle_is_an_error(here):
    here("a.fstl", 'import "b.fstl"\ndefine A = "a"')
    here("b.fstl", 'import "a.fstl"')
    with pytest.raises(fstlang.FstlangError, match=r"b.fstl:1:8: error: a.fstl imports itself"):
        fstlang.load("a.fstl")


def test_a_lexicon_used_several_times_is_compiled_once(monkeypatch):
    from fstlang.fst import atoms

    calls = []
    original = atoms.word_lists
    monkeypatch.setattr(atoms, "word_lists", lambda *arguments: calls.append(1) or original(*arguments))
    machine = fstlang.compile("lexicon L { a }\ndefine F(x) = x L\nmorphotactics M {\n L L\n F(L) L\n}")
    assert (machine.parse("aaa"), len(calls)) == (["aaa"], 1)

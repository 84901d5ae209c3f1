import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import errors_of

import fstlang

NOUNS = """tags +N +SG +PL +PRON
lexicon Noun {
    talo [class = 1]
    valo [class = 1]
    kala [class = 9]
    sana [class = 9]
    aika [class = 9, plural = aje]
}
rules AtoO { r: "a" -> "o" / _ # }
paradigm Talo for Noun where class = 1 {
    stem plural = stem
    +N+SG : stem
    +N+PL : plural "^jA"
}
paradigm Kala like Talo for Noun where class = 9 { stem plural = stem @ AtoO }
rules Spelling {
    a: "A" -> "a"
    seam: "^" -> ""
}
define Nouns = (Talo | Kala | "se+PRON":"se") @ Spelling
"""


def test_a_guess_is_like_the_stems_that_end_alike():
    machine = fstlang.compile(NOUNS + "define A = fallback(Nouns, guess(Nouns, Noun))")
    assert machine.parse("paloja")[0] == "palo+N+PL+GUESS"
    assert machine.parse("kanoja")[0] == "kana+N+PL+GUESS"
    assert machine.parse("taloja") == ["talo+N+PL"]
    assert machine.generate("kana+N+PL+GUESS")[0] == "kanoja"


def test_any_letters_but_no_signs_make_a_stem():
    machine = fstlang.compile(NOUNS + "define A = guess(Nouns, Noun)")
    assert machine.parse("Žürichja")[0] == "Žürich+N+PL+GUESS"
    assert machine.parse("se") == ["se+N+SG+GUESS"]
    assert machine.parse_many(["", "a b", "a,", "12", "a^", "a+N"]) == [[]] * 6
    assert all("A" not in analysis for analysis in machine.parse("papaja"))


@given(st.text("aokl", min_size=1, max_size=5))
def test_a_guesser_holds_the_words_of_any_stem_in_any_class(stem):
    listed = NOUNS.replace("valo [class = 1]", f"{stem} [class = 1]\n{stem} [class = 9]")
    expected = fstlang.compile(listed).generate(f"{stem}+N+PL")
    assert set(GUESSER.generate(f"{stem}+N+PL+GUESS")) == set(expected)


GUESSER = fstlang.compile(NOUNS + "define A = guess(Nouns, Noun)")


@given(*[st.lists(st.tuples(st.text("ab", max_size=2), st.text("ab", max_size=2)), min_size=1, max_size=4)] * 2)
def test_fallback_answers_only_the_words_that_the_first_does_not(first, second):
    a, b = (" | ".join(f'"{upper}":"{lower}"' for upper, lower in pairs) for pairs in (first, second))
    expected = {*first, *(pair for pair in second if pair[1] not in dict(map(reversed, first)))}
    assert {pair[:2] for pair in fstlang.compile(f"define A = fallback({a}, {b})").pairs()} == expected


def test_a_compound_has_one_guessed_member():
    source = 'tags +PL\nlexicon L {\nsun\nflower\n}\ndefine W = L ("-" L)* "+PL":"s"\ndefine A = guess(W, L)'
    machine = fstlang.compile(source)
    assert machine.parse_many(["sun-hats", "hat-suns", "hat-hats"]) == [["sun-hat+PL+GUESS"], ["hat-sun+PL+GUESS"], []]


def test_rules_with_conditions_are_guessed_too():
    source = """lexicon L {
        katu [soft]
        auto
    }
    rules R { r: "t" -> "d" / _ . "n" # if soft }
    define A = guess(L "":"n" @ R, L)"""
    assert fstlang.compile(source).parse("sadun")[0] == "satu+GUESS"


LEXC = """Multichar_Symbols +N +Sg +Pl +Adv @P.X.Y@ @R.X.Y@
LEXICON Root
Noun-stems ;
soon+Adv:soon # ;
LEXICON Noun-stems
@P.X.Y@cat+N:@P.X.Y@cat S ;
@P.X.Y@city+N:@P.X.Y@citi Es ;
LEXICON S
+Sg:0 # ;
@R.X.Y@+Pl:@R.X.Y@s # ;
LEXICON Es
+Pl:es # ;
"""
LEXD = "PATTERNS\nNoun Number\nLEXICON Noun\ncat<n>:cat\ncity<n>:citie\nLEXICON Number\n<pl>:s\n"


@pytest.mark.parametrize(
    ("name", "text", "source", "tags"),
    [
        ("a.lexc", LEXC, 'import "a.lexc"\ndefine A = guess(Root, Noun_stems)', "+N+Pl"),
        ("a.lexc", LEXC, 'import "a.lexc" as x\ndefine A = guess(x.Root, "Noun-stems")', "+N+Pl"),
        ("a.lexd", LEXD, 'import "a.lexd"\ndefine A = guess(PATTERNS, Noun)', "<n><pl>"),
    ],
)
def test_an_imported_grammar_is_guessed_by_its_stem_lexicons(here, name, text, source, tags):
    here(name, text)
    machine = fstlang.compile(source)
    assert machine.parse("bats")[0] == f"bat{tags}+GUESS"
    assert machine.parse("parties")[0] == f"party{tags}+GUESS"
    assert not any("Adv" in analysis for analysis in machine.parse("soon"))
    assert "no lexicon Verb" in errors_of(source.rpartition(",")[0] + ", Verb)")[0].message


@pytest.mark.parametrize("form", ['stem "-" stem', 'reduplicate(stem, "-")'])
def test_a_copied_stem_is_said_not_to_be_guessed(form):
    source = f"tags +SG +PL\nlexicon L {{ buku }}\nparadigm P for L {{\n+SG : stem\n+PL : {form}\n}}\n"
    with pytest.warns(fstlang.FstlangWarning, match="not guessed"):
        assert fstlang.compile(source + "define A = guess(P, L)").parse("orang") == ["orang+SG+GUESS"]


def test_a_lexicon_that_the_grammar_does_not_use_is_an_error():
    assert "no stem from those lexicons" in errors_of(NOUNS + "lexicon V { x }\ndefine A = guess(Nouns, V)")[0].message

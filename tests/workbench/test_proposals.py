import json

import pytest
from support import run

import fstlang

PARADIGMS = """tags +SG +PL
paradigm Talo for Noun where class = 1 {
    +SG : stem
    +PL : stem "ja"
}
paradigm Kala like Talo for Noun where class = 9 { +PL : (stem @ .* "a":"o") "ja" }
define Nouns = Talo | Kala
define Analyser = capitals(fallback(Nouns, guess(Nouns, Noun)))
"""
LEXC = "Multichar_Symbols +N +Pl\nLEXICON Root\nNoun ;\nLEXICON Noun\ncat+N:cat S ; ! an animal\ncity+N:citi Es ;\n"
LEXC += "LEXICON S\n# ;\n+Pl:s # ;\nLEXICON Es\n+Pl:es # ;\n"


def coverage(text, *options):
    return json.loads(run("coverage", "a.fstl", "--format", "json", *options, stdin=text).stdout)


@pytest.mark.parametrize(
    ("lexicon", "table", "rows"),
    [
        ('from "a.tsv"', "gloss;form;class\nhouse;talo;1\nfish;kala;9\nword;sana;9\n", [";kana;9", ";palo;1"]),
        (
            'from "a.tsv" { form = W  class = I re"\\d" }',
            "W\tN\tI\ntalo\tx\t1*\nsana\ty\t9\n",
            ["kana\t\t9", "palo\t\t1*"],
        ),
        ("{\ntalo [class = 1, gloss = house]\nsana [class = 9]\n}", "", ["kana [class = 9]", "palo [class = 1]"]),
    ],
)
def test_proposed_rows_make_the_words_known(here, lexicon, table, rows):
    here("a.tsv", table)
    here("a.fstl", f"lexicon Noun {lexicon}\n{PARADIGMS}")
    text = "Talo kanoja kanoja kana paloja palo"
    found = coverage(text)
    assert (round(found["token coverage %"]), round(found["guessed tokens %"])) == (17, 83)
    assert [proposal["row"] for proposal in found["proposed"]] == rows
    assert "\n".join(rows) in run("coverage", "a.fstl", stdin=text).stdout
    here("a.tsv", table + "\n".join(rows))
    here(
        "a.fstl", f"lexicon Noun {lexicon if table else lexicon.replace('}', chr(10).join([*rows, '}']))}\n{PARADIGMS}"
    )
    assert coverage(text)["token coverage %"] == 100


def test_a_lexc_grammar_gets_lines_of_lexc(here):
    here("a.lexc", LEXC)
    here("a.fstl", 'import "a.lexc"\ndefine A = fallback(Root, guess(Root, Noun))')
    assert [found["row"] for found in coverage("bats bats parties")["proposed"]] == [
        "bat+N:bat S ;",
        "party+N:parti Es ;",
    ]


def test_without_its_sources_a_guesser_is_still_counted(here):
    fstlang.save(fstlang.compile("lexicon Noun {\ntalo [class = 1]\nsana [class = 9]\n}\n" + PARADIGMS), "a.fstc")
    done = run("coverage", "a.fstc", "--format", "json", stdin="taloja paloja")
    assert json.loads(done.stdout)["guessed types %"] == 50 and "new rows need the grammar's sources" in done.stderr


def test_one_row_serves_all_the_forms_of_a_word_whatever_their_case(here):
    cells = 'paradigm N for W where class = n {\n+SG : stem\n+PL : "ma" stem\n}\n'
    cells += "paradigm V for W where class = v { +IMP : stem }"
    lexicon = "lexicon W {\ntunda [class = n]\nsafiri [class = v]\nhubiri [class = v]\n}"
    here("a.fstl", f"tags +SG +PL +IMP\n{lexicon}\n{cells}\ndefine A = fallback(N | V, guess(N | V, W))")
    [proposal] = coverage("Gari gari magari. Magari")["proposed"]
    assert proposal["row"] == "gari [class = n]" and len(proposal["words"]) == 4

"""Rules against Python's re, over sentences whose words have one-letter tags."""

import pytest
from hypothesis import given
from random_patterns import PAIR, contexts, holds, texts, written

import fstlang
from fstlang.models.tagger.exports import write


@given(contexts, texts)
def test_a_rule_changes_just_the_words_in_its_contexts(places, sentences):
    tagger = fstlang.compile(
        f"{PAIR}tagger T {{ lexicon {{ a: A\n b: B\n c: C }} rules {{ A -> C / {written(places)} }} }}"
    )
    expected = [["C" if t == "A" and holds(places, s, at, at + 1) else t for at, t in enumerate(s)] for s in sentences]
    assert tagger.labels_many([list(text.lower()) for text in sentences]) == expected
    if not tagger.gazetteers.keys() & {"in(Pair)"}:
        again = fstlang.compile(write(tagger).decode())
        assert again.labels_many([list(text.lower()) for text in sentences]) == expected


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("remove A | B", "AB B AB"),
        ("remove A\n remove B", "B B B"),
        ("select C", "AB B AB"),
        ("select A / B _", "AB B A"),
        ("remove B / _ only(B)", "A B AB"),
        ("remove B / ~A _", "AB B A"),
        ("A -> B / # _", "B B AB"),
        ('remove B & "x" / _ #', "AB B A"),
    ],
)
def test_rules_narrow_readings_and_never_take_the_last(rules, left):
    tagger = fstlang.compile(f"tagger T {{ tags = C  lexicon {{ x: A B\n y: B }} rules {{ {rules} }} }}")
    assert " ".join("".join(r.tag for r in readings) for readings in tagger.readings(["x", "y", "x"])) == left


def test_rules_repeat_only_if_asked():
    source = "tagger T {{ repeat = {}  lexicon {{ x: A B\n y: B }} rules {{ select B / only(B) _ }} }}"
    assert fstlang.compile(source.format("false")).labels_many([list("yxxx")]) == [list("BBAA")]
    assert fstlang.compile(source.format("true")).labels_many([list("yxxx")]) == [list("BBBB")]


def test_rules_choose_among_analyses():
    tagger = fstlang.compile("""
        symbols <n> <v> <past>
        define M = "saw" "<n>":"" | "see<v><past>":"saw" | "saw" "<v>":"" | "i" "<n>":""
        tagger T { morphology = M  default = X  rules {
            select has("<v>") / # . _
            select lemma("see") / "i" _
        } }""")
    assert tagger.analyse(["i", "saw", "it"])[1:] == [("<v><past>", "see", "see<v><past>"), ("X", "it", "")]


def test_a_rule_may_bring_in_one_more_tag_of_a_standard_set():
    source = "tagger T {{\n lexicon {{ to: TO }}\n default = NN\n rules {{ NN -> {} / TO _ }}\n}}"
    assert fstlang.compile(source.format("VB")).tag(["to", "race"]) == [("to", "TO"), ("race", "VB")]
    with pytest.raises(fstlang.FstlangError, match="tags = VERB"):
        fstlang.compile(source.format("VERB"))

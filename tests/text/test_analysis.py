"""One analysis has one lemma, whoever asks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from peers import tool
from support import run

import fstlang
from fstlang.output.table import Formatter
from fstlang.text.analysis import TagSet
from fstlang.text.units import Cohort

TAGS = TagSet(["+N", "+SG", "+PL", "+CONTR", "Neg+", "<n>", "<v>", "<cmp>", "{A}", "ch"])


@pytest.mark.parametrize(
    ("text", "lemma", "tags"),
    [
        ("fox+N+PL", "fox", "+N +PL"),
        ("Neg+ch{A}+N", "ch{A}", "Neg+ +N"),
        ("he+CONTR=be", "he", "+CONTR"),
        ("sun+N+SG#flower+N+PL", "sun#flower", "+N +PL"),
        ("sun+N+SGflower+N+PL", "sunflower", "+N +PL"),
        ("hus<n><cmp>+båt<n>", "hus+båt", "<n>"),
        ("ev<n>+e<v>", "ev", "<n> <v>"),
        ("take<v># out", "take# out", "<v>"),
        ("c++", "c++", ""),
        ("++N", "+", "+N"),
        ("=+N", "=", "+N"),
    ],
)
def test_lemma_and_tags(text, lemma, tags):
    assert TAGS.analysis(text)[:3] == (text, lemma, tuple(tags.split()))


def test_tags_that_are_spelt_out():
    assert [TagSet([]).analysis(text)[1:3] for text in ("cat+N+3Sg", "c++", "go<v>")] == [
        ("cat", ("+N", "+3Sg")),
        ("c++", ()),
        ("go", ("<v>",)),
    ]


@given(st.lists(st.sampled_from(["a", "+", "=", "#", " ", "+N", "<n>", "<cmp>"]), max_size=8).map("".join))
def test_the_parts_lose_nothing(text):
    parts, runs = TAGS.analysis(text).parts, TAGS.runs(text)
    assert "".join(part.boundary + part.lemma for part in parts) == "".join(runs[::2])
    assert [tag for part in parts for tag in part.tags] == runs[1::2]


def written(format_name, word, results):
    out = Formatter(format_name)
    out.tag_set = TAGS
    return out(Cohort(word, results))


def test_readings_are_those_of_cg_conv():
    results = [(text, 0) for text in ("take<v># out", "x<n>+y<v>", "<n>go<v>", '"<n>', "a/b\\<n>", "a<v>+it<n># up")]
    converted = tool("cg-conv", "-a", stdin=written("apertium", 'a"', results).encode()).decode()
    ours = written("cg", 'a"', results)
    assert [sorted(line.split(" ")) for line in ours.strip().split("\n")] == [
        sorted(line.split(" ")) for line in converted.strip().split("\n")
    ]


@pytest.mark.parametrize(("word", "lemma"), [("he's", "he"), ("sunflowers", "sun#flower")])
def test_all_tools_agree(here, word, lemma):
    source = f"""tags +N +SG +PL +CONTR
    define M = "he" "+CONTR=be":"'s" | ("sun" "+N+SG#":"")? "flower" "+N+PL":"s"
    tagger T {{ method = rules  morphology = M }}
    grammar G over M {{ S -> head:word("{lemma}") }}
    """
    here("g.fstl", source)
    assert run("stem", "--lemma", "--model", "g.fstl", "--use", "M", "--tokenized", word).stdout == f"{word}\t{lemma}\n"
    assert fstlang.compile(source, name="T").analyse([word])[0].lemma == lemma
    grammar = fstlang.compile(source)
    assert grammar.best([word]).dependencies()[0].lemma == lemma
    assert list(grammar.generate()) == [word]

"""The English tagger, names, speller and pipeline, as a newcomer meets them and on outside data."""

import json
from pathlib import Path

import pytest
from support import data, need_module, run

import fstlang

TEXT = """Dr. Lee's well-known firm didn't pay $1,200.50 (or 5%) on 3/4/2021, did it? :) See www.example.org!
"I cannot believe it," she said... Zoë’s naïve café 東京 😀 #tag a|b
THE END is near; whose are these, and which ones did you give to them yourselves?
Thes thed whens whened whiches whosed nevers nothings nots evers anothers ours Thes Never Ever Another The Which Not.
"""


@pytest.fixture(scope="module")
def tagger():
    return fstlang.Tagger.load("english")


@pytest.mark.parametrize(
    "tagged",
    [
        "My/PRP$ name/NN is/VBZ Johann/NNP",
        "Does/VBZ that/DT flight/NN serve/VB dinner/NN ?/.",
        "Janet/NNP will/MD back/VB the/DT bill/NN",
        "She/PRP promised/VBD to/TO back/VB the/DT bill/NN",
        "There/EX are/VBP 70/CD children/NNS there/RB",
        "I/PRP thought/VBD that/IN your/PRP$ flight/NN was/VBD earlier/JJR",
        "The/DT dog/NN that/WDT barked/VBD has/VBZ gone/VBN",
        "John/NNP 's/POS cat/NN ca/MD n't/RB swim/VB",
        "The/DT zoodles/NNS were/VBD blorfing/VBG frabjously/RB",
    ],
)
def test_textbook_sentences(tagger, tagged):
    pairs = [tuple(token.split("/")) for token in tagged.split()]
    assert tagger.in_columns(["xpos"]).tag([word for word, _ in pairs]) == pairs


def test_a_sentence_is_tagged_alike_in_any_batch(tagger):
    sentences = [[token.text for token in tokens] for tokens in fstlang.sentences(TEXT)]
    assert tagger.annotate_many([*sentences, []]) == [*map(tagger.annotate, sentences), []]


def test_the_analyser_itself_does_not_guess():
    assert run("parse", "english", "foxs", "Johann").stdout == "foxs\t+?\nJohann\t+?\n"


def test_a_file_named_english_comes_before_the_shipped_tagger(here):
    here("t.fstl", "tagger T { default = X }")
    run("compile", "t.fstl", "-o", "t.fstc")
    Path("t.fstc").rename("english")
    assert run("tag", "english", "a").stdout == "a\tX\n\n"


def test_lemmas_follow_the_context():
    printed = run("stem", "--lemma", stdin="saw\nShe left the leaves\nHe leaves\n").stdout.splitlines()
    assert printed == ["saw\tsaw", "saw\tsee", "She left the leaves\tshe leave the leaf", "He leaves\the leave"]


def test_the_columns_are_valid_english(here):
    """The heads are made up, so faults of syntax are passed over."""
    lines = [line.split("\t") for line in run("tag", "english", "--format", "conllu", stdin=TEXT).stdout.split("\n")]
    for cells in (cells for cells in lines if cells[0].isdigit()):
        assert "_" not in cells[2:5], cells
        cells[6:8] = ("0", "root") if cells[0] == "1" else ("1", "dep")
    here("out.conllu", "\n".join(map("\t".join, lines)))
    validator = need_module("udtools.validator").Validator(lang="en", level=5, output=None)
    faults = validator.validate_files(["out.conllu"]).error_tracker
    assert [str(fault) for fault in faults if fault.is_error() and "SYNTAX" not in str(fault).upper()] == []


def test_accuracy(tagger):
    found = tagger.evaluate(data("corpora", "ud-ewt", "dev.conllu.gz"))
    assert found.accuracy > 0.92
    assert found.lemmas.value > 0.955


def test_one_command_gives_tags_names_and_a_tree():
    text = "John went to New Delhi on Monday. Of the the."
    whole, broken = map(json.loads, run("annotate", "--format", "json", text).stdout.splitlines())
    assert [(chunk["label"], chunk["text"]) for chunk in whole["chunks"]] == [
        ("PER", "John"),
        ("LOC", "New Delhi"),
        ("DATE", "Monday"),
    ]
    assert [whole["tokens"][1][key] for key in ("lemma", "upos", "xpos", "head")] == ["go", "VERB", "VBD", 0]
    assert (whole["tree"][0], whole["joined_pieces"]) == ("(", 0)
    assert broken["tree"] is None
    assert broken["joined_pieces"] > 1
    shown = run("annotate", "--format", "text", text).stdout
    assert "[LOC New Delhi]" in shown
    assert "pieces, joined" in shown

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
        "We/PRP found/VBD the/DT book/NN that/WDT John/NNP wrote/VBD ./.",
        "The/DT book/NN that/WDT the/DT teacher/NN has/VBZ recommended/VBN is/VBZ long/JJ",
        "I/PRP told/VBD the/DT man/NN that/IN John/NNP left/VBD",
        "I/PRP heard/VBD the/DT news/NN that/IN she/PRP left/VBD",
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


# Each gives the root, and then some words with their relations and heads.
TREES = {
    "Maria joined Siemens on 3 March 2021.": "joined 3/obl/joined March/nmod:unmarked/3 2021/nmod:unmarked/3",
    "She left on 3rd March 2021.": "left 3rd/obl/left March/nmod:unmarked/3rd",
    "She left on the 3rd of March, 2021.": "left 3rd/obl/left March/nmod/3rd 2021/nmod:unmarked/March",
    "She left on Friday, 3 Mar. 2021.": "left 3/obl/left Mar./nmod:unmarked/3",
    "She left in March 2021.": "left March/obl/left 2021/nmod:unmarked/March",
    "Did Prof. Chen visit London last Friday?": "visit Prof./nmod:desc/Chen London/obj/visit Friday/obl:unmarked/visit",
    "John F. Kennedy visits Paris next May.": "visits F./flat/John Paris/obj/visits May/obl:unmarked/visits",
    "Lt. Col. Smith met Gov. Rice.": "met Lt./nmod:desc/Smith Col./nmod:desc/Smith Gov./nmod:desc/Rice",
    "We found the book that John wrote.": "found that/obj/wrote wrote/acl:relcl/book",
    "The students' essays were marked by two tutors.": "marked essays/nsubj:pass/marked were/aux:pass/marked",
    "Will it be done?": "done it/nsubj:pass/done",
    "The man who has been seen left.": "left who/nsubj:pass/seen man/nsubj/left",
    "She has marked them.": "marked She/nsubj/marked",
    **{
        f"{title} Chen visited London.": f"visited {title}/nmod:desc/Chen Chen/nsubj/visited"
        for title in ("Prof.", "Prof", "Sen.", "Rev.", "Capt.", "St.", "Senator")
    },
}


@pytest.fixture(scope="module")
def grammar():
    return fstlang.load("sentences")


@pytest.fixture(scope="module")
def annotated():
    printed = run("annotate", "--format", "json", stdin="\n\n".join(TREES)).stdout
    return dict(zip(TREES, map(json.loads, printed.splitlines()), strict=True))


@pytest.mark.parametrize("sentence", TREES)
def test_trees_with_and_without_the_tagger(grammar, annotated, sentence):
    words = grammar.dependencies(sentence)
    assert words.pieces == annotated[sentence]["joined_pieces"] == 0
    assert [word.head for word in words] == [token["head"] for token in annotated[sentence]["tokens"]]
    root, *arcs = TREES[sentence].split()
    assert [word.word for word in words if not word.head] == [root]
    assert set(arcs) <= {f"{word.word}/{word.relation}/{words[word.head - 1].word}" for word in words}


def test_the_grammar_keeps_the_tokenizers_abbreviations(grammar):
    text = "Ask Prof. J. Chen of Acme Inc. on Tues. or in Jan. about cats vs. dogs, e.g. at 3 p.m. today."
    assert grammar.words(text) == [token.text for token in fstlang.tokenize(text)]


def test_a_name_is_not_parsed_as_a_verb(tagger, grammar):
    assert tagger.tag("They help March")[-1] == ("March", "PROPN")
    assert any("(V March)" in str(tree) for tree in grammar.parse("They help March"))
    assert not any("(V March)" in str(tree) for tree in tagger.parse(grammar, "They help March"))

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import data, need_module, run

from fstlang.text.shipped import stem

ENDINGS = "ational tional ization ation ement ment ent sion ness ful alli eed ed ing ies sses s y e ll bl at iz"
PIECES = [*"abeilostwy", "tt", *ENDINGS.split()]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("university", "univers"),
        ("runner", "runner"),
        ("relational", "relat"),
        ("ponies", "poni"),
        ("caresses", "caress"),
    ],
)
def test_worked_examples(word, expected):
    assert stem(word) == expected


def test_porters_own_vocabulary():
    words, stems = (data("corpora", "porter", name).read_text().splitlines() for name in ("voc.txt", "output.txt"))
    assert len(words) == 42603
    assert run("stem", stdin="\n".join(words)).stdout.splitlines() == list(
        map("\t".join, zip(words, stems, strict=True))
    )


@given(st.lists(st.sampled_from(PIECES), min_size=3, max_size=6).map("".join).filter(lambda word: "yy" not in word))
def test_agrees_with_nltk_on_made_up_words(word):
    porter = need_module("nltk.stem.porter").PorterStemmer
    assert stem(word) == porter(porter.ORIGINAL_ALGORITHM).stem(word)


def test_running_text_and_capitals():
    assert run("stem", "Ponies", "Cafés opened.").stdout == "Ponies\tponi\nCafés opened.\tcafé open .\n"


def test_lemmas(here):
    found = run("stem", "--lemma", "geese", "saw", "xyzzy", "The mice ran").stdout.splitlines()
    assert sorted(found) == ["The mice ran\tthe mouse run", "geese\tgoose", "saw\tsaw", "saw\tsee", "xyzzy\t+?"]
    own = here("m.fstl", 'symbols ch <neg> <n>\ndefine M = "<neg>":"un" "chat" "<n>":"s"')
    assert run("stem", "--lemma", "--model", own, "unchats").stdout == "unchats\tchat\n"


def test_a_line_of_one_word_and_its_punctuation_is_text():
    assert run("stem", stdin="ponies,\nponies\ndon't\n").stdout == "ponies,\tponi ,\nponies\tponi\ndon't\tdon't\n"

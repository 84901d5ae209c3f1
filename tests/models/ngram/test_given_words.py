"""N-gram models whose words and counts come from elsewhere."""

from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.models.ngram import arpa
from tests.robustness.targets import command

WORDS = ["we", "can't", "cannot", "5\xa0km", "a\u3000b", "U.S.-made", "$5", "rock'n'roll", ","]
SCORES = {"</s>": -0.5, "<unk>": -9} | {word: -(at + 1) / 8 for at, word in enumerate(WORDS)}


def arpa_of(scores):
    rows = "".join(f"{score}\t{word}\n" for word, score in scores.items())
    return f"\\data\\\nngram 1={len(scores)}\n\n\\1-grams:\n{rows}\n\\end\\\n"


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), st.booleans())
def test_a_word_of_the_model_is_never_cut(words, tokenized):
    model, text = arpa.read(Source("a.arpa", arpa_of(SCORES)), "M"), " ".join(words)
    text = text if tokenized else text.replace(" ,", ",", "," not in words[:2] and words.count(",") == 1)
    assert model.score(text, tokenized=tokenized) == pytest.approx(sum(map(SCORES.get, words)) - 0.5)
    assert [found.word for found in model.word_scores(text, tokenized=tokenized)] == [*words, "</s>"]


def test_a_tokenised_corpus_keeps_its_words(here):
    here("c.txt", "We can't go 5\xa0km\n")
    source = here("m.fstl", 'ngram M { corpus = "c.txt"  tokenized = true  fold_case = true  smoothing = none }')
    command(["export", source, "-o", "c.tsv"])
    here("again.fstl", 'ngram M { counts = "c.tsv"  fold_case = true  smoothing = none }')
    for name in (source, source, "again.fstl"):  # the second comes from the cache
        model = fstlang.load(name)
        assert model.score("we CAN'T go 5\xa0km") == 0 and model.predict("we can't go") == [("5\xa0km", 1)]
    assert "unknown tokens\t0" in command(["evaluate", source, "c.txt"]).stdout
    assert command(["parse", "nouns", "--tokenized", "5\xa0km cat\xa0"]).stdout == "5\xa0km\t+?\ncat\tcat+N+SG\n\n"


def test_a_model_without_an_end_scores_no_sentence(here):
    model = fstlang.load(here("a.arpa", arpa_of({"up": log10(0.75), "down": log10(0.25)})))
    assert model.predict("up", 1) == [("up", pytest.approx(0.75))]
    for ask in (model.score, model.word_scores, lambda text: model.perplexity([text])):
        with pytest.raises(fstlang.FstlangError, match="has no </s>"):
            ask("up down")


@pytest.mark.parametrize(
    ("settings", "want", "unseen"),
    [
        ("smoothing = none", 10 / 40, 0),
        ("smoothing = none  min_count = 2", 10 / 40, 0),
        ("smoothing = add_k", 11 / 44, 1 / 44),
        ("smoothing = witten_bell", 10 / 42, 2 / (2 * 42)),
    ],
)
def test_a_contexts_own_row_is_the_denominator(here, settings, want, unseen):
    here("c.tsv", "I\t40\nwant\t12\nI want\t10\nI I\t1\n")
    source = here("m.fstl", f'ngram M {{ counts = "c.tsv"  {settings} }}')
    for model in (fstlang.load(source), fstlang.load(source)):
        assert [model.probability(word, "I") for word in ("want", "</s>")] == pytest.approx([want, unseen])
        assert model.adjusted_count("I want") == pytest.approx(40 * want)


def test_rows_that_disagree_get_a_warning(here):
    here("c.tsv", "want\t12\nI\t4\nI want\t10\n")
    with pytest.warns(fstlang.FstlangWarning, match="c.tsv:2:1: warning: 1 of the counts"):
        assert fstlang.compile('ngram M { counts = "c.tsv"  smoothing = none }').probability("want", "I") == 1

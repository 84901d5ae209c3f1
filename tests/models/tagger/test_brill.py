import random
from itertools import pairwise

import pytest

import fstlang
from fstlang.models.tagger.exports import write
from fstlang.models.tagger.rules.model import RuleTagger


@pytest.fixture
def noisy():
    """Tags that depend on their neighbours only in part. Every word is common, so none counts as unknown."""
    draw = random.Random(1)
    sentences = []
    for _ in range(120):
        words = draw.choices(["a", "b", "cs", "D", "e f"], k=draw.randint(1, 6))
        tags = ["XYZ,"[(ord(w[0]) + ord(words[at - 1][0]) + (draw.random() < 0.2)) % 4] for at, w in enumerate(words)]
        sentences.append(list(zip(words, tags, strict=True)))
    return sentences


def right_words(model, rules, sentences):
    return RuleTagger(model.profile, model.sources, rules).evaluate(sentences).words.right


def test_each_rule_gains_what_the_learner_counted(train, noisy):
    model = train("method = brill  least_gain = 1", noisy)
    right = [right_words(model, model.rules[:count], noisy) for count in range(len(model.rules) + 1)]
    assert len(model.rules) > 30
    assert [after - before for before, after in pairwise(right)] == [rule.gain for rule in model.rules]


def test_no_simple_rule_would_have_gained_more(train, noisy):
    model = train("method = brill  most_rules = 6", noisy)
    tags = ["X", "Y", "Z", "<,>"]
    places = [place for tag in (*tags, "#") for place in (f"{tag} _", f"_ {tag}", f"{tag} .? _")]
    lines = "\n".join(f"{old} -> {new} / {place}" for old in tags for new in tags for place in places)
    rivals = fstlang.compile(f'tagger T {{ lexicon {{ a: X Y Z "," }} rules {{ {lines} }} }}').rules
    for count in (0, 5):
        best = max(right_words(model, [*model.rules[:count], rival], noisy) for rival in rivals)
        assert right_words(model, model.rules[: count + 1], noisy) >= best


@pytest.mark.parametrize("corpus", ["noisy", "toy_sentences"])
def test_the_exported_source_compiles_to_the_same_tagger(train, corpus, request):
    sentences = [*request.getfixturevalue(corpus), [("New", "N*"), ("\\", "select"), ("x" * 30, "a>b")]]
    model = train("method = brill  least_gain = 1", sentences)
    again = fstlang.compile(write(model).decode())
    assert again.rules == [rule._replace(gain=0) for rule in model.rules]
    words = [[word for word, _ in pairs] + ["Unseen"] for pairs in sentences]
    assert again.labels_many(words) == model.labels_many(words)


def test_unknown_words_are_learned_from_rare_ones(train):
    sentences = [
        [(f"{stem}{ending}", tag)] for stem in "bcdfgh" for ending, tag in (("an", "N"), ("ing", "G"), ("o", "N"))
    ]
    assert train("method = brill", sentences).labels_many([["zing", "zun"]]) == [["G", "N"]]

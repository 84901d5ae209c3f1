"""The textbook's figures."""

import math

import pytest
from support import ROOT, errors_of

import fstlang
from fstlang.loading.building import build_files
from fstlang.models.testing import run_tests
from fstlang.text.attributes import shape, short_shape


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/tagging/*.fstl")), ids=lambda path: path.stem)
def test_examples_pass_their_own_tests(path):
    assert {outcome.failure for outcome in run_tests(build_files([path]))} == {None}


def test_markov_chain(example):
    weather = example("weather_chain")
    assert weather.probability(["sunny", "rainy"], after="sunny") == pytest.approx(0.04)
    assert weather.probability(["sunny", "sunny", "rainy"]) == pytest.approx(0.04)
    assert weather.probability(["foggy"], after="rainy") == pytest.approx(0.2)


def test_fever(example):
    trellis = example("fever").trellis(["normal", "cold", "dizzy"])
    assert trellis.path == ["Healthy", "Healthy", "Fever"]
    assert (trellis.best, trellis.total) == pytest.approx((0.01512, 0.03628))


def test_seaweed(example):
    trellis = example("seaweed").trellis(["dry", "damp", "soggy"])
    assert (trellis.path, trellis.best) == (["Sunny", "Sunny", "Rainy"], pytest.approx(0.01008))
    assert trellis.forward[-1] == pytest.approx([0.009984, 0.02268])


def test_a_row_that_does_not_sum_to_one():
    [error] = errors_of("tagger W { transitions {\n a: a 1\n b: a 0.5  b 0.5  c 0.1\n c: c 1 } }")
    assert (error.message, error.place.line) == ("the row b of the transitions sums to 1.1, not 1", 3)


def test_rule_tagging(example):
    tagger = example("rules")
    book = [(str(step.rule), step.readings[0].tag) for step in tagger.trace("I can book a ticket") if step.word == 2]
    assert book == [("None", "NN"), ("after_modal: NN -> VB / MD _", "VB")]
    sentence = "She promised to back the bill"
    offered = [[reading.tag for reading in step.readings] for step in tagger.trace(sentence) if not step.rule]
    assert (offered[1], offered[3]) == (["VBN", "VBD"], ["VB", "JJ", "RB", "NN"])
    assert [tag for [(tag, _, _)] in tagger.readings(sentence)] == ["PRP", "VBD", "TO", "VB", "DT", "NN"]


def test_brill(example):
    tagger = example("brill")
    assert list(map(str, tagger.rules)) == ["NN -> VB / TO _"]
    assert tagger.tag("expected to race tomorrow")[2] == ("race", "VB")


def test_maximum_entropy(example):
    assert round(example("maxent").posteriors("to race")[1]["NN"], 3) == 0.196


def test_word_shapes():
    assert (shape("DC10-30"), short_shape("DC10-30")) == ("XXdd-dd", "Xd-d")
    assert (shape("Éco"), short_shape("किताब"), short_shape("I")) == ("Xxx", "x", "X")


def test_names(example):
    found = example("names").chunk("Pierre Vinken will join IBM's board Nov. 2")
    assert str(found) == "[PER Pierre Vinken] will join [ORG IBM] 's board [DATE Nov. 2]"
    assert " ".join(found.labels) == "B-PER I-PER O O B-ORG O O B-DATE I-DATE"


def test_label_bias(example):
    memm, crf = (example("label_bias", name) for name in ("Memm", "Crf"))
    rib, rob = ["r", "i", "b"], ["r", "o", "b"]
    assert memm.posteriors(rob)[0] == pytest.approx(memm.posteriors(rib)[0])
    assert crf.posteriors(rob)[0]["rob1"] > 0.5 > crf.posteriors(rib)[0]["rob1"]
    assert (crf.labels_many([rob])[0][0], crf.greedy().labels_many([rob])[0][0]) == ("rob1", "rib1")


def test_hmm_as_a_transducer():
    machine = fstlang.load(ROOT / "examples/tagging/seaweed.fstl", name="Machine").transducer
    weights = dict(machine.parser.weighted("dry damp soggy"))
    assert math.exp(-weights["Sunny Sunny Rainy"]) == pytest.approx(0.01008, rel=1e-5)
    assert sum(math.exp(-weight) for weight in weights.values()) == pytest.approx(0.009984 + 0.02268, rel=1e-5)

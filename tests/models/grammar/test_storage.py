"""The files in version-1/ were compiled by release 0.1.0 from the sources beside them. Never make them again."""

import json
import re
import zlib
from pathlib import Path

import numpy as np
import pytest

import fstlang

FOLDER = Path(__file__).with_name("version-1")
SENTENCES = {
    "words.fstl": ["the very big fox purrs", "what we see", "all of us see fish up", "foxs see red cats"],
    "weights.fstl": ["b", "a b b", "b a b"],
    "logic.fcfg": ["Kim walks .", "Kim walks ! ! ."],
    "treebank.ptb": ["the hen chased a fox .", "Kim slept in the yard ."],
}

pytestmark = pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")


def stored(name):
    return fstlang.load((FOLDER / name).with_suffix(".fstc"))


def test_old_files_give_the_answers_of_their_release():
    words, weights, logic, treebank = map(stored, SENTENCES)
    assert words.best("what we see").brackets(features=True) == (
        "(S (NP[+wh] what) (NP[agr=[num=pl,per=1],-wh] we) (VP[agr=[num=pl]]/NP (V[agr=[num=pl]] see) (NP/NP)))"
    )
    assert words.best("the very big fox purrs").meanings() == ["all t.(purr(big(fox), t) -> now(t))"]
    assert [word.relation for word in words.best("foxs see red cats").dependencies()] == [
        "nsubj",
        "root",
        "amod",
        "obj",
    ]
    assert words.count("all of us see fish up") == 1 and not words.accepts("foxs purrs")
    assert weights.probability("a b b") == pytest.approx(0.0333047, rel=1e-5)
    assert logic.best("Kim walks ! .").meanings() == ["SAID=K W; SEM=walk(kim)"]
    tree = treebank.best("the hen chased a fox.")
    assert str(tree) == "(ROOT (S (NP (DT the) (NN hen)) (VP (VBD chased) (NP (DT a) (NN fox))) (. .)))"
    assert tree.probability == pytest.approx(2.33201e-05, rel=1e-5)


@pytest.mark.parametrize("name", SENTENCES)
def test_an_old_file_holds_all_that_its_source_says(name):
    def answers(grammar):
        trees = [tree for sentence in SENTENCES[name] for tree in grammar.parse(sentence, 5)]
        assert trees
        rules = [(rule.left, [item[:2] for item in rule.items], rule.meanings) for rule in grammar.rules.rules]
        texts = sorted(text for _, _, text in grammar.rule_graph().edges(data="text"))
        # The last digits of a sum differ among versions of Python.
        texts = [re.sub(r"(?<=\[)[\d.e-]+(?=\]$)", lambda found: f"{float(found[0]):.9e}", text) for text in texts]
        probabilities = [tree.probability and f"{tree.probability:.9e}" for tree in trees]
        return trees, probabilities, grammar.rules.start, rules, texts, grammar.facts()

    assert answers(stored(name)) == answers(fstlang.load(FOLDER / name))


@pytest.mark.parametrize("name", SENTENCES)
def test_a_record_is_written_as_it_was_read(name, monkeypatch):
    def plain(record):
        tables = json.dumps(record["tables"], default=np.ndarray.tolist)
        return record.keys(), zlib.decompress(record["rules"]), tables

    records, read = [], fstlang.Grammar.from_record
    monkeypatch.setattr(fstlang.Grammar, "from_record", lambda *given: records.append(given[1]) or read(*given))
    assert plain(stored(name).to_record()) == plain(*records)

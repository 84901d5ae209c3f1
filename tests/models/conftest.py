import random

import pytest
from support import ROOT

import fstlang

WORDS = {
    "DT": ["the", "a"],
    "JJ": ["old", "long", "happy", "back"],
    "NN": ["race", "plan", "book", "cat", "back", "kindness", "darkness"],
    "NNP": ["Ada", "Paris", "Grace"],
    "MD": ["can", "will"],
    "VB": ["race", "plan", "book", "see", "back"],
    "VBD": ["raced", "planned", "booked", "saw"],
    ",": [",", ":", '"', "{", "//", "<"],
}
SHAPES = ["DT NN VBD DT JJ NN", "NNP MD VB DT NN", "DT JJ NN MD VB , NNP VBD", "NNP VBD NNP", "NN"]


@pytest.fixture(scope="session")
def toy_sentences():
    """A little language in which context settles every ambiguity."""
    draw = random.Random(0).choice
    return [[(draw(WORDS[tag]), tag) for tag in draw(SHAPES).split()] for _ in range(150)]


@pytest.fixture
def train(here, toy_sentences):
    """Call it with settings, and perhaps other sentences or definitions, to get a tagger."""

    def trained(settings, sentences=toy_sentences, before=""):
        here("train.tsv", "".join("".join(f"{word}\t{tag}\n" for word, tag in pairs) + "\n" for pairs in sentences))
        return fstlang.compile(f'{before}\ntagger T {{ corpus = "train.tsv"  {settings} }}')

    return trained


@pytest.fixture(scope="session")
def example():
    return lambda file, name=None: fstlang.load(ROOT / "examples" / "tagging" / f"{file}.fstl", name=name)

import gzip
import random
from math import inf
from pathlib import Path

import pytest
from support import need_module, run

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.models.ngram import arpa
from fstlang.models.ngram.counts import count_ngrams
from fstlang.models.ngram.smoothing import METHODS, Smoothing, trained

# Pruned: `a b </s>` lacks its suffix.
PRUNED = """
\\data\\
ngram 1=5
ngram 2=2
ngram 3=1

\\1-grams:
-2\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-0.5\tb\t-0.25
-0.75\ta\t-0.125

\\2-grams:
-0.25\t<s> a\t-0.0625
-0.5\ta b\t-1

\\3-grams:
-0.125\ta b </s>

\\end\\
"""


def random_sentences(count, words, seed):
    chance = random.Random(seed)
    return [[f"w{int(chance.paretovariate(0.7)) % words}" for _ in range(chance.randint(1, 9))] for _ in range(count)]


@pytest.mark.parametrize("order", [2, 4])
@pytest.mark.parametrize("method", METHODS)
def test_kenlm_and_we_score_our_files_alike(here, method, order):
    kenlm = need_module("kenlm")
    weights = (1 / (order + 1),) * (order + 1)
    model = trained("M", count_ngrams(random_sentences(300, 40, 0), order), Smoothing(method, weights=weights))
    peer = kenlm.Model(here("m.arpa", arpa.write(model)))
    again = arpa.read(Source("m.arpa", Path("m.arpa").read_text()), "M")
    for words in random_sentences(60, 50, 1):
        score, theirs = model.score(words), peer.score(" ".join(words))
        assert again.score(words) == pytest.approx(score, abs=1e-5)
        assert theirs < -90 if score == -inf else theirs == pytest.approx(score, abs=1e-3)


def test_a_pruned_model(here):
    model = fstlang.load(here("m.arpa", PRUNED))
    assert model.score_many(["a b", "b", "c"]) == [-0.25 - 0.5625 - 0.125, -1 - 1.25, -2.5 - 1]
    assert model.score("b a b") == -1 - 1 - 0.5 - 0.125


@pytest.mark.parametrize(
    "saved",
    [
        ("\ufeffmade by a tool\n" + PRUNED).replace("\n", "\r\n"),
        PRUNED.replace("\t", "  ").replace("<unk>", "<UNK>"),
        PRUNED.replace("\n\n", "\n").replace("ngram 1=5", "ngram  1 =   5"),
    ],
)
def test_files_as_other_tools_save_them(here, saved):
    assert fstlang.load(here("m.arpa", saved)).score_many(["a b", "c"]) == [-0.9375, -3.5]


def test_packed_files_and_folded_case(here):
    here("a.txt", "A b\n")
    source = here("a.fstl", 'ngram M { corpus = "a.txt"  fold_case = true }')
    here("m.arpa.gz", gzip.compress(run("export", source).stdout.encode()))
    assert fstlang.load("m.arpa.gz").score("A B") == pytest.approx(fstlang.load(source).score("a b"))


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("-0.5\ta b", "x\ta b", "`x` is not a number", 16),
        ("-0.5\ta b", "0.5\ta b", "0.5 is out of range", 16),
        ("-0.5\ta b", "nan\ta b", "nan is out of range", 16),
        ("a b\t-1", "a b\tinf", "inf is out of range", 16),
        ("a b\t-1", "a", "does not hold a 2-gram", 16),
        ("a b\t-1", "a z", "`z` is not among the 1-grams", 16),
        ("a b\t-1", "<s> a", "listed twice", 16),
        ("2=2", "2=3", "promises 3 n-grams", 4),
        ("\\2-grams:", "\\3-grams:", "expected \\2-grams:", 14),
        ("\\end\\", "", "ends before \\end\\", 19),
        ("\\data\\", "", "no \\data\\ line", 1),
    ],
)
def test_a_malformed_line_has_its_place(old, new, message, line):
    with pytest.raises(fstlang.FstlangError) as caught:
        arpa.read(Source("m.arpa", PRUNED.replace(old, new)), "M")
    (found,) = caught.value.diagnostics
    assert message in found.message
    assert found.place.line == line


def test_markers_in_capitals(here):
    text = "\\data\\\nngram 1=3\n\\1-grams:\n-99 <S>\n-0.25 </S>\n-0.5 <UNK>\n\\end\\\n"
    assert fstlang.load(here("capitals.arpa", text)).score("word") == -0.75

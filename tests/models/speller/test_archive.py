"""Spellers exported as .zhfst, and opened by hfst-ospell."""

import re
import zipfile
from math import log
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from peers import as_lines, tool
from support import ROOT, data, run

import fstlang
from fstlang.fst.lookup.lookup import Lookup
from fstlang.models.speller.archive import as_zhfst
from fstlang.models.speller.channel import LEAST_COST, ChannelTables
from fstlang.models.speller.error_machine import error_machine
from fstlang.models.speller.error_model import ANY, EDGE, OPERATIONS, Edit, ErrorModel, SubstringEdit

pytestmark = pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")


def ospell(path, words):
    """None for a right word, and else its suggestions with their weights, best first."""
    printed = tool("hfst-ospell", "-S", path, stdin=as_lines(words)).decode()
    return {
        word: None
        if " is in the lexicon" in part
        else [(w, float(c)) for w, c in re.findall(r"(.+?)    (\S+)\n", part)]
        for word, part in zip(words, re.split(r'(?m)^"', printed)[1:], strict=True)
    }


letters, costs = st.sampled_from(["a", "b", ""]), st.sampled_from([-1.5, -0.5, 1, 3])
contexts = st.sampled_from([(ANY, ANY), *((c, ANY) for c in f"ab{EDGE}"), *((ANY, c) for c in f"ab{EDGE}")])
edits = st.builds(lambda typed, meant, context: Edit(typed, meant, *context), letters, letters, contexts)
edits = edits.filter(lambda edit: edit.typed != edit.intended)
changes = st.builds(SubstringEdit, st.text("ab", min_size=2, max_size=3), st.text("ab", max_size=3), st.booleans())
models = st.builds(
    ErrorModel,
    st.just("random"),
    st.fixed_dictionaries(dict.fromkeys(OPERATIONS, st.tuples(*[st.sampled_from([5, 6, 7])] * 3))),
    st.dictionaries(edits, costs, max_size=8),
    st.dictionaries(changes, st.sampled_from([2, 9]), max_size=3),
)


def one_edit_away(errors, typed):
    found = {typed: 0}
    for start in range(len(typed) + 1):
        for end in range(start, min(start + 3, len(typed)) + 1):
            old, left, right = typed[start:end], (EDGE + typed)[start], (typed + EDGE)[end]
            position = 1 if not start else 2 if end == len(typed) else 0
            options = {}
            for new in {"a", "b", ""} - {old} if len(old) < 2 else ():
                fitting = [Edit(old, new), Edit(old, new, left), Edit(old, new, ANY, right)]
                default = errors.defaults[fitting[0].operation][position]
                options[new] = default + sum(errors.adjustments.get(edit, 0) for edit in fitting)
            listed = [(c, cost) for c, cost in errors.changes.items() if c.typed == old and not (start and c[2])]
            if len(set(old)) == len(old) == 2:
                options[old[::-1]] = errors.defaults["transpose"][position]
            options |= {c.intended: min(cost for d, cost in listed if d.intended == c.intended) for c, _ in listed}
            for new, cost in options.items():
                meant = typed[:start] + new + typed[end:]
                found[meant] = min(found.get(meant, 99), max(cost, LEAST_COST))
    return found


@given(models, st.text("ab", min_size=1, max_size=4))
def test_each_edit_costs_what_the_model_says(errors, typed):
    table = error_machine(ChannelTables.of(errors, "ab"), "ab", 1, 0)
    assert table.weights.min() >= 0
    assert dict(Lookup(table, "upper").weighted(typed)) == pytest.approx(one_edit_away(errors, typed), abs=1e-3)


def test_the_command_and_the_index(here):
    here("a.fstl", 'define W = "cake" | "Oslo" | "köy" | "x̂a"\nspeller nb_NO { words = W }')
    assert "with `most_edits = 2`" in run("export", "a.fstl", "-o", "a.zhfst").stderr
    assert ElementTree.fromstring(zipfile.ZipFile("a.zhfst").read("index.xml")).findtext("info/locale") == "nb-NO"
    found = ospell("a.zhfst", ["cake", "x̂a", "caek", "oslo", "koy", "cжke", "ckaee", "xa", "zzzzzz"])
    assert [answer and answer[0][0] for answer in found.values()] == [
        *(None, None, "cake", "Oslo", "köy", "cake", "cake", "x̂a", [])
    ]
    assert tool("hfst-ospell-office", "a.zhfst", stdin=b"1 Cake\n1 Caek\n").split(b"\n")[1:3] == [b"*", b"&\tCake"]
    assert "not for zhfst" in run("export", "a.fstl", "--generator", status=2).stderr


def test_the_textbooks_table_of_edits(here):
    speller = fstlang.load(ROOT / "examples/spelling/acress.fstl")
    found = dict(ospell(here("a.zhfst", as_zhfst(speller)), ["acress"])["acress"])
    expected = {candidate.word: candidate.cost for candidate in speller.candidates("acress")}
    # Two edits lead to `acres`. We add their probabilities, and hfst-ospell takes the likelier.
    assert 0.5 < found["acres"] - expected.pop("acres") < log(2)
    assert {word: found[word] for word in expected} == pytest.approx(expected, abs=1e-3)


def test_too_many_letters():
    speller = fstlang.compile("define W = [一-凿]\nspeller S { words = W }")
    with pytest.raises(fstlang.FstlangError, match="limit of 500 letters"):
        as_zhfst(speller)


def test_real_misspellings_get_our_first_suggestion(here):
    counts, folder = data("corpora", "word-frequency", "en_82765.txt.gz"), data("corpora", "misspellings")
    settings = f'frequencies = "{counts.as_posix()}"  mistakes = "{folder.as_posix()}/train.tsv"  most_edits = 2'
    speller = fstlang.compile(f"speller S {{ {settings} }}")
    words = [line.split("\t")[0] for line in (folder / "test.tsv").read_text("utf-8").splitlines()[::20]]
    found = ospell(here("a.zhfst", as_zhfst(speller)), words)
    assert {word for word in words if found[word] is None} == {word for word in words if word in speller}
    same = [word for word in words if speller.suggest(word, 1) == [w for w, _ in found[word] or [(word, 0)]][:1]]
    assert len(same) >= 0.95 * len(words)

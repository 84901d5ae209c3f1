import json
from random import Random

import pytest
from brute import machines, relation
from hypothesis import given
from hypothesis import strategies as st
from support import run
from workbench.generated import Grammar, tied_by_flags

import fstlang.workbench.diff
from fstlang.base.diagnostics import Source
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.fst.algebra.rational import union
from fstlang.fst.transducer import Transducer
from fstlang.loading.building import build_text
from fstlang.workbench.diff import diff


def expected(old, new):
    both = old.keys() & new.keys()
    return [
        sorted((*pair, None, new[pair]) for pair in new.keys() - both),
        sorted((*pair, old[pair], None) for pair in old.keys() - both),
        sorted((*pair, old[pair], new[pair]) for pair in both if old[pair] != new[pair]),
    ]


def listed(found):
    assert not any(changes.more for changes in found)
    return [sorted(change[:4] for change in changes.pairs) for changes in found]


def compared(old, new, most=50):
    builds = [build_text(Source("a.fstl", text)) for text in (old, new)]
    return diff(*(build.compiler.model(build.chosen) for build in builds), most)


@pytest.mark.parametrize("patience", [-1, 300], ids=["refined", "at first sight"])
@given(*[machines(is_open=False, flags=True)] * 3)
def test_it_lists_just_the_changed_pairs(patience, shared, a, b):
    old, new = union(shared, a), union(shared, b)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fstlang.workbench.diff, "FALSE_BEFORE_REFINING", patience)
        assert listed(diff(Transducer(old), Transducer(new), 1000)) == expected(relation(old), relation(new))


@given(st.integers(0, 10**9))
def test_an_edit_of_a_grammar(seed):
    grammar = Grammar(random := Random(seed), depth=2)
    number, line = random.choice([item for item in grammar.numbered.items() if item[1].kind not in ("concat", "rule")])
    edit = line.text + "<1.5>" if line.kind in ("stems", "endings") else line.relaxed
    old, new = (build.compiler.model(build.chosen) for build in (grammar.build(), grammar.build({number: edit})))
    pairs = [{tuple(map("".join, pair)): weight for pair, weight in finite_pairs(m.table).items()} for m in (old, new)]
    assert listed(diff(old, new, 10_000)) == expected(*pairs)


def test_diff_of_endless_machines(here):
    old, new = here("old.fstl", 'define A = "a"* | "x":"y"'), here("new.fstl", 'define A = "a"* "b"? | "x":"" "":"y"')
    done = run("diff", old, new, "--limit", "2")
    assert (done.stdout, done.stderr) == (
        "+\tb\tb\n+\tab\tab\n",
        "fstlang: warning: more pairs are gained; raise --limit to see them\n",
    )
    assert json.loads(run("diff", new, old, "--limit", "1", "--format", "json").stdout)["lost"] == {
        "pairs": [["b", "b"]],
        "more": "more",
    }


def test_weights_in_the_output(here):
    old, new = here("old.fstl", 'define A = "cat"<1> | "dog"<3>'), here("new.fstl", 'define A = "cat"<2> | "dog"<3>')
    assert run("diff", old, new).stdout == "~\tcat\tcat\t1.0 -> 2.0\n"
    assert json.loads(run("diff", old, new, "--format", "json").stdout)["reweighted"]["pairs"] == [["cat", "cat", 1, 2]]


@pytest.mark.parametrize(
    ("old", "new", "reweighted"),
    [
        ('"x"<1> [ab]* "y"', '"x" [ab]* "y"<1>', []),
        ('"x"<1> [ab]* | "xabababababab"<1>', '"x" [ab]* ""<1> | "xabababababab"<0.5>', ["xabababababab"]),
        ('[ab]* ("x":"" "":"y")<1>', '[ab]* ("x":"y")<1> | "abababababx":"abababababy"', ["abababababx"]),
        ('[ab]*<1> | [ab]* "a"<2>', "[ab]*<1>", []),
    ],
)
def test_weights_that_only_move_are_no_change(old, new, reweighted):
    gained, lost, changed = listed(compared(f"define A = {old}", f"define A = {new}"))
    assert (gained, lost, [change[0] for change in changed]) == ([], [], reweighted)


def test_a_loop_that_gets_heavier():
    found = compared('define A = ("a"<1>)*', 'define A = ("a"<2>)*', 2).reweighted
    assert ([change[:4] for change in found.pairs], found.more) == ([("a", "a", 1, 2), ("aa", "aa", 2, 4)], "more")


def test_capitals():
    lost = compared('define A = capitals("cat")', 'define A = "cat"').lost.pairs
    assert sorted(change[1:] for change in lost) == [("CAT", 0, None, "lower"), ("Cat", 0, None, "lower")]
    found = compared('define A = capitals("cat")', 'define A = capitals("cat" | "dog")')
    assert listed(found) == [[("dog", "dog", None, 0)], [], []]
    gained = compared('define A = capitals("a")', 'define A = "a" | "a":"A"').gained.pairs
    assert [(change.lower, change.only_from) for change in gained] == [("A", "upper")]


def test_symbols_that_are_only_declared_otherwise():
    words = 'define A = ("ch":"k" | "a" | "b")*'
    assert listed(compared(words, f"symbols ch\n{words}")) == [[], [], []]


def test_unknown_symbols():
    assert [change[:2] for change in compared("define A = .", "define A = .:.").gained.pairs] == [("?", "?")]


def test_flags_that_cannot_all_be_eliminated():
    old = tied_by_flags(40)
    assert listed(compared(old, f'{old} | "zzq"')) == [[("zzq", "zzq", None, 0)], [], []]
    assert listed(compared(old, old.replace("F7 ", "G7 ").replace("F7)", "G7)"))) == [[], [], []]
    gained, lost, _ = compared(old, old.replace("require(F3)", '""'), 1)
    assert ([change.lower for change in gained.pairs], gained.more, lost) == (["ox-s3"], "more", ([], ""))

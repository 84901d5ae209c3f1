"""The constructions that are shown step by step build what the engine builds, and what textbooks print."""

import json
import pickle
import re
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import ROOT, run

import fstlang

EXAMPLE = ROOT / "examples/constructions.fstl"
quick = settings(max_examples=50, deadline=None, phases=["generate"])


def expressions(leaves, *, weights=False):
    signs = ["*", "+", "?", "{2}", "{0,2}", "{1,}", "{0}", *["<0.5>"] * weights]
    return st.recursive(
        st.sampled_from(leaves),
        lambda inner: (
            st.builds("({} {} {})".format, inner, st.sampled_from(["", "", "|", "|"]), inner)
            | st.builds("({}){}".format, inner, st.sampled_from(signs))
        ),
        max_leaves=4,
    )


LETTERS = [
    '"a"',
    '"b"',
    '"ab"',
    '""',
    "[a-e]",
    "[^a]",
    ".",
    're"(a|c)*b?"',
    're"^x{1,2}$"',
    're"(?i)ab"',
    '(~"a")',
    '"*"',
]
PAIRS = [*LETTERS[:7], '"a":"b"', '"a":""', '"":"b"', '"ab":"c"', '(.:"a")', '("b":.)', "(.:.)"]


@st.composite
def networks(draw, labels, name="M"):
    states = st.sampled_from(["s", "t", "u", "F"])
    arcs = draw(st.lists(st.tuples(states, states, st.sampled_from(labels)), min_size=1, max_size=7))
    arcs.append(("s", arcs[0][0], labels[0]))
    finals = draw(st.sets(st.sampled_from([state for arc in arcs for state in arc[:2]]), min_size=1))
    # The language refuses a state that no arc enters or leaves, but a loop will do.
    sources, targets = ({arc[end] for arc in arcs} for end in (0, 1))
    arcs += [(state, state, labels[0]) for state in sorted((sources - targets - {"s"}) | (targets - sources - finals))]
    lines = [f"{source} -> {target} on {label}" for source, target, label in arcs]
    return "\n".join([f"fst {name} {{", "start s", f"final {' '.join(sorted(finals))}", *lines, "}\n"])


def sources(leaves, name="M", *, weights=False):
    labels = [*leaves, '"a"<1.5>', '"b"+<0.25>'] if weights else leaves
    return expressions(leaves, weights=weights).map(f"define {name} = {{}}\n".format) | networks(labels, name)


def built(source, to):
    """The engine's machine, and the construction."""
    machine = fstlang.compile(source)
    try:
        return machine, fstlang.steps(machine, to)
    except fstlang.LimitError:
        assume(False)


def same(first, second):
    """Not every two transducers can be compared, so then it is by what they make of short strings."""
    try:
        return first.equivalent(second)
    except fstlang.FstlangError:
        words = ["".join(word) for size in range(4) for word in product("abx", repeat=size)]
        return all(first.generate_weighted(word, 5) == second.generate_weighted(word, 5) for word in words)


pytestmark = pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")


@quick
@given(sources(LETTERS, weights=True) | sources(PAIRS, weights=True))
def test_the_nfa_is_the_engines_machine(source):
    machine, construction = built(source, "nfa")
    assert same(construction.result, machine)


@quick
@given(sources(LETTERS) | sources(PAIRS))
def test_subsets_give_a_deterministic_machine(source):
    machine, construction = built(source, "dfa")
    assert construction.result.is_deterministic and same(construction.result, machine)


@quick
@given(sources(LETTERS))
def test_partitions_give_as_few_states_as_the_engine(source):
    machine, construction = built(source, "minimal")
    found, least = construction.result, machine.minimize()
    traps = [s for s in found if s and not found.nodes[s]["final"] and set(found.successors(s)) <= {s}]
    assert found.is_deterministic and found.equivalent(machine)
    assert len(traps) <= 1 and len(found) - len(traps) == len(least)


@quick
@given(sources(LETTERS, weights=True) | sources(PAIRS))
def test_the_expression_compiles_to_the_same_machine(source):
    machine, construction = built(source, "regex")
    assert same(fstlang.compile(f"define Again = {construction.result}"), machine)


@quick
@given(st.data(), st.sampled_from([("&", LETTERS), ("&", ['"a"', '"a":"b"', ".", '(.:"a")']), ("@", PAIRS)]))
def test_the_product_is_the_intersection_or_the_composition(data, case):
    sign, leaves = case
    first, second = (data.draw(sources(leaves, name, weights=True)) for name in "AB")
    machine, construction = built(f"{first}{second}define M = A {sign} B", "product")
    assert same(construction.result, machine)


@st.composite
def grammars(draw):
    items = st.sampled_from(["S", "A", "X1", '"a"', '"b"', '"a"', "A?", '"b"*', '("a" | X1)', '("a" A)+'])
    is_weighted, lines = draw(st.booleans()), []
    for left in ("S", "A", "X1"):
        rights = draw(st.lists(st.lists(items, max_size=3).map(" ".join), min_size=1, max_size=2, unique=True))
        rights = list(dict.fromkeys([*rights, draw(st.sampled_from(['"a"', '"b" "a"', ""]))]))
        shares = {1: [1.0], 2: [0.25, 0.75], 3: [0.125, 0.25, 0.625]}[len(rights)]
        for right, share in zip(rights, shares, strict=True):
            lines.append(f"{left} -> " + (right or '""') + f" [{share}]" * is_weighted)
    return "\n".join(["grammar G {", *lines, "}"])


@quick
@given(grammars())
def test_the_stages_keep_sentences_and_probabilities(source):
    try:
        fstlang.compile(source)
    except fstlang.FstlangError as error:
        assume("repeat the same children in several ways" not in str(error))
    grammar, construction = built(source, "cnf")
    normal = construction.result
    assert normal.facts()["Chomsky normal form"]
    for words in (list(words) for size in range(5) for words in product("ab", repeat=size)):
        assert normal.accepts(words) == grammar.accepts(words)
        if grammar.is_weighted:
            assert normal.probability(words) == pytest.approx(grammar.probability(words), rel=1e-5)


def titles(construction):
    return [step.title for step in construction.steps]


def test_the_dragon_books_example():
    nfa, dfa, minimal = (fstlang.steps(EXAMPLE, to) for to in ("nfa", "dfa", "minimal"))
    assert titles(nfa) == ["a", "b", "a|b", "(a|b)*", "a", "b", "b", "abb", "(a|b)*abb", "The NFA"]
    assert titles(dfa)[1:3] == ["A = {0, 1, 2, 4, 7}", "B = {1, 2, 3, 4, 6, 7, 8}"]
    assert titles(minimal)[3] == "Partition 2: {A, C} {B} {D} {E}"
    assert [len(found.result) for found in (nfa, dfa, minimal)] == [11, 5, 4]


def test_a_block_keeps_its_own_states():
    source = """fst M {
        start s
        final f g
        s -> f on "a"
        s -> g on "b"
        s -> trap on "c"
        trap -> trap on "c"
        lost -> lost on "b"
        lost -> f on "a"
        f -> f on "xy"
        g -> g on "xy"
    }"""
    minimal = fstlang.steps(fstlang.compile(source), "minimal")
    assert titles(minimal)[:3] == ["The DFA", "Drop the unreachable states", "Drop the dead states"]
    assert [row[0] for row in minimal.steps[-1].rows[1:]] == ["→s", "*f+g", "f.1+g.1"]


def test_the_order_of_elimination_can_be_chosen():
    machine = fstlang.load(EXAMPLE, name="EvenA")
    assert fstlang.steps(machine, "regex").steps[-1].text.startswith("(b|ab*a)*\n")
    other = fstlang.steps(machine, "regex", eliminate=["even"])
    assert titles(other)[2:4] == ["Eliminate even", "Eliminate odd"]
    assert fstlang.compile(f"define M = {other.result}").equivalent(machine)


def test_a_machine_without_a_source_is_taken_as_compiled(tmp_path):
    (path := tmp_path / "m.fstl").write_text('define M = "a"*')
    machine = fstlang.load(path)
    path.write_text('define M = "b"*')
    for plain in (machine, machine | machine):
        first = fstlang.steps(plain, "regex").steps[0]
        assert first.text == "This is the machine as it was compiled." and first.rows == [["", "a"], ["→*q0", "q0"]]


@pytest.mark.parametrize(
    ("source", "to", "message"),
    [
        ('define M = "a"{500}', "nfa", "limit of 64 states"),
        ('define M = [ab]* "a" [ab]{7}', "dfa", "limit of 64 states"),
        ("define M = [一-龥]+", "dfa", "limit of 5,000 arcs"),
        ('define A = ("a"{9})*\ndefine B = ("a"{8})*\ndefine M = A & B', "product", "limit of 64 states"),
        ("grammar G { S -> " + " | ".join(f'"w{n}"' for n in range(400)) + " }", "cnf", "limit of 300 rules"),
        ('define M = "a"<1.0>', "minimal", "without weights"),
        ('define M = "a" | "b"', "product", "not written as an intersection"),
        ('define M = "a":"" & "a":""', "product", "ε on just one side"),
        ('flag F = x\ndefine M = set(F = x) "a" require(F)', "regex", "without flags"),
        ('define M = "a"', "cnf", "need a grammar"),
        ('grammar G { S -> "a" }', "dfa", "for G there is: cnf"),
        ('grammar G {\nfeature n = x | y\nS -> A[n=x]\nA[n=x] -> "a"\n}', "cnf", "without features"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_shown_is_refused(source, to, message):
    model = fstlang.compile(source)
    with pytest.raises(fstlang.FstlangError, match=message):
        fstlang.steps(model, to)


def test_symbols_stay_text(tmp_path):
    construction = fstlang.steps(
        fstlang.compile(r"symbols <b>" + "\n" + r'define M = ("<b>" | "&" | "\\" | "\"")*'), "regex"
    )
    assert "<b>" not in construction.html() and "&lt;b&gt;" in construction._repr_html_()
    fstlang.draw(construction, tmp_path / "m.svg")
    assert "&lt;b&gt;" in (tmp_path / "m.svg").read_text()
    assert str(pickle.loads(pickle.dumps(construction))) == str(construction)


def test_a_picture_has_its_steps_from_top_to_bottom(tmp_path):
    run("steps", EXAMPLE, "--to", "dfa", "-o", tmp_path / "all.svg")
    found = re.findall(r' y="(-?[\d.]+)"[^>]*>(\d+)\. ', (tmp_path / "all.svg").read_text())
    assert [int(number) for _, number in sorted(found, key=lambda pair: float(pair[0]))] == list(range(1, 8))


def test_one_step_as_json():
    shown = json.loads(
        run("steps", EXAMPLE, "--use", "Both", "--to", "product", "--step", 3, "--format", "json").stdout
    )
    assert [(step["number"], step["title"]) for step in shown["steps"]] == [(3, "(even,p)")]
    assert "they run from 1 to 10" in run("steps", EXAMPLE, "--to", "nfa", "--step", 11, status=1).stderr


ENDING = 're"(a|b)*ab"'


@pytest.mark.parametrize(("start", "state"), [("dfa", "C"), ("minimal", "A+C")])
def test_elimination_goes_on_from_an_earlier_construction(start, state):
    model = fstlang.compile(f"define Pattern = {ENDING}")
    earlier, direct = fstlang.steps(model, start), fstlang.steps(model, "regex", start=start, eliminate=[state])
    assert direct.steps[0].rows == [row[:3] for row in earlier.steps[-1].rows]
    assert direct.steps[2].title == f"Eliminate {state}"
    assert fstlang.compile(f"define M = {direct.result}").equivalent(model)
    assert str(fstlang.steps(earlier.result, "regex", eliminate=[state])) == str(direct)
    asked = ["steps", "-e", ENDING, "--to", "regex", "--eliminate", state]
    assert run(*asked, "--from", start).stdout.strip() == str(direct)
    assert f"--from {start}" in run(*asked, status=1).stderr


def test_a_start_is_only_for_elimination():
    assert "--from needs --to regex" in run("steps", EXAMPLE, "--to", "dfa", "--from", "dfa", status=2).stderr
    with pytest.raises(ValueError, match="start must be one of"):
        fstlang.steps(EXAMPLE, "regex", start="cnf")


@pytest.mark.parametrize("given", [["(a|b)*ab"], [ENDING], ["-e", "(a|b)*ab"]])
def test_an_expression_in_the_wrong_form_gets_a_hint(given):
    assert f"write: -e '{ENDING}'" in run("steps", *given, "--to", "nfa", status=1).stderr

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from brute import words
from peers import as_lines, hfst_pairs, tool
from rules_by_definition import PairRule, two_level
from support import need_tools

import fstlang

ROUNDS = int(os.environ.get("FSTLANG_ROUNDS", "1"))
WORDS = [*words("abcx", 3)[1:], "abca", "baca", "cada", "cda", "c#a"]


def ours_and_hfsts(built, rules, resolve=False):
    machine = built("a.twol", rules)
    if resolve:
        machine = fstlang.load("a.twol", resolve_conflicts=True)
    Path("rules.hfst").write_bytes(tool("hfst-twolc", "-q", *(["-R"] if resolve else []), "a.twol"))
    Path("words.hfst").write_bytes(tool("hfst-strings2fst", "-j", stdin=as_lines(WORDS)))
    theirs = hfst_pairs(tool("hfst-compose-intersect", "-q", "words.hfst", "rules.hfst"))
    return {(word, result) for word in WORDS for result in machine.generate(word)}, theirs


@pytest.mark.parametrize(
    "rules",
    [
        'Rules "r" a:b <=> ? _ ;',
        'Rules "r" a:b <=> \\c _ ;',
        'Rules "r" a:b <=> # _ ; _ .#. ;',
        'Rules "r" a:b <=> %# _ ;',
        'Rules "r" a:b <=> :0 _ ;',
        'Rules "r" a:b <=> x:y _ ;',
        'Rules "r" 0:b <=> a _ c ;',
        'Rules "r" 0:b <=> .#. _ a ;',
        'Rules "r" a:b | a:c <=> c _ ;',
        'Rules "r" [ a:b | a:c ] => c _ ;',
        'Rules "r" a: /<= c _ ;',
        'Rules "r" a:b => c _ ; "s" a:b => b _ ;',
        'Rules "r" a:b <= c _ ; "s" a:c <= c _ .#. ;',
        'Rules "r" a:b <=> c _ ; except b c _ ; "s" a:b => b c _ ;',
        'Rules "r" <[ a:b c ]> ==> c _ ;',
        'Rules "r" <[ a:b c ]> <==> .#. _ ;',
        'Rules "r" a:b <=> c^2 _ ; b^1,2 c _ ;',
        'Rules "r" a:b <=> .#. b c/a _ ;',
        'Rules "r" a:b <=> .#. b | c/a c _ ;',
        'Rules "r" a:b <=> .#. $.c _ ;',
        'Rules "r" a:b <=> .#. ~c b _ ;',
        'Rules "r" a:b <=> { c | b & b } _ ;',
        'Rules "r" X:Y <=> _ ; where X in (a b) Y in (c d) mixed ;',
        'Rules "r" X:Y => _ ; where X in (a b) Y in (c d) ;',
        'Rules "r" X:Y => Z _ ; where X in (a b) Y in (c d) matched and Z in (c b) ;',
        'Rule-variables X ; Sets S = b c ; Rules "r" a:b <=> X _ X ; where X in S ;',
        'Sets S = b c ; Rules "r" a:b <=> X _ X ; where X in (S a) ;',
        'Sets S = b ; T = S c ; Rules "r" a:b <=> T: _ ; "s" T:0 <=> a _ ;',
        'Sets S = a b ; Definitions D = S c ; E = D | x ; Rules "r" a:b <=> E _ ;',
        'Diacritics d ; Rules "r" a:b <=> c _ ; "s" c:0 <=> _ a: d: ;',
        'Diacritics d ; Rules "r" a:b <=> :0 _ ;',
        'Diacritics d ;; Sets S = d b ; Rules "r" a:b <=> S _ ;',
        'Diacritics d ; Definitions D = d ; Rules "r" a:b <=> D _ ;',
        'Definitions D = b ; D = D c ; Rules "r" a:b <=> D _ ;',
        'Rules "r" a:b <=> .#. ~c* _ ;',
        'Rules "r" a:b <=> .#. \\c^2 _ ;',
        'Rules "r" a:b <=> .#. \\$c _ ;',
        'Rules "r" a:b <=> _ :.#. ;',
        'Rules "r" a:b <=> c _ ; where ;',
        'Rules "r" <[ a:b c ]> <== b _ ; "s" 0:c => a: _ c: ; "t" 0:c /<= :c _ ? ;',
    ],
)
def test_rules_mean_what_they_mean_to_hfst(built, rules):
    ours, theirs = ours_and_hfsts(built, f"Alphabet a b c a:b c:0 ; ! comment\n{rules}")
    assert ours == theirs
    assert ours


PAIRS = {
    "a": ("a", "a"),
    "b": ("b", "b"),
    "c": ("c", "c"),
    "x": ("x", "x"),
    "B": ("a", "b"),
    "C": ("a", "c"),
    "Z": ("c", ""),
}
CENTRES = {"B": "a:b", "C": "a:c", "Z": "c:0"}
SIDES = {
    "": "",
    "a": "a",
    "[aBC]": "a:",
    "[bB]": ":b",
    "B": "a:b",
    "#": ".#.",
    ".": "?",
    "aZ*": "a :0*",
    "[^b]": "\\b",
    "(?:b|cc)": "[b|c c]",
}


def test_random_rules(built):
    rng = random.Random(3)

    def contexts(least, most):
        return tuple((rng.choice(list(SIDES)), rng.choice(list(SIDES))) for _ in range(rng.randint(least, most)))

    def written(found):
        return " ".join(f"{SIDES[left]} _ {SIDES[right]} ;" for left, right in found)

    for _ in range(25 * ROUNDS):
        rules = [
            PairRule(rng.choice("BCZ"), rng.choice(["=>", "<=", "<=>", "/<="]), contexts(1, 2), contexts(0, 1))
            for _ in range(rng.randint(1, 3))
        ]
        text = "Alphabet a b c a:b a:c c:0 ;\nRules\n" + "\n".join(
            f'"r{at}" {CENTRES[r.centre]} {r.arrow} {written(r.contexts)} '
            f"{'except ' + written(r.exceptions) if r.exceptions else ''}"
            for at, r in enumerate(rules)
        )
        ours, theirs = ours_and_hfsts(built, text)
        assert ours == theirs, text
        assert {pair for pair in ours if set(pair[0]) <= set("abcx")} == {
            (word, result) for word in WORDS for result in two_level(word, PAIRS, rules)
        }, text


@pytest.mark.parametrize("alphabet", ["a b a:b", "a b a:b %@P.F.x%@"])
def test_flags_are_seen_only_if_the_alphabet_has_them(built, alphabet):
    machine = built(
        "a.lexc",
        "Multichar_Symbols @P.F.x@\nLEXICON Root\nb@P.F.x@a # ;\n",
        "a.twol",
        f'Alphabet {alphabet} ; Rules "r" a:b <=> b _ ;',
    )
    Path("rules.hfst").write_bytes(tool("hfst-twolc", "-q", "a.twol"))
    Path("words.hfst").write_bytes(tool("hfst-lexc", "-q", "a.lexc"))
    assert {pair[:2] for pair in machine.pairs()} == hfst_pairs(
        tool("hfst-compose-intersect", "-q", "words.hfst", "rules.hfst")
    )


def test_slips(built):
    machine = built("a.twol", 'Alphabet a b a:b ;\nSets Vowel = a ;\nRules\n"r" a:b <=> Vowl _ ;')
    assert machine.warnings == [
        "a.twol:4:13: Vowl is no set, and is not in the Alphabet, so it is a new symbol; did you mean Vowel?"
    ]
    with pytest.raises(fstlang.FstlangError, match=r"(?s)a.twol:3:1: error: did not expect.*is a ; missing"):
        built("a.twol", 'Alphabet a b a:b ;\nRules "r" a:b <=> a _\n"s" a:b => b _ ;')
    with pytest.raises(fstlang.FstlangError, match="have 2 and 1 values"):
        built("a.twol", 'Alphabet a b ; Rules "r" X:Y <=> _ ; where X in (a b) Y in (a) matched ;')


def test_rules_too_large_to_intersect_by_themselves_still_apply(built):
    letters = "abcdefghijklmnopqrst"
    rules = f"Alphabet {' '.join(letters)} ;\nRules\n" + "\n".join(f'"{x}" {x}:0 <=> {x}: ?* _ ;' for x in letters)
    assert built("a.twol", rules).generate("abcabd") == ["abcd"]
    assert built("a.lexc", "LEXICON Root\nabcabd # ;\n", "a.twol", rules).generate("abcabd") == ["abcd"]


@pytest.mark.parametrize(
    ("rules", "warning"),
    [
        ('; Rules "r" a:b <=> c #: _ ; #: _ ;', ""),
        ('; Sets S = c .#. ; Rules "r" a:b <=> _ S ; :S b _ ;', ""),
        ('# ; Sets S = b # ; Rules "r" a:b <=> S _ ;', "a bare # in a set matches nothing"),
        ('d ; Diacritics d ; Rules "r" a:b <=> c _ ; "s" c:a <=> _ d ;', ""),
        ('d:x ; Diacritics d ; Rules "r" a:b <=> c _ ;', ""),
        ('>:0 <n> ; Rules "r" a:b <=> c (>:) (<n>) _ ;', ""),
        ('; Rules "r" a:b <=> [b c|] c _ ;', "one side of this | is missing"),
        ('; Definitions D = ; Rules "r" a:b <=> _ D c ;', ""),
        ('; Rules "100%" a:b <=> c ^ 2 _ ;', ""),
        ('; Rules "r" a:b <=> c _ ; except ! b _ ;', ""),
        ('; Rules "r" a:b => ! c _ ;\n"s" a:a <= b _ ;', "this rule has no context"),
        ('; Sets S = b ; Rules "r" S:c <=> _ ; "s" a:b <=> c _ ;', "no pair fits S:c"),
        ('# #:0 ; Rules "r" #:0 <=> c _ ; "s" a:b => b _ ;', "a centre that holds a bare #"),
        ('; Rules "r" a:b <=> .#.: _ ;', "and then another pair"),
        ('b:0 c:0 ; Sets S = c b ; Rules "r" a:b | S:0 <=> _ a: ;', "its last pair alone, here b:0"),
    ],
)
def test_habits_that_hfst_allows(built, rules, warning):
    ours, theirs = ours_and_hfsts(built, f"Alphabet a b c a:b {rules}")
    assert ours == theirs
    warnings = built("a.twol", f"Alphabet a b c a:b {rules}").warnings
    assert [warning in found for found in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    "rules", ['; Rules "r" a:b<=> c _ ;', '; Rules "r" a:b <=> c 0 _ ;', '0 ; Rules "r" a:b <=> c _ ;']
)
def test_where_hfst_would_lose_the_rule_it_holds_with_a_warning(built, rules):
    machine = built("a.twol", f"Alphabet a b c a:b {rules}")
    assert machine.generate("aca") == ["acb"]
    assert ["HFST" in found for found in machine.warnings] == [True]


def test_an_empty_set_of_pairs_is_refused_in_a_context(built):
    with pytest.raises(fstlang.FstlangError, match="no pair fits S:c"):
        built("a.twol", 'Alphabet a b c a:b ; Sets S = b ; Rules "r" S:c <=> _ ; "s" a:b <=> S:c _ ;')


def random_demands(rng):
    """Rules for one symbol, which often conflict, and often include each other."""

    def context(*more):
        left, right = (rng.choice(["", "", "c", "b:", ":b", "[b|c]", ".#.", "?", "c: a:", *more]) for _ in "lr")
        return f"{left} _ {right} ;"

    def rule(at):
        arrow = rng.choice(["<=", "<=>"])
        if rng.random() < 0.25:
            matcher = rng.choice(["matched", "mixed", "freely"])
            return f'"r{at}" a:Y {arrow} {context("X", "X")} where X in (b c) Y in (b c) {matcher} ;'
        more = rng.choice(["", "", context(), f"except {context()}"])
        return f'"r{at}" a:{rng.choice("abc0")} {arrow} {context()} {more}'

    return "Alphabet a b c a:b a:c c:0 ;\nRules\n" + "\n".join(map(rule, range(rng.randint(2, 4))))


def test_conflicts_are_resolved_as_by_hfst(built):
    rng = random.Random(5)
    for _ in range(20 * ROUNDS):
        ours, theirs = ours_and_hfsts(built, text := random_demands(rng), resolve=True)
        assert ours == theirs, text


def test_conflicts_are_those_that_hfst_reports(built):
    """HFST reports two rules that demand the same pair too, so here each has a pair of its own."""
    need_tools("hfst-twolc")
    rng, seen = random.Random(6), set()
    for _ in range(20 * ROUNDS):
        lowers = iter("defg")
        text = re.sub(r'" a:\w', lambda _: f'" a:{next(lowers)}', random_demands(rng))  # noqa: B023
        warnings = [found for found in built("a.twol", text).warnings if "conflict" in found]
        said = subprocess.run(["hfst-twolc", "a.twol", "-o", "a.hfst"], capture_output=True, text=True, check=True)
        ours = {frozenset(re.findall(r'"(r\d)"', line)) for line in warnings}
        theirs = {frozenset(re.findall(r'"(r\d)', line)) for line in said.stderr.split("\n") if "<=-rule conf" in line}
        assert ours == {names for names in theirs if len(names) == 2}, text
        seen.add(len(ours))
    assert {0, 1, 2} <= seen


def test_rules_named_before_the_lexicon_get_a_warning(built):
    rules = 'Alphabet a b a:b ;\nRules\n"r"\na:b <=> _ b ;\n'
    [warning] = built("a.twol", rules, "a.lexc", "LEXICON Root\nab # ;\n").warnings
    assert "name a.lexc before a.twol" in warning


def test_curly_quotes_around_a_name(built):
    with pytest.raises(fstlang.FstlangError, match=r"(?s)a.twol:3:1.*straight quotes"):
        built("a.twol", "Alphabet a b a:b ;\nRules\n“a to b”\na:b <=> _ b ;\n")

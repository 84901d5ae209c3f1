import json
import os
import random
from contextlib import suppress
from pathlib import Path
from subprocess import CalledProcessError

import pytest
from brute import words
from peers import foma_down, hfst_down, our_down, tool
from rules_by_definition import Rule, replaced

import fstlang

CASES = json.loads(Path(__file__).with_name("xerox-regex.json").read_text(encoding="utf-8"))
ROUNDS = int(os.environ.get("FSTLANG_ROUNDS", "1"))
WORDS = [*words("abx", 3)[1:], "abab", "aabb", "baaab", "cabc"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_corners_of_the_notation(built, case):
    machine = built("a.xfst", f"regex {case['regex']} ;")
    assert {word: sorted(machine.generate(word)) for word in case["down"]} == case["down"]


def expression(rng, depth, *, pairs=True):
    if not depth:
        return rng.choice(["a", "b", "c", "?", "0", "{ab}", "\\a", *(["a:b", "b:0", "?:c"] if pairs else [])])
    form = rng.choice(
        [
            "{} {}",
            "{} {}",
            "{} | {}",
            "{} | {}",
            "({})",
            "{}*",
            "{}+",
            "{}^2",
            "{}.r",
            "{} .o. {}",
            "{} .P. {}",
            "{}.l",
            None,
            None,
        ]
    )
    if form is None:
        form, pairs = (
            rng.choice(
                ["~{}", "$ {}", "$.{}", "$?{}", "{} & {}", "{} - {}", "{}/{}", "{} < {}", "{} <> {}", "{} => {} _ {}"]
            ),
            False,
        )
    return "[" + form.format(*(expression(rng, rng.randrange(depth), pairs=pairs) for _ in range(3))) + "]"


def agree_where_the_peers_do(built, regexes):
    compared = 0
    for regex in regexes:
        ours = our_down(built("a.foma", f"regex {regex} ;"), WORDS)
        with suppress(CalledProcessError):  # the peers crash on some
            by_foma = foma_down(f"regex {regex} ;", WORDS)
            if ours != by_foma:
                by_hfst = hfst_down(tool("hfst-regexp2fst", stdin=regex.encode()), WORDS)
                assert [word for word in WORDS if ours[word] != by_foma[word] == by_hfst[word]] == [], regex
            compared += ours == by_foma
    assert compared > 0.7 * len(regexes)


def test_random_expressions(built):
    rng = random.Random(1)
    agree_where_the_peers_do(built, [expression(rng, 3) for _ in range(80 * ROUNDS)])


SIDES = {"": "", "a": "a", "b": "b", "ab": "a b", "[^a#]": "\\a", "ab*": "a b*", "#|b": "[.#.|b]", "#": ".#."}


def random_rules(rng):
    match = rng.choice(["", "", "longest", "shortest"])
    return [
        Rule(
            tuple(rng.sample(["a", "b", "ab", "aa", "ba"], rng.randint(1, 2))),
            tuple(rng.sample(["", "a", "c", "ca"], rng.randint(1, 2))),
            tuple((rng.choice(list(SIDES)), rng.choice(list(SIDES))) for _ in range(rng.randint(0, 2))),
            not match and rng.random() < 0.3,
            match,
            rng.random() < 0.3,
            not match and rng.random() < 0.3,
        )
        for _ in range(rng.choice([1, 1, 2]))
    ]


def written(rule):
    old, new = (
        "[" + "|".join(f"{{{text}}}" if text else "0" for text in texts) + "]" for texts in (rule.old, rule.new)
    )
    arrow = "(->)" if rule.optional else {"": "->", "longest": "@->", "shortest": "@>"}[rule.match]
    separator = [["||", "\\\\"], ["//", "\\/"]][rule.left_on_output][rule.right_on_output]
    contexts = " , ".join(f"{SIDES[left]} _ {SIDES[right]}" for left, right in rule.contexts)
    return f"{old} {arrow} {new} {separator + ' ' + contexts if contexts else ''}"


def test_random_replace_rules(built):
    rng = random.Random(2)
    parallels = [random_rules(rng) for _ in range(50 * ROUNDS)]
    regexes = [" ,, ".join(map(written, rules)) for rules in parallels]
    for regex, rules in zip(regexes, parallels, strict=True):
        assert our_down(built("a.foma", f"regex {regex} ;"), WORDS) == {
            word: replaced(word, rules) for word in WORDS
        }, regex
    # Both peers let each of several parallel rules seek its own longest match, against the definition.
    agree_where_the_peers_do(built, [regex for regex in regexes if "@" not in regex or ",," not in regex])


@pytest.mark.parametrize(
    "regex",
    [
        "a <- b || a _",
        "a <- b, x <- a // b _",
        "a <-> b",
        "a (<-) b b",
        "a+ (@->) c",
        "[. a* .] @-> c",
        "[..] (->) c || a _",
        "a:c b:0 -> || a _",
        "a -> c ... , b -> ... c",
        "a+ >@ c",
        "a^<2 b^>1 | x^{1,2}",
        "[a b] ./. x | a \\\\\\ [a x x] | [b b a] /// a",
        "[b x a] /\\/ x",
        "a > b",
        "`[a b | a:x, a, b]",
        "[a:b | a:c] .p. x:[b|a]",
        "[a|b]* .x. c",
        "_eq(c:0 x [a|b]+ x 0:c x [a|b] x .o. [c -> 0], x, x) | _eq(c [a|b] x c [a|b] x, c, x)",
        '_lm("ab":"ba" | x)',
        "_allfinal(a b x)",
        "_close(\\a | b)",
        '["@P.F.u@" a | b] ["@R.F@" a | "@D.F@" b]',
        '[["@P.F.u@" a | b] ["@R.F@" a | "@D.F@" b]].f .o. a -> c || a _',
        '"@P.F.u@" a b .o. a -> c || ? _',
        "¬a ∩ Σ ∪ a × ε",
        '"a" %b "" {x}',
        "a # comment ; \n b ! another\n",
    ],
)
def test_rarer_notation_means_what_it_means_to_foma(built, regex):
    inputs = [*WORDS, "caxcax", "caxcbx"]
    assert our_down(built("a.foma", f"regex {regex} ;"), inputs) == foma_down(f"regex {regex} ;", inputs)


@pytest.mark.parametrize(
    "script",
    [
        "regex a:b;\nregex x:a;\ncompose net",
        "regex a;\nregex b;\nregex x;\nconcatenate net",
        "regex a;\nregex b;\nregex x;\nturn stack\nconcatenate",
        "regex a;\nregex b;\nregex x;\npop stack\nunion net\none-plus net",
        "regex a|b;\nregex b|x;\nintersect net\nzero-plus net\nnegate net",
        "regex a;\nregex b;\ncrossproduct net\ninvert net",
        "regex x;\nregex a b;\nignore net\nreverse net",
        "regex a:b x;\nlower-side net\nminimize net\nprint size\necho hello; there",
        "regex a b;\ndefine A\nregex x;\ndefine B;\npush defined A\nclear stack\nregex A B;",
        "define A a;\ndefine A A b;\ndefine F(X, Y) Y X Y;\nread regex F(A, x) | F(x, b:a) | a (b);",
        "regex a b:a;\nsubstitute symbol x for a",
        "define A b|x x;\nregex a Slot;\nsubstitute defined A for Slot",
        'regex ["@P.F.u@" a|b] "@R.F@" x;\neliminate flag F',
        'set flag-is-epsilon ON\nregex a "@P.F.u@" b .o. a b:x;',
        'regex "@P.F.u@":a b "@R.F@";\ntwosided flag-diacritics\ninvert net',
        "regex a:b b x;\nlabel net",
        "regex a:b x;\nsigma net",
        "regex a;\nregex b;\nregex x;\nrotate stack\nconcatenate",
        'source more.foma\nregex More | @re"one.regex" | @txt"words.txt";',
        "read text words.txt\nread spaced-text spaced.txt\nunion net",
        "regex a:b;\nsave stack x.bin\nwrite att x.att\nwrite prolog x.pl\nclear stack\n"
        "load stack x.bin\nread att x.att\nread prolog x.pl\nconcatenate",
        "define A a;\nsave defined x.bin\nundefine A\nload defined x.bin\nregex A A;",
    ],
)
def test_scripts_do_what_they_do_in_foma(built, here, script):
    here("more.foma", "define More a a;\n")
    here("one.regex", "b b;\n")
    here("words.txt", "ab\nxa\n")
    here("spaced.txt", "a b\nx 0\n\nb a\n")
    before = {*Path().iterdir(), Path("a.foma")}
    ours = our_down(built("a.foma", script), WORDS)
    assert set(Path().iterdir()) == before
    assert any(ours.values())
    assert ours == foma_down(script, WORDS)


@pytest.mark.parametrize("line", ["system touch ran", "sys touch ran", "save stack | touch ran"])
def test_a_shell_escape_is_refused(built, line):
    with pytest.raises(fstlang.FstlangError, match=r"a.foma:2:1: error: a script may not run"):
        built("a.foma", f"regex a;\n{line}\n")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        (
            "define Vowel a|e;\nregex Vowl b;",
            "a.foma:2:7: Vowl is not defined here, so it is one symbol; did you mean Vowel?",
        ),
        ("define A Late;\ndefine Late b;\nregex A;", "a.foma:1:10: Late is not defined here"),
        ("define A a;\ndefine A b;\nregex A;", "a.foma:2:8: A is defined twice"),
        (
            "define A a\ndefine B b;\nregex A;",
            "a.foma:2:1: define is not defined here, so it is one symbol; is a ; missing",
        ),
        ("define C b;\nregex C? a;", "a.foma:2:7: C? is not defined here"),
        (
            'regex "@P.NUM.sg@" a "@R.NMU.sg@" "@D.NUM@";',
            "a.foma:1:22: no flag sets the feature NMU; did you mean NUM?",
        ),
        ("regex {ts} (->) {th};", "a.foma:1:7: foma 0.10 may lose this optional rule"),
        ("regex 0 -> e || s _ s;", "a.foma:1:7: this rule inserts any number of times"),
    ],
)
def test_slips_get_warnings(built, script, warning):
    assert [found for found in built("a.foma", script).warnings if found.startswith(warning)]


def test_all_errors_of_a_script_are_reported(built):
    with pytest.raises(fstlang.FstlangError) as caught:
        built("a.foma", "define A [a;\ndefine B a | ;\nfrobnicate net\nsource absent\nregex (∀x)(a);\nregex a")
    assert [found.place.line for found in caught.value.diagnostics] == [1, 2, 3, 4, 5, 6]


def test_a_script_can_be_imported(here):
    here("a.xfst", 'define Noun {cat} "+Pl":s;\ndefine Twice(X) X X;\ndefine my_rule s -> z;\nregex Noun .o. my_rule;')
    assert fstlang.compile('import "a.xfst"\ndefine A = (.* "+Pl") @ Twice(Noun) @ my_rule').parse("catzcatz") == [
        "cat+Plcat+Pl"
    ]

from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run
from workbench.generated import Grammar, tied_by_flags

import fstlang
from fstlang.fst.algebra.paths import finite_pairs
from fstlang.loading.building import build_files
from fstlang.models.checking import check


@pytest.fixture
def findings(here):
    def of(*files):
        build = build_files([Path(here(name, text)) for name, text in zip(files[::2], files[1::2], strict=True)])
        return [f"{found.place.source.name}:{found.place.line} {found.message}; {found.hint}" for found in check(build)]

    return of


def test_rules_in_the_wrong_order(findings):
    source = (
        'lexicon L { fox^s }\nrules R {\n boundary: "^" -> ""\n insertion: "" -> "e" / "x^" _ "s"\n}\ndefine A = L @ R'
    )
    assert findings("a.fstl", source) == [
        "a.fstl:4 the rule insertion never applies; is the order wrong? before boundary it would turn fox^s into fox^es"
    ]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            'lexicon L { a }\ndefine W = L\nrules R { r: "a" -> "b" }',
            ["a.fstl:3 the default is R, which uses no lexicon"],
        ),
        ('define A = infix("sulat" | "alis", "um", [^aeiou])', ["a.fstl:1 alis yields no word"]),
        ('define A = interdigitate("ktb" | "dhrj", "":"_a_a_")', ["a.fstl:1 dhrj yields no word"]),
        ('lexicon Lost { a }\ndefine A = "b"', ["a.fstl:1 nothing uses Lost"]),
        ("lexicon L {\n a\n b\n a\n a:b\n}", ["a.fstl:4 this entry is listed twice; the first is at a.fstl:2:1"]),
        ('lexicon L {\n a\n b\n}\ndefine A = L "c" @ "a" .*', ["a.fstl:3 this entry yields no word"]),
        (
            "flag F = x\nlexicon K { k }\nlexicon L { l }\ndefine A = K | L require(F)",
            ["a.fstl:3 this entry yields no word"],
        ),
        (
            'tags +PL\nlexicon L { cat }\ndefine A = L "+PL":"^s"',
            ["a.fstl:3 the symbol ^ reaches the surface, as in cat+PL : cat^s"],
        ),
        (
            'symbols {A}\nlexicon L {\n a:a{A}\n e:e{A}\n}\nrules R { r: "{A}" -> "a" / "a" _ }\ndefine A = L @ R',
            ["a.fstl:7 the symbol {A} reaches the surface, as in e : e{A}"],
        ),
        ('tags +D\nlexicon L { a }\ndefine A = L ("+D":"")*', ["a.fstl:3 a has infinitely many analyses"]),
        ('lexicon L { a }\ndefine A = L ("":"a")*', ["a.fstl:2 a has infinitely many forms"]),
        (
            'lexicon L { a }\ndefine A = L @ "b"',
            ["a.fstl:1 this entry yields no word", "a.fstl:2 A has no words at all"],
        ),
        (
            'grammar G {\n S -> "a" | Loop\n Loop -> Loop "b"\n Lost -> Far\n Far -> "c"\n}',
            ["a.fstl:3 Loop never comes down to words", "a.fstl:4 no rule uses Lost", "a.fstl:5 Far cannot be reached"],
        ),
    ],
)
def test_each_kind_of_finding(findings, source, expected):
    found = findings("a.fstl", source)
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected


def test_lexc_and_twolc(findings):
    lexc = "LEXICON Root\nab # ;\nab # ;\nc Dead ;\nLEXICON Dead\nLEXICON Lost\nd # ;\n"
    twol = 'Alphabet a b c a:b a:c ;\nRules\n"Used" a:b <=> _ b ;\n"Idle" a:c <=> c _ c ;\n'
    assert [line.partition(";")[0] for line in findings("a.lexc", lexc, "a.twol", twol)] == [
        "a.lexc:3 this entry is listed twice",
        "a.lexc:4 this entry yields no word",
        "a.lexc:6 Lost cannot be reached from Root",
        "a.twol:4 the rule Idle never applies",
    ]


def test_foma_and_lexd(findings):
    assert findings("a.foma", "define One a -> b;\ndefine Two a -> c;\nregex {ab} .o. One .o. Two;")[0].startswith(
        "a.foma:2 the rule Two never applies"
    )
    lexd = "PATTERNS\nA\nLEXICON A\na[x]\na[y]\nb\nb\nLEXICON Lost\nc\n"
    assert [line.partition(";")[0] for line in findings("a.lexd", lexd)] == [
        "a.lexd:7 this entry is listed twice",
        "a.lexd:8 no word uses Lost",
    ]


@pytest.mark.parametrize(
    "path", sorted([*ROOT.glob("grammars/*.fstl"), *ROOT.glob("examples/*.fstl")]), ids=lambda path: path.name
)
def test_no_false_alarms_on_what_ships(path):
    found = list(map(str, check(build_files([path]))))
    assert found == []


def test_the_exit_status(here):
    assert run("check", "nouns").stdout == "nothing found\n"
    assert (
        "a.fstl:1:9: warning: nothing uses L"
        in run("check", here("a.fstl", 'lexicon L { a }\ndefine A = "b"'), status=1).stdout
    )


def test_lines_of_morphotactics_that_yield_no_word(findings):
    source = """flag F = x
lexicon Stem { cat }
morphotactics Words {
    Stem "s"
    Stem "en" require(F)
    Stem "zz"
    "dog"
    "buzz"
}
define A = Words @ ~(.* "zz")"""
    found = findings("a.fstl", source)
    assert [line.partition(";")[0] for line in found] == [f"a.fstl:{n} this line yields no word" for n in (5, 6, 8)]


def test_a_line_of_a_parallel_rule_that_never_applies(findings):
    rules = 'rules R { swap: parallel {\n "a" -> "b" / _ #\n "b" -> "a" / _ #\n} }\n'
    [found] = findings("a.fstl", rules + 'define A = "ba" @ R')
    assert found.startswith("a.fstl:3 this line of swap never applies")
    assert findings("a.fstl", rules + 'define A = ("ba" @ R) | ("ab" @ R)') == []


@given(st.integers(0, 10**9))
def test_a_rule_is_called_idle_only_if_it_is(seed):
    grammar = Grammar(random := Random(seed), depth=random.randint(1, 3))
    build = grammar.build()
    pairs, found = finite_pairs(build.compiler.model(build.chosen).table), check(build)
    assert any("no words at all" in finding.message for finding in found) == (not pairs), str(grammar)
    idle = {finding.place.line for finding in found if "never applies" in finding.message}
    without = grammar.build({number: f"define {grammar.numbered[number].name} = .*" for number in idle})
    assert finite_pairs(without.compiler.model(without.chosen).table) == pairs, str(grammar)


TIED = tied_by_flags(40)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (TIED, []),
        (
            f'{TIED}\nlexicon L {{ x }}\ndefine A = Words (L require(F3) forbid(F3) | "y" require(F3) forbid(F30))',
            ["this entry yields no word"],
        ),
        (f'{TIED}\nrules R {{ r: "-s1" -> "" / # [co] .* _ }}\ndefine A = Words @ R', ["the rule r never applies"]),
        (f'{TIED}\ndefine A = Words ("":"^" require(F39))?', ["the symbol ^ reaches the surface, as in p39-ox-s39 "]),
        (f'{TIED}\ndefine A = Words (require(F5) "x":"")*', ["p5-ox-s5 has infinitely many analyses"]),
        (f'{TIED}\ndefine A = Words (require(F5) "x":"" clear(F5))*', []),
        (f'{TIED}\ndefine A = Words (require(F5) "x":"" set(F5 = y))*', ["p5-ox-s5 has infinitely many analyses"]),
        # The flag that the piece needs is set outside it.
        ('flag F = y\nrules R { r: "a" -> "b" }\ndefine A = set(F = y) ("a" require(F) @ R)', []),
        # The lexicon is of use through an operation that is not looked into.
        ('lexicon L {\n ab\n cd\n}\ndefine A = (L @ "ab") | reverse(L)', []),
        ('lexicon L {\n ab\n cd\n}\nrules R { r: "a" -> "x" }\ndefine A = (L @ "ab") | invert(L @ R)', []),
        ('lexicon L {\n ab\n cd\n}\ndefine A = invert(L @ "ab")', ["this entry yields no word"]),
        ('lexicon L { ab }\nrules R { r: "A" -> "Ä" }\ndefine A = capitals(L) @ R', []),
        ('lexicon L { a }\nrules R { r: "a" -> "b" }\ndefine A = (("c" @ R) | L) | (R "x")', []),
    ],
    ids=range(13),
)
def test_findings_agree_with_lookup(findings, source, expected):
    found = [line.partition(" ")[2] for line in findings("a.fstl", source)]
    assert [line[: len(start)] for line, start in zip(found, expected, strict=True)] == expected


def test_flags_that_a_script_sees(findings, here):
    here("a.lexc", "Multichar_Symbols @P.F.y@\nLEXICON Root\na@P.F.y@b # ;\n")
    rules = 'define Sees b -> c || "@P.F.y@" _ ;\ndefine Blocked a -> c || _ c ;\n'
    found = findings("a.foma", f"read lexc a.lexc\ndefine L\n{rules}regex L .o. Sees .o. Blocked;")
    assert [line.partition(";")[0] for line in found if "never applies" in line] == [
        "a.foma:4 the rule Blocked never applies"
    ]


@pytest.mark.parametrize(("declared", "sign"), [("%>", ">"), ("", ">"), ("%#", "#")])
def test_a_boundary_that_the_rules_forget(here, declared, sign):
    here("a.lexc", f"Multichar_Symbols +PL {declared}\nLEXICON Root\nab+PL:ab%{sign}s # ;\n")
    here("a.twol", 'Alphabet a b s b:p ;\nRules\n"r"\nb:p <=> a _ ;\n')
    found = [finding.message for finding in fstlang.check("a.lexc,a.twol")]
    assert found == [f"the symbol {sign} reaches the surface, as in ab+PL : ap{sign}s"]

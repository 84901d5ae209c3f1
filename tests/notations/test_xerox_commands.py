"""xfst's own commands and operators, and foma's functions."""

import random
from pathlib import Path

import pytest
from brute import words
from peers import foma_down, hfst_pairs, our_down, tool

import fstlang

WORDS = words("abcx", 3)[1:]
LISTS = "list C d r s k t b ;\nlist V a i u ;\n"


def pairs_of(machine):
    return {(pair.upper, pair.lower) for pair in machine.pairs()}


@pytest.mark.parametrize(
    "script",
    [
        "regex a:b | a:c | c:x;\nextract ambiguous",
        "regex a:b | a:c | c:x;\nextract unambiguous",
        "regex a:b | a:c | c:x;\nambiguous upper",
        "regex _unambpart(a (->) b) | x _ambpart(a (->) b) | c _ambdom(a:0 0:b | a:b);",
        "regex _isfunctional(a:0 0:b | a:b) a | _isunambiguous(a:0 0:b | a:b) b | _isidentity(a:0 0:a) c;",
        "regex _isfunctional(a -> b) a | _isfunctional(?:0 0:?) b | _isidentity(a:b) c | _isidentity(a:0* 0:a) x;",
        "regex _addloop(a b, x:c) | _addnonfinalloop(c, x) | _addfinalloop(b, a);",
        "regex _flatten(a:b | c:0, x) | _sublabel(a:b, a, c c);",
        "regex a -> b;\nsubstitute symbol c for a",
        "regex a -> b;\nsubstitute symbol 0 for b",
        'regex a^{2, 3} | "@_IDENTITY_SYMBOL_@" b;',
    ],
)
def test_as_foma(built, script):
    assert our_down(built("a.foma", script), WORDS) == foma_down(script, WORDS)


@pytest.mark.parametrize("seed", range(40))
def test_ambiguity_by_counting_alignments(built, seed):
    rng = random.Random(seed)
    labels = ["a:a", "a:b", "b:b", "a:0", "0:a", "0:b"]
    paths = {tuple(rng.choices(labels, k=rng.randrange(4))) for _ in range(6)}
    sides = [["".join(label[at] for label in path).replace("0", "") for at in (0, 2)] for path in paths]
    uppers = [upper for upper, _ in sides]
    script = f"define T {' | '.join('[' + ' '.join(path) + ']' for path in sorted(paths))};\nregex "
    assert pairs_of(built("a.foma", script + "_ambpart(T);")) == {(u, d) for u, d in sides if uppers.count(u) > 1}
    assert pairs_of(built("a.foma", script + "_unambpart(T);")) == {(u, d) for u, d in sides if uppers.count(u) == 1}
    is_functional = len(set(uppers)) == len(set(map(tuple, sides)))
    assert built("a.foma", script + "_isfunctional(T);").accepts("") == is_functional


@pytest.mark.parametrize(
    "script",
    [
        LISTS + "regex d r s .m>. C V V C V C .<m. u* i;",
        LISTS + "regex [[d r s | k t b] .m>. [C V C V C | C V C C V C | C V C]] .<m. a+;",
        LISTS + "regex [d r] .m>. [C V C V C];",
        LISTS + "regex [C V C V C] .<m. [u i | a];",
        'regex ["^[" a "|" b "^]"]:[x y] c;\ncompile-replace upper',
        'define V a|b;\nregex x:["^[" V "^]"] c y:["^[" V " " V "^]"] | z:["^[" "^]"];\ncompile-replace lower',
        "regex a b;\nsubstitute symbol c d for a",
        "regex a b | c;\nsubstitute symbol NOTHING for a",
        "regex a:b a;\nsubstitute label c:d 0:x for a",
        "regex a:b a;\nsubstitute label x:d for a:b",
        "regex `[a b, a, c d];",
        "regex Σ ε × a;",
        'regex @pl"a.pl" a;',
    ],
)
def test_as_hfst(built, here, script):
    here("a.pl", 'network(N).\narc(N, 0, 1, "a":"b").\nfinal(N, 1).\n')
    tool("hfst-xfst", "-q", "-F", here("peer.xfst", f"{script}\nsave stack peer.hfst\n"))
    assert pairs_of(built("a.xfscript", script)) == hfst_pairs(Path("peer.hfst").read_bytes())


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("read regex < a.regex", {("ac", "bc")}),
        ("regex a:b;\napply down\na\nregex\nEND;\ninvert net", {("b", "a")}),
        ("regex a;\nread cmatrix costs.txt", {("a", "a")}),
        ("regex [a:b | c:d] .-u. a;", {("c", "d")}),
        ("regex [a:b | c:d] .-l. d;", {("a", "b")}),
        ("regex a b;\nsubstring net", {(word, word) for word in ("", "a", "b", "ab")}),
    ],
)
def test_commands_and_operators_by_their_definition(built, here, script, expected):
    here("a.regex", "a:b c ;\n")
    assert pairs_of(built("a.xfst", script)) == expected


def test_reduplication_and_interdigitation_by_compile_replace(built, here):
    here(
        "a.lexc",
        "Multichar_Symbols ^[ ^] +Pl +Act @P.N.pl@ @R.N.pl@ @D.N@\n"
        "LEXICON Root\n0:^[{ Plural ;\nNoun ;\nktb+Act:^[{ktb}.m%>.{CVCVC}.%<m.[a+]^] # ;\n"
        "LEXICON Plural\n@P.N.pl@ Noun ;\nLEXICON Noun\nbuku Number ;\nkapal Number ;\n"
        "LEXICON Number\n@D.N@ # ;\n@R.N.pl@+Pl:@R.N.pl@}^2^] # ;\n",
    )
    machine = built("a.xfst", LISTS + "read lexc < a.lexc\neliminate flags\ncompile-replace lower")
    expected = {"buku": "buku", "kapal": "kapal", "buku+Pl": "bukubuku", "kapal+Pl": "kapalkapal", "ktb+Act": "katab"}
    assert pairs_of(machine) == set(expected.items())
    assert machine.warnings == []


def test_flags_and_weights_inside_an_expression_are_kept(built):
    script = 'regex x:"^[" ["@P.F.a@" 0:a::1 | "@P.F.b@" 0:b] 0:"^]" "@R.F.a@";\ncompile-replace lower'
    assert built("a.xfst", script).generate_weighted("x") == [("a", 1.0)]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ('regex "^[" a;\ncompile-replace lower', r"a.xfst:2:1: error: \^\[a is not closed"),
        ('regex "^[" a* "^]";\ncompile-replace lower', "infinitely many"),
        ('regex "^[" \\["^[" | "^]"] "^]";\ncompile-replace lower', "infinitely many"),
        ('regex "^[" "]" "^]";\ncompile-replace lower', r"a.xfst:2:1: error: cannot compile \^\[\]\^\]"),
        ("regex [a;\ncompile-replace lower", "a.xfst:1:9: error: did not expect"),
        ("regex a;\ncompile-replace", "names no side"),
        ("regex a .m>. C;", "needs a list"),
        ("list C a;\nregex a:b .m>. C;", "each side of a merge"),
        ("list\n", "no members"),
        ("regex _sublabel(a, a b, c);", "only one symbol"),
        ("regex _flatten(?, x);", "without"),
    ],
)
def test_errors(built, script, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        built("a.xfst", script)

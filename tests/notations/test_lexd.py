import os
import random
import subprocess
import unicodedata

import pytest
from peers import hfst_pairs, tool

import fstlang

ROUNDS = int(os.environ.get("FSTLANG_ROUNDS", "1"))
LEXICONS = """
LEXICON A  # a comment
a<n>:a[x]
b:{B}b[y]
c[x,y]
LEXICON B[x]
d:
:e[-x]
f\\ \\#[y]
LEXICON C(2)
g:h[x] i
j k:l[y]
ALIAS A D
PATTERN P
A B
C(1) C(2)
"""


def ours_and_lexds(built, patterns):
    machine = built("a.lexd", f"PATTERNS\n{patterns}\n{LEXICONS}")
    listed = tool("lexd", "a.lexd")
    return {pair[:2] for pair in machine.pairs()}, hfst_pairs(tool("hfst-txt2fst", stdin=listed)) if listed else set()


@pytest.mark.parametrize(
    "patterns",
    [
        "A B\nB",
        ":A B A:",
        "A A D",
        "C(1) :A C(2) A:",
        "A:B C(1):C(2)",
        "A? B A?",
        "C?(1) B C?(2)",
        "A|B A",
        "A < B > [<m>:n] [o] > P",
        "(A B?)|C(2) (A)",
        "A[x] B[-x] C(2)[y] C(1)",
        "P[x]\nP[-y] [z]",
        "(A B)[|[x,y]] (A B)[^[x,y]]",
        "P[x,y]",
        "([p[t]] | [q])[t]",
        "[/a(b|c)?[d-f]:g(<n>:)?/]",
        "[ɔ̃:a10]",
        "A [ ] [ o:p ] [q]",
        "C(1):C(2)[x]",
        "[p][q]?[r] A?[x] (A)[x][y] [s]:B",
        "E(2) E(1)[t]\nLEXICON E (2)[t]\np q",
        "E[t]\nLEXICON E [t]\np\u00a0q",
        "E\nLEXICON E\n\u00a0\np\u00a0",
        "E\nLEXICON E\n/go:went|<pl>:[ei]s|a(b)?c:d|[]e|[f[]/",
        "A[x y] (A B)[|[x y]] [p[s t]]",
        "E[s,t]\nLEXICON E[s]:[t]\np",
        "E[s] | E[t] [z]\nLEXICON E\np[s]:q[t]",
        "E:F\nLEXICON E\np\nLEXICON E\nq\nLEXICON F\nr\ns",
        "E F\nLEXICON E\np\nPATTERN E\nA\nLEXICON F\nq\nALIAS E F",
        "A\nPATTERN Loop\nLoop",
        "ALIAS\nLEXICON ALIAS\np",
    ],
)
def test_patterns_mean_what_they_mean_to_lexd(built, patterns):
    ours, theirs = ours_and_lexds(built, patterns)
    assert ours == theirs
    assert ours


def pattern(rng, depth):
    items = []
    for _ in range(rng.randint(1, 3)):
        nested = f"({pattern(rng, depth - 1)})" if depth else "P"
        item = rng.choice(["A", "A", "B", ":A", "A:", "D", "C(1)", "C(2)", ":C(2)", "A:B", "P", "[m:n]", nested])
        tags = "" if item == "[m:n]" else rng.choice(["", "", "", "[x]", "[-y]", "[|[x,y]]"])
        items.append(item + tags + rng.choice(["", "", "", "?"]))
    return items[0] + "".join(rng.choice([" ", " ", " ", "|", " > "]) + item for item in items[1:])


def test_random_patterns(built):
    rng, compared = random.Random(4), 0
    for _ in range(40 * ROUNDS):
        text = pattern(rng, 1)
        try:
            ours, theirs = ours_and_lexds(built, text)
        except subprocess.CalledProcessError:
            continue  # lexd refuses some that we take
        assert ours == theirs, text
        compared += 1
    assert compared > 25 * ROUNDS


@pytest.mark.parametrize("word", ["क्षत्रिय", "ক্ষ", "ಕ್ಷ", "กำ", "👍🏽", "🇫🇮🇸🇪", "👩\u200d🔬", "a\u200cb", "ɔ̃a"])
def test_letters_are_the_clusters_that_lexd_makes(built, word):
    machine = built("a.lexd", f"PATTERNS\n[{word}]\n")
    arcs = [line.split("\t") for line in tool("lexd", "a.lexd").decode().split("\n")]
    assert set(machine.alphabet) == {arc[2] for arc in arcs if len(arc) > 3}


@pytest.mark.parametrize("entry", ["ricemass]", "a\\", "/a", "/a]/", "/a:b:c/"])
def test_what_lexd_refuses_is_refused(built, entry):
    with pytest.raises(fstlang.FstlangError, match=r"a\.lexd:4"):
        built("a.lexd", f"PATTERNS\nA\nLEXICON A\n{entry}\n")
    with pytest.raises(subprocess.CalledProcessError):
        tool("lexd", "a.lexd")


def test_repetition_and_weights(built):
    machine = built("a.lexd", "PATTERNS\nA+ [x::1.5]\nLEXICON A\na\nb:c::2\n")
    assert machine.generate_weighted("abax") == [("acax", 3.5)]


def test_points_are_found_as_stored_and_as_normalised(built):
    stored = "\u05d1\u05bc\u05b8\u05e9\u05c1"  # the dagesh before the vowel, against canonical order
    machine = built("a.lexd", f"PATTERNS\n[x:{stored}]\n[y:\u05d2\u05bc] [:\\\u05b8]\n[z:\ufb2a]\n")
    normal = unicodedata.normalize("NFC", stored)
    assert normal != stored
    assert machine.parse_many([stored, normal, "\ufb2a", "\u05e9\u05c1"]) == [["x"], ["x"], ["z"], ["z"]]
    assert machine.generate("x") == [stored]


def test_slips(built):
    with pytest.raises(fstlang.FstlangError) as caught:
        built("a.lexd", "PATTERNS\nNuon\nNoun(3)\n(Noun\nLoop\nLEXICON Noun\na b\nPATTERN Loop\nLoop\n")
    assert [found.place.line for found in caught.value.diagnostics] == [2, 3, 4, 7, 8]
    assert caught.value.diagnostics[0].hint == "did you mean Noun?"
    machine = built("a.lexd", "PATTERNS\nA[-cuont]\nLEXICON A\na[count]\n")
    assert machine.warnings == ["a.lexd:2:4: no entry has the tag cuont; did you mean count?"]


def test_a_fault_in_a_pattern_that_no_word_uses_is_a_warning(built):
    patterns = "A\nPATTERN Draft\nMissing A"
    ours, theirs = ours_and_lexds(built, patterns)
    assert ours == theirs
    [warning] = built("a.lexd", f"PATTERNS\n{patterns}\n{LEXICONS}").warnings
    assert warning.startswith("a.lexd:4:1: Missing is not defined; no word uses this pattern")

"""What people write in scripts and the tools accept, though no manual recommends it."""

import pytest
from brute import words
from peers import foma_down, hfst_down, our_down, tool

import fstlang

WORDS = words("abcx", 3)[1:]


@pytest.mark.parametrize(
    ("script", "warning"),
    [
        ("define +low a | b;\ndefine -low c;\nregex %+low -> x || _ %-low;", ""),
        ("define %+low a;\nregex %+low | b;", "%+low is a symbol here, not a name"),
        ("define Ab c;\ndefine F(y) G(y, Ab);\ndefine G(y, z) y z;\ndefine Ab b;\nregex F(a);", "defined twice"),
        ("define F(y) y Later;\ndefine Later b;\ndefine One F(a);\nundefine Later\nregex One;", None),
        ("regex a -> b || c _ , c -> a // b _ ;", "share all their contexts"),
        ("regex a -> b || c _ , b -> a;", "share all their contexts"),
        ("regex a -> b || c _ ,, _ x , .#. _ ,, b -> c // b _ ,, x _ ;", ""),
        ("regex a => b _ ,, _ c;", ""),
        ("regex a -> b:c;", "only one side of this transducer counts"),
        ("regex a -> b:c ... x:a;", ""),
        ("regex a+:b | c:a:x | [x:a].u:c;", "only one side of this transducer counts"),
        ("regex a -> x || _ ^ b;", "foma passes over this ^"),
        ("regex a.b;", "foma passes over this ."),
        ("regex a@b;", "foma passes over this @"),
        ('regex "\\" | a;\nregex "b";\nunion net', ""),
        ("regex a | c → c;", ""),
        ("regex [$a ↔ $b] ∧ ?^2 ∨ c;", ""),
        ("regex _notid(? | a:b c | c:0 0:c x | ?:a b | x x:0);", ""),
        ("regex _closeu(?:a | ? b | b:?);", ""),
        ("regex a:b;\nupper\nmin\ntid\ntfd\npss", ""),
        ("define A a;\nregex b;\npu A\nregex c;\npo\ntu\npo", ""),
        ("regex a:b;\nwatt > x.att\nclear\nratt x.att", ""),
        ("regex a;\ncompose net", "so this does nothing"),
        ("pop\nregex a;", "so this does nothing"),
        ("set recursive-define ON\ndefine A a (A);\nregex A;", "this does nothing"),
    ],
)
def test_as_foma(built, script, warning):
    machine = built("a.foma", script)
    assert our_down(machine, WORDS) == foma_down(script, WORDS)
    assert any(map(machine.generate, WORDS))
    if warning is not None:
        assert [warning in found for found in machine.warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    "regex", ["a? | ?b?", "a^ 2 | b ^1,3 | c^2", "a b ; ;", "a#b | c # remark\n", "a^1,2 -> b, c^2 -> x"]
)
def test_as_hfst(built, regex):
    theirs = hfst_down(tool("hfst-regexp2fst", "-S", stdin=f"{regex.rstrip('; ')};".encode()), WORDS)
    assert our_down(built("a.regex", regex), WORDS) == theirs


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("define F(y) G(y);\ndefine G(y) F(y);\nregex F(a);", "F is defined in terms of itself"),
        ("".join(f"define F{n}(y) F{n + 1}(y);\n" for n in range(400)) + "regex F0(a);", "functions nest deeper"),
        ("regex a -> b , c _ ;", "this context belongs to no rule"),
        ("regex _notid(a:0*);", "no loop makes one side longer"),
    ],
    ids=["recursion", "depth", "context", "notid"],
)
def test_refusals(built, script, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        built("a.foma", script)

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, errors_of

import fstlang


def test_the_form_of_an_error():
    [error] = errors_of('define Vowel = [aeiou]\ndefine A = "漢" Vowl')
    assert str(error) == (
        "<string>:2:16: error: Vowl is not defined\n"
        '    define A = "漢" Vowl\n'
        "                    ^^^^\n"
        "hint: did you mean Vowel?"
    )


def test_one_run_reports_every_error():
    source = """tags +N +PL
define A = "a" | | "b"
define B = A Missing
lexicon L {
    ice cream
    cat+PLL
}
rules R {
    one: "a" => "b"
    two: "a" -> "b" / Nope _
    three: "a" ->
}
defne C = "c"
define D = ~("a":"b")
define E = C B
"""
    errors = errors_of(source)
    assert [error.place.line for error in errors] == [2, 3, 5, 6, 9, 10, 11, 13, 14]
    assert all(error.hint for error in errors)


@pytest.mark.parametrize(
    ("source", "place", "message", "hint"),
    [
        ('tags +PL\ndefine A = "cat+Pl"', "2:16", "tag +Pl is not declared", "did you mean +PL?"),
        ('tags +PAST\ndefine A = "+PAST-PART"', "2:13", "+PAST-PART is not declared", ""),
        ("tags +N\nlexicon L { a+NN }", "2:14", "+NN is not declared", "+N"),
        ('tags +N\ndefine A = "a"\ntest A { a+M <-> a }', "3:11", "+M is not declared", ""),
        ('symbols {A}\ndefine A = "l{a}r"', "2:14", "{a} is not declared", "{A}"),
        ("define A = cat", "1:12", "cat is not defined", '"cat"'),
        ('define A = "a"\ndefine A = "b"', "2:8", "defined twice", "<string>:1:8"),
        ("define A = B\ndefine B = A", "1:8", "in terms of itself", ""),
        ('define A = "a', "1:12", "expected an expression", "quote is not closed"),
        ("define A = 'a'", "1:12", "expected an expression", "double quotes"),
        ('define A = "a";', "1:15", "found `;`", "no semicolon"),
        ('define A = ("a"\ndefine B = "b"', "1:12", "bracket is not closed", ""),
        ('rules R {\n r: "a" -> "b"\ndefine B = "b"', "1:9", "block is not closed", ""),
        ('lexicon L {\n a\ndefine B = "b"', "1:11", "block is not closed", ""),
        ('rules R { "a" -> "b" }', "1:11", "expected a name", "name:"),
        ('rules R {\n r: "a" -> "b"\n r: "b" -> "c"\n}', "3:2", "two rules are named r", ""),
        ('# note\ndefine A = "a"', "1:1", "does not begin a declaration", "//"),
        ("lexcon L {\n a\n}\ndefine A = L", "1:1", "does not begin a declaration", "lexicon"),
        ("lexicon L { a|b }", "1:14", "must be quoted", ""),
        ("lexicon L { a <1,5> }", "1:15", "not a weight", ""),
        ("lexicon L { a:b:c }", "1:16", "one colon", ""),
        ("define A = [a e i]", "1:12", "single letters", ""),
        ("define A = [a|e]", "1:12", "single letters", ""),
        ("define Vowel = [ae]\ndefine A = [^Vowel]", "2:12", "Vowel is a name", "(. - Vowel)"),
        ("define V = [ae]\ndefine A = [V]", "2:12", "V is a name", ""),
        ("lexicon L { a : ε }", "1:17", "would be a letter", "empty"),
        ("flag F = a b\ndefine A = set(F = a)", "1:12", "expected", "|"),
        ("flag F = a\nlexicon L { x set(F = a) }", "2:15", "cannot hold a flag", "morphotactics"),
        ("flag F = a\nlexicon L { x@P.F.a@ }", "2:14", "plain text", "set("),
        ('rules R { r: "a" -> "b" / _ "x" "c" <1.5> }', "1:33", "no effect in a context", "before the /"),
        ("define A = [z-a]", "1:12", "not a range", ""),
        ('define A = "\\d"', "1:13", "no escape", ""),
        ('define A = "a"{3,2}', "1:15", "backwards", ""),
        ('define A = "a"<1e99>', "1:15", "limit", ""),
        ('define A = "\u0301"', "1:12", "has no letter", "symbols"),
        ('define A = invret("a")', "1:12", "not defined", "invert"),
        ('define A = invert ("a")', "1:12", "is a function", "no space"),
        ('define A = prefer("a")', "1:12", "does not take 1 argument", "prefer(first, fallback)"),
        ('define B = "b"\ndefine A = B("a")', "2:12", "not a function", "space"),
        ("flag Case = dative\ndefine A = set(Cse = dative)", "2:16", "no flag Cse", "Case"),
        ("flag Case = dative\ndefine A = set(Case = datve)", "2:12", "no value datve", "dative"),
        ('fst F {\n start q0\n final q1\n q0 -> q1 on "a"\n q0 -> ql on "b"\n}', "5:8", "ql is on no path", ""),
        ('fst F {\n final q1\n q0 -> q1 on "a"\n}', "1:5", "0 start states", "start"),
        ('lexicon L from "absent.tsv"', "1:16", "cannot read", ""),
        ('import "absent.fstl"\ndefine A = FromThere', "1:8", "cannot read", ""),
        ('define A = "a"\ntest B { accept a }', "2:6", "B is not defined", ""),
        ('"a":"b"', "1:1", "does not begin a declaration", "define Name ="),
        ("[a-z]+", "1:1", "does not begin a declaration", "define Name ="),
        ('"a', "1:1", "does not begin a declaration", "quote is not closed"),
        ('A = "a"', "1:1", "does not begin a declaration", "define Name ="),
        ("S -> NP VP\nNP -> Det N", "1:1", "does not begin a declaration", "grammar Name {"),
        ("NP[n=?n] → 'it'", "1:1", "does not begin a declaration", ".cfg"),
        ("% start S\nS -> A", "1:1", "does not begin a declaration", ".cfg"),
        ('r: "a" -> "b"', "1:1", "does not begin a declaration", "rules Name {"),
        ("a -> b || _ c", "1:1", "does not begin a declaration", "rules Name {"),
        ("a:b <=> _ c", "1:1", "does not begin a declaration", "twolevel Name {"),
        ('q0 -> q1 on "a"', "1:1", "does not begin a declaration", "fst Name {"),
        ("start q0", "1:1", "does not begin a declaration", "fst Name {"),
        ("cat+N <-> cat", "1:1", "does not begin a declaration", "test Name {"),
        ("goose : geese", "1:1", "does not begin a declaration", "lexicon Name {"),
        ("LEXICON Root\ncat # ;", "1:1", "does not begin a declaration", ".lexc"),
        ("regex a b;", "1:1", "does not begin a declaration", ".foma"),
        ("define A a b;", "1:10", "expected `=`", ".foma"),
        ('define A = "a"\n}', "2:1", "does not begin a declaration", "no block is open"),
        ('define A = "a":ε', "1:16", "ε is not defined", 'written ""'),
        ('rules R { r: "a" -> ∅ }', "1:21", "expected an expression", 'written ""'),
        ('define A = "a" .o. "b"', "1:17", "o is not defined", "a @ b"),
        ('define A = "a" +PL', "1:17", "PL is not defined", '"+PL"'),
        ('define A = "a" # note', "1:18", "note is not defined", "//"),
        ('define A = "a" -> "b"', "1:16", "found `->`", "rules Name {"),
        ("define A = {cat}", "1:12", "expected an expression", "double quotes"),
        ("define A = ?*", "1:12", "expected an expression", "dot"),
        ("define A = @P.F.v@", "1:12", "expected an expression", "set("),
        ('rules R { r: "a" -> "b" || "c" _ }', "1:26", "expected an expression", "slash"),
        ('rules R { r: "a" -> "b" / .#. _ }', "1:28", "never matches", "written #"),
        ('rules R { e-insertion: "a" -> "b" }', "1:12", "expected `:`", "no hyphen"),
        ('fst F {\n start q0\n final q1\n q0 -> q1 "a"\n}', "4:11", "expected `on`", "q0 -> q1 on"),
        ('tags +N, +V\ndefine A = "a"', "1:6", "ends in punctuation", "spaces"),
    ],
)
def test_a_slip_is_one_error_at_its_place(source, place, message, hint):
    [error] = errors_of(source)
    assert (str(error.place), message in error.message) == (f"<string>:{place}", True), str(error)
    assert error.hint
    assert hint in error.hint


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [
        ("drop-marks.regex", "a ;", "drop_marks"),
        ("2 marks.regex", "a ;", "n2_marks"),
        ("my-net.att", "0\t1\ta\ta\n1\n", "my_net"),
        ("a.lexd", "PATTERNS\nV-Stem\nPATTERN V-Stem\nA\nLEXICON A\na\n", "V_Stem"),
    ],
)
def test_an_imported_name_can_be_typed(here, file, text, name):
    here(file, text)
    assert fstlang.compile(f'import "{file}"\ndefine A = {name}').accepts("a")
    assert fstlang.compile(f'import "{file}" as p\ndefine A = p.{name}').accepts("a")
    assert errors_of(f'import "{file}"\ndefine A = {name}x')[0].hint == f"did you mean {name}?"
    assert name in errors_of(f'import "{file}"\ndefine A = {name.replace("_", "-")}')[0].hint


def test_plain_text_that_looks_like_a_tag():
    assert fstlang.compile('tags +N +Err/Orth\ndefine A = "a\\+b" | "C++" | "+Err/Orth"').parse("a+b") == ["a+b"]
    assert fstlang.compile('define A = "a+b"').parse("a+b") == ["a+b"]


def test_an_exponential_machine_is_right_or_refused_by_name():
    machine = fstlang.compile('define A = [ab]* "a" [ab]{24}')
    assert (machine.accepts("ba" + "b" * 24), machine.accepts("ab" + "b" * 24)) == (True, False)
    [error] = errors_of('define Window = ~([ab]* "a" [ab]{24})')
    assert "cannot compile Window" in error.message
    assert "limit of" in error.message


@pytest.mark.parametrize(
    "expression",
    [
        "~" * 10_000 + '"a"',
        '("a" ' * 10_000 + ")" * 10_000,
        '"a"' + "?" * 10_000,
        're"' + "(" * 10_000 + ")" * 10_000 + '"',
        '"a"{99999999}',
    ],
    ids=["complement", "concatenation", "repetition", "pattern", "count"],
)
def test_extremes_are_refused_with_their_limit(expression):
    [error] = errors_of(f"define A = {expression}")
    assert "limit of" in error.message
    assert len(str(error)) < 500


def test_depth_that_costs_nothing_is_answered():
    assert fstlang.compile("define A = " + "(" * 10_000 + '"a"' + ")" * 10_000).accepts("a")
    chain = 'define A0 = "a"\n' + "".join(f"define A{n + 1} = A{n}\n" for n in range(3000))
    assert fstlang.compile(chain).accepts("a")


SAMPLE = "".join(
    block.partition("```")[0] for block in (ROOT / "docs/language.md").read_text("utf-8").split("```fstl\n")[3:7]
)


@given(
    st.lists(
        st.tuples(st.integers(0, len(SAMPLE)), st.integers(0, 3), st.sampled_from([*'{}()[]":|\n_/#<\\', "", "->"])),
        max_size=3,
    )
)
def test_damage_never_gives_a_traceback(edits):
    text = SAMPLE
    for at, cut, put in edits:
        text = text[:at] + put + text[at + cut :]
    try:
        assert fstlang.compile(text).number_of_nodes() > 0
    except fstlang.FstlangError as error:
        assert all(found.place for found in error.diagnostics)
        assert "syntax errors" not in str(error)

"""A file means what its own toolchain means: each is compiled by us and by its peer, and the relations compared."""

import subprocess
from pathlib import Path

import pytest
from brute import relation
from hypothesis import given, reject
from hypothesis import strategies as st
from peers import tool

import fstlang
from fstlang.notations.machines.binaries import machines_in

FILES = {
    "words.txt": "ab\nc:d\\:\n",
    "spaced.txt": "a b\nc:d 0\n",
    "two.att": "0\t1\ta\tEPS\t1.5\n1\n--\n0\t1\tc\td\n1\n",
    "two.pl": 'network(N).\narc(N, 0, 1, "a":"b").\nfinal(N, 1).\n\nnetwork(M).\narc(M, 0, 1, "c").\nfinal(M, 1).\n',
    "two.regex": "a ;\nb ;\n",
    "l.lexc": 'Definitions\nD = d ;\nLEXICON Root\na Nowhere ;\nb # "weight: 2" ;\n< A D > # ;\n',
    "end.lexc": "LEXICON Root\na # ;\nEND\nb # ;\n",
}
SET, TEST = '"@P.F.x@"', '"@R.F.x@"'


def by_the_peer(name, script):
    Path("peer.bin").unlink(missing_ok=True)
    Path("peer").write_text(f"{script}\ndefine Top;\nclear stack\npush defined Top\nsave stack peer.bin\n", "utf-8")
    tool(*(["foma", "-q", "-f"] if name.endswith(".foma") else ["hfst-xfst", "-q", "-F"]), "peer", seconds=10)
    return machines_in(Path("peer.bin").read_bytes(), "peer.bin")[-1].table


def assert_same(built, name, script, longest=3):
    ours, theirs = built(name, script + "\n").table, by_the_peer(name, script)
    assert relation(ours, longest, "abcz") == pytest.approx(relation(theirs, longest, "abcz")), script


@pytest.fixture
def files(here):
    for name, text in FILES.items():
        here(name, text)


@pytest.mark.parametrize("name", ["a.foma", "a.xfscript"])
@pytest.mark.parametrize(
    "regex",
    [
        *("a? | ?b", '"\\\\" | "\\t" | "\\n"', 'a -> b || _ ".#."', "a .#. | b", "a | c < b", "a < b -> c", "\\a:b"),
        *("0 -> a || b _ b", "(a) -> b", "a <- 0", "a <- b || _ a", "a <- b // a _", "a (<-) b \\\\ _ b"),
        *("a -> b, b (->) a", "a -> ~[?*]", "a -> [? - a] || _ b", "a => _ \\c", "a => ? ? _", "$.[a:b]", "\\[a:b]"),
        *("a | \u00a0", "a -> \u00a0 || b _", "`[a b, a, 0]", f"[{SET} a {TEST}] & ?*", f"{SET} ? {TEST}"),
        *(f"[{SET} a {TEST}] - ?*", f"[{SET} a {TEST}] .o. [?* | {SET}]", f"[{SET} a {SET} {TEST}] .o. ${SET}"),
    ],
)
def test_expressions_that_each_reads_in_its_own_way(built, name, regex):
    assert_same(built, name, f"regex {regex} ;")


@pytest.mark.parametrize(
    "regex",
    [
        *("a#b | a`b | `c", "a^> 1", "a^< 2", '"@0@" a | "\\q"', "$[a::1]", "$?[a::1]", "$.[a::1]", "$[a:b::1]"),
        *("$::1 a", "$::1[a b | b]", "$::1[(a)]", "\\a::1", "$?[a:b]", "`[a b | c, a, ]", "`[a:b b, a:b, c:a]"),
        *("[.#. a] -> [.#. b]", "a .#. -> b", "a -> b ...... c", "a -> b , c <- a"),
    ],
)
def test_expressions_of_hfst(built, regex):
    assert_same(built, "a.xfscript", f"regex {regex} ;")


@pytest.mark.parametrize(
    "regex", ["a <> b -> c", "a -> b || c", "a -> b || c _ , a", 'a -> b || _ "@#@"', "a ≤ b", "_leftrewr(?* a, b:c)"]
)
def test_expressions_of_foma(built, regex):
    assert_same(built, "a.foma", f"regex {regex} ;")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("name", ["a.foma", "a.xfscript"])
@pytest.mark.parametrize(
    "script",
    [
        "regex a;\nregex b;\nregex c;\nregex 0:a;\nrotate stack\nconcatenate net",
        "regex a;\nregex b;\ntu",
        "regex a:b ?;\nsigma net",
        "regex b:c;\nregex a;\ndefine X\ninvert",
        'define X a;\nregex "X" b;',
        "define 0 c;\nregex 0 a;",
        "define V a;\nregex V? b;",
        "define Fn(X) X;\nregex Fn(a -> b, b -> c || _ a, c _);",
        "regex a b;\nsubstitute symbol 0 for a",
        "regex a b;\nsubstitute symbol %c for a",
        "regex a b | c;\nsubstitute symbol NOTHING for a",
        "read text words.txt",
        'regex @txt"words.txt" | @stxt"spaced.txt";',
        "read spaced-text spaced.txt",
        "read prolog two.pl",
        'regex @re"two.regex";',
        "define A c;\nread lexc l.lexc",
        "lexc l.lexc\nregex D;",
        "read lexc end.lexc",
        'regex a;\nregex b;\nss x.bin\nclear\nregex @"x.bin";',
        "regex a:b c;\nprint upper-words > out.txt\nclear\nread text out.txt",
        f"set flag-is-epsilon on\nregex c | a {SET} b .o. [a b | c];",
    ],
)
def test_commands_that_each_reads_in_its_own_way(built, name, script):
    assert_same(built, name, script, 7 if "?" not in script and "->" not in script else 3)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "script",
    [
        "regex a;\nregex b;\nregex a|b|c;\nsubtract\nconcatenate",
        "regex a;\ncleanup net\ndeterminise\nminimise\ncollect epsilon-loops\nlookup-optimize\nremove-optimization",
        "regex a;\nregex a;\nequivalent\nte\nti\noverlap\nts\ntub\ninfinitely-ambiguous\nlabels\npls\npname\natt\nwt",
        "regex a;\ndown\na;\nregex c;\n<ctrl-d>\nregex b;",
        "define X(a);\nregex X X;",
        "define a#b c;\nregex a#b;",
        "define Y b;\ndefine X a;\npush defined\nconcatenate",
        "regex a:b ?;\nsubstitute label c for ?",
        "regex a:? b;\nsubstitute label c for a:?",
        "define X c c;\nregex a ?;\nsubstitute defined X for ?",
        "regex a:b c;\nsubstitute label ?:? for a:b",
        "regex a ? | a:b;\nsubstitute label c for a",
        "define X c ?;\nregex a b | a ?;\nsubstitute defined X for a",
        f"define F {SET};\nregex a -> b || .#. S (?) _;\nsubstitute defined F for S\ndefine R;\n"
        "regex (F) [a|c]+ .o. R;",
        f"regex a {SET};\nnegate net\ndefine N;\nregex [{SET} b | a {SET} | c] .o. N;",
        "define E .#. | c;\nregex a => \\E _ E;",
        "set att-epsilon EPS\nread att two.att",
        "list V a\nb ;\nregex a b .m>. V V;",
        'set retokenize OFF\nregex c:"^[" 0:a 0:b 0:"^]";\ncom-rep lower',
        f'set harmonize-flags ON\nregex a {SET} b .o. a b:c "@D.F.x@";',
        f"set xerox-composition OFF\nregex a {SET} b | c .o. ?*;",
        f"regex ?;\nregex {SET};\nconcatenate\ndefine A;\nregex A {TEST};",
    ],
)
def test_commands_of_hfst(built, script):
    assert_same(built, "a.xfscript", script)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "script",
    [
        "X = a;\nde Y b;\nregex X Y;",
        "regex a;\non\nstack-size\ndef\nso\npru\nwarranty\nze",
        "text words.txt",
        "regex a;\napply up\nregex c;\none-plus",
    ],
)
def test_commands_of_foma(built, script):
    assert_same(built, "a.foma", script)


def combined(forms, operands):
    return st.builds(lambda form, *parts: f"[{form.format(*parts)}]", st.sampled_from(forms), operands, operands)


def expressions(*, for_hfst):
    """Only HFST has weights, and foma corrupts its memory on some empty intersections."""
    forms = ["{} {}", "{} | {}", "({})", "{}*", "{}^<3", "{}.r", "$ {}", "{} - {}", "{}/{}", *["{} & {}"] * for_hfst]
    atoms = st.sampled_from(["a", "b", "?", "0", "{ab}", "[\\a]", *["a::1", "b::2"] * for_hfst])
    of_languages = [*forms, "~{}", "$.{}", "$?{}", "{} < {}", "\\{}", *["$::1 {}", "[{}]::0.5"] * for_hfst]
    languages = st.recursive(atoms, lambda inner: combined(of_languages, inner), max_leaves=4)
    pairs = st.sampled_from(["a:b", "b:0", "0:c", "?:c", *["a:c::1"] * for_hfst])
    of_relations = [*forms, "{}.i", "{}.l", "{} .o. {}", "{} .P. {}", "{} .p. {}", "{} .O. {}"]
    leaves = pairs | languages | combined(["{} .x. c", "a .x. {}"], languages)
    return st.recursive(leaves, lambda inner: combined(of_relations, inner), max_leaves=3)


@st.composite
def rules(draw, olds):
    """With one replacement each: HFST loses results where a context on the output side tells two apart."""
    old = draw(st.sampled_from(olds))
    new = draw(st.sampled_from(["c", "b", "c a", *["0"] * (old != "[..]")]))
    sides = st.sampled_from(["", "a", "b", "?", "\\a", ".#.", "[.#.|b]", "b* c"])
    context = draw(st.builds("{} {} _ {}".format, st.sampled_from(["||", "//", "\\\\"]), sides, sides))
    return f"{old} -> {new} {context}" if draw(st.booleans()) or old == "[..]" else f"{new} <- {old} {context}"


@pytest.mark.parametrize(
    ("name", "regexes"),
    [
        ("a.foma", expressions(for_hfst=False)),
        ("a.foma", rules(["a", "a b", "[a|b]", "[..]"])),
        ("a.xfscript", expressions(for_hfst=True)),
        ("a.xfscript", rules(["a", "a b", "[a|b]", "[..]", "0", "a::1"])),
    ],
    ids=["foma expressions", "foma rules", "HFST expressions", "HFST rules"],
)
@given(data=st.data())
def test_generated(built, name, regexes, data):
    script = f"regex {data.draw(regexes)} ;"
    try:
        theirs = by_the_peer(name, script)
    except (subprocess.SubprocessError, FileNotFoundError, fstlang.FstlangError):
        reject()  # the peers crash on some, or save rubbish
    assert relation(built(name, script).table, 3, "abcz") == pytest.approx(relation(theirs, 3, "abcz"))


@pytest.mark.parametrize(
    ("script", "word", "results"),
    [
        ("regex a? ;", "ab", ["ab"]),
        ("regex b <- a || _ a ;", "bba", ["aaa", "baa", "bba"]),
        ('regex "\\"" | "\\x41" | "\\t" ;', "A", ["A"]),
        ("define E .#. | c;\nregex \\E -> b || E _;", "aca", ["bcb"]),
        ("regex [.#. a] -> [.#. b] ;", "aa", ["ba"]),
        ("regex a;\nregex b;\nregex c;\nrotate stack\nconcatenate net", "bac", ["bac"]),
        ("regex a:b;\nalias flip\ninvert net\nEND;\nflip", "b", ["a"]),
        ("define R a -> b || _ c;\nregex R ,, [c -> a] ,, b -> c ;", "acb", ["bac"]),
    ],
)
def test_xfst_by_its_definition(built, script, word, results):
    assert sorted(built("a.xfst", script).generate(word)) == results


@pytest.mark.parametrize(
    "text", ["a -> b ;\nc -> d ; ! two\n", "a -> b\n\n! two\nc -> d\n", "a -> b |\n b", "! one\na:b c ;"]
)
def test_a_regex_file_gives_what_hfst_lookup_gives(built, text):
    saved = tool("hfst-regexp2fst", *["-S"] * ("|" in text or ";" in text), stdin=text.encode())
    Path("peer.hfst").write_bytes(saved)
    lines = tool("hfst-lookup", "-q", "peer.hfst", stdin=b"ac\n").decode().split("\n")
    assert set(built("a.regex", text).generate("ac")) == {line.split("\t")[1] for line in lines if line}


def test_a_script_after_a_lexicon_is_composed_with_harmonized_flags(built):
    lexicon = "Multichar_Symbols @P.F.x@ @R.F.x@\nLEXICON Root\na@P.F.x@ B ;\nc B ;\nLEXICON B\n@R.F.x@b # ;\nc # ;\n"
    script = 'regex [a -> c || _ b] .o. ["@D.F.x@" ?*] ;'
    ours = built("a.lexc", lexicon, "b.xfscript", script)
    by_the_peer("b.xfscript", script)
    theirs = tool("hfst-compose", "-F", "-2", "peer.bin", stdin=tool("hfst-lexc", "-q", "a.lexc"))
    assert relation(ours.table) == relation(machines_in(theirs, "a.hfst")[0].table)
    assert ours.generate("ab") == ["cb"]


@pytest.mark.parametrize(
    ("name", "script", "warning"),
    [
        ("a.foma", "define R a -> b;\nregex R o R;", "a.foma:2:9: this o is a symbol"),
        ("a.xfscript", "define R a -> b;\nregex R\n  R;", "a.xfscript:3:3: this rule is concatenated"),
        ("a.foma", "regex a .x b;", "a.foma:1:9: foma passes over this .; did you mean .x.?"),
        ("a.foma", "regex a:b;\nnegate net", "a.foma:2:1: what is negated must be a set of strings"),
        ("a.foma", "regex a -> b || c:a _;", "a.foma:1:17: a context must be a set of strings"),
        ("a.foma", 'regex "\\t";', "a.foma:1:7: foma has no escape \\t"),
        ("a.xfscript", "regex a;\nup\nregex b;", "a.xfscript:2:1: the rest of the script is read as words"),
        ("a.xfscript", "regex {ab}:[c];", "a.xfscript:1:7: HFST 3.16 swaps the sides"),
        ("a.xfscript", "regex a .#. -> b;", "a.xfscript:1:7: HFST passes over .#."),
        ("a.xfscript", "define V a;\nregex (V?) b;", "a.xfscript:2:8: V? is not defined here"),
    ],
)
def test_slips_get_warnings(built, name, script, warning):
    assert [found for found in built(name, script).warnings if found.startswith(warning)]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        *((f"regex {regex};", "must be a set of strings") for regex in ("~[a:b]", "a:b -> c", "a -> b || c:a _")),
        ("define R a -> b;\nregex R .o R;", r"did you mean \.o\.\?"),
        ("regex @P.F.x@ a;", "did not expect `@`"),
        ("regex a -> b || c;", "neither a rule nor a context"),
        ("regex a -> b ,, c;", "only replace rules"),
        ("alias loop loop\nloop", "runs itself"),
    ],
)
def test_what_hfst_refuses_is_refused(built, script, message):
    with pytest.raises(fstlang.FstlangError, match=message):
        built("a.xfscript", script)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.foma", "regex a" + " | b - b .P. c & ?" * 300 + ";"),
        ("a.regex", "a" + " .o. ? .O. a" * 300),
        ("a.fstl", 'define A = "a"' + ' & . - "b"' * 300),
        ("a.lexc", "LEXICON Root\n< a" + " | b - b" * 300 + " > # ;"),
        ("a.twol", 'Alphabet a b ;\nRules\n"r"\nb => _ [a' + " | b - b" * 1000 + "] ;"),
    ],
    ids=lambda value: value[:7],
)
def test_a_flat_chain_is_not_nesting(built, name, text):
    assert built(name, text).generate_many(["a", "b"]) == [["a"], []]

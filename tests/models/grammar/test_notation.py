"""What can be written in a grammar, and the slips that are caught."""

import pickle
from math import log10

import pytest
from derivations import grammar_of
from support import errors_of

import fstlang
from fstlang.models.grammar.exports import as_normal_form, as_written

MORPHOLOGY = """
tags +N +V +SG +PL +3SG
lexicon Words {
    fox+N+SG : fox
    fox+N+PL : foxes
    fox+V+3SG : foxes
    sheep+N+SG : sheep
    sheep+N+PL : sheep
    "ice cream+N+SG" : "ice cream"
    bleat+V+3SG : bleats
    bleat+V : bleat
}
lexicon Noisy { bleat }
"""
AGREEMENT = """
    S -> NP[num=?n] VP[num=?n]
    NP[num=?n] -> "the" N[num=?n]
    VP[num=?n] -> V[num=?n] NP?
    N[num=sg] -> word(+N +SG)
    N[num=pl] -> word(+N+PL)
    V[num=sg] -> word(+V +3SG)
    V[num=pl] -> word(Noisy +V not +3SG)
"""


def over_words(body):
    return fstlang.compile(f"{MORPHOLOGY} grammar G over Words {{\n{body}\n}}")


def test_words_come_from_the_morphology():
    grammar = over_words(AGREEMENT)
    assert str(grammar.best("the ice cream foxes the foxes")).startswith("(S (NP the (N ice cream)) (VP (V foxes)")
    assert [grammar.count(s) for s in ("the sheep bleat", "the fox bleat", "the fox foxes the sheep")] == [1, 0, 2]
    sentences = list(grammar.generate())
    assert len(sentences) == len(set(sentences)) == 8 * 5 and all(map(grammar.accepts, sentences))
    assert "the foxes bleat" in sentences[:8]
    tree = pickle.loads(pickle.dumps(grammar)).best("the fox bleats")
    assert pickle.loads(pickle.dumps(tree)) == grammar.best("the fox bleats")


def test_a_morphology_of_another_tool_serves_too(here):
    here("m.lexc", "Multichar_Symbols %<n%> %<pl%>\nLEXICON Root\nev%<n%>:ev # ;\nev%<n%>%<pl%>:evler # ;\n")
    grammar = fstlang.compile('import "m.lexc"\ngrammar G over Root { S -> word(<n> not <pl>) word("ev" <pl>) }')
    assert list(grammar.generate()) == ["ev evler"] and not grammar.accepts("evler evler")


def test_trees_that_would_print_alike_show_their_features():
    texts = [str(tree) for tree in over_words(AGREEMENT).parse("the fox foxes the sheep")]
    assert sorted(text[text.rindex("(N[") :] for text in texts) == ["(N[num=pl] sheep))))", "(N[num=sg] sheep))))"]


@pytest.mark.parametrize(
    "body",
    [
        'S -> "x" N\nN -> word(+N) | word(+V) | "foxes"',
        'S -> "x" (word(+N) | word(+V))',
        'S -> "x" "foxes" | "x" word(+N)',
    ],
)
def test_a_word_that_fits_twice_gives_one_tree(body):
    assert over_words(body).count("x foxes") == 1


def test_normal_form_keeps_the_parses_of_an_ambiguous_word():
    grammar = over_words('S -> "x" X\nX -> N | V\nN -> word(+N) | word(+PL)\nV -> word(+V)')
    assert grammar.count("x foxes") == grammar.to_cnf().count("x foxes") == 2


def test_nested_values_are_shared():
    grammar = grammar_of("""
        S -> A[agr=?a] B[agr=?a] C[agr=?a]
        A[agr=[num=sg]] -> "a"
        B[agr=[per=3]] -> "b"
        C[agr=[num=sg, per=3]] -> "c"
        C[agr=[per=1]] -> "d"
    """)
    assert grammar.accepts("a b c")
    assert str(grammar.why_not("a b d")).endswith('"a b" has agr.per=3, but "d" has agr.per=1')


def test_a_gap_carries_its_features_and_is_absent_unless_written():
    grammar = grammar_of("""
        S -> NP VP | NP[num=?n] S/NP[num=?n]
        S/?x -> NP VP/?x
        VP -> "see" NP
        VP/?x -> "count" NP/?x
        NP[num=pl] -> "cats" | "we"
        NP[num=sg] -> "Kim"
        NP/NP[num=pl] -> ""
    """)
    assert grammar.best("cats we count").brackets(features=True).count("/NP[num=pl]") == 3
    assert not any(map(grammar.accepts, ["Kim we count", "we count", "we see", "cats we see"]))


def test_features_without_bound():
    body = "S -> A[n=?n] B[n=?n] C[n=?n]\n" + "\n".join(
        f'{x}[n=[more=?n]] -> "{x.lower()}" {x}[n=?n]\n{x}[n=one] -> "{x.lower()}"' for x in "ABC"
    )
    grammar = grammar_of(body)
    assert grammar.count("a " * 20 + "b " * 20 + "c " * 20) == 1 and not grammar.accepts("a a b b c")
    assert list(grammar.generate(3)) == ["a b c", "a a b b c c", "a a a b b b c c c"]
    assert all(map(grammar.accepts, grammar.sample(5, seed=0)))
    assert pickle.loads(pickle.dumps(grammar)).accepts("a a b b c c")
    with pytest.raises(fstlang.LimitError, match="too many values"):
        grammar.to_cnf()


def test_features_that_record_the_whole_tree_cost_no_more_than_the_trees():
    grammar = grammar_of(
        "feature first\nfeature rest\nL[v=[first=?x, rest=?y]] -> W[v=?x] L[v=?y]\nL[v=?x] -> W[v=?x]\n"
        + "\n".join(f'W[v={letter}] -> "{letter}"' for letter in "abcdefgh")
    )
    (tree,) = grammar.parse(list("abcdefgh" * 3))
    assert tree.full_label().startswith("L[v=[first=a,rest=[first=b,")


def test_meanings():
    grammar = grammar_of(r"""
        S -> NP V NP { $1(\x. $3(\y. $V(x, y))) }
        NP -> "every" Adj* N { \p. all x. $N(x) & $Adj(x) -> p(x) } | "a" N { \p. exists x. $N(x) & p(x) }
        Adj -> "old" | "grey"
        N -> "cat" | "bank" { shore } | "bank" { lender }
        V -> "sees"
    """)
    assert grammar.count("a cat sees a bank") == 1
    assert grammar.best("a cat sees a bank").meanings() == [
        f"exists x.(cat(x) & exists x1.({bank}(x1) & sees(x, x1)))" for bank in ("shore", "lender")
    ]
    for adjectives, said in [("", "cat(x)"), ("old grey", "(cat(x) & old(x) & grey(x))")]:
        assert grammar.best(f"every {adjectives} cat sees a cat").meanings()[0].startswith(f"all x.({said} -> ")
    with pytest.raises(fstlang.LimitError):
        grammar_of(r'S -> "a" { (\x. x(x))(\x. x(x)) }').best("a").meanings()


def test_written_rules_can_be_read_again(here):
    here("words.fstl", MORPHOLOGY)
    body = AGREEMENT + 'S -> head:`P$` (a:"x" | "y" "z")+ { f($1, "New York") + \\x. -x }\n`P$` -> "\\\\"'
    here("g.fstl", f'import "words.fstl"\ngrammar G over Words {{\n{body}\n}}')
    grammar = fstlang.load("g.fstl")
    again = fstlang.compile(as_written(grammar).decode())
    assert as_written(again) == as_written(grammar)
    assert again.best("\\ x y z").meanings() == grammar.best("\\ x y z").meanings() == ["f(\\, New York) \\x.-x"]
    assert fstlang.compile(as_normal_form(grammar).decode()).count("the fox foxes the sheep") == 2


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("(1+2)*1", "( 1 + 2 ) * 1"),
        ("at 6 p.m.", "at 6 p.m."),
        ("at 6 p.m., o'clock.", "at 6 p.m. , o'clock ."),
        ("cafe\u0301\xa01", "café 1"),
        ("who's there?", "who 's there ?"),
    ],
)
def test_sentences_split_as_the_grammar_spells(sentence, words):
    known = ["(", ")", "+", "*", "1", "2", "at", "6", "p.m.", "p.m", ".", ",", "o'clock", "café"]
    assert grammar_of("S -> " + " ".join(f'"{word}"' for word in known)).words(sentence) == words.split()


def test_why_there_is_no_parse():
    grammar = over_words(AGREEMENT.replace("word(Noisy +V not +3SG)", '"graze"'))
    assert grammar.why_not("the fox bleats") is None
    assert str(grammar.why_not("teh fox bleats")) == 'unknown word "teh"; did you mean the?'
    assert str(grammar.why_not("the foxes bleat")) == 'no rule takes "bleat", which is bleat+V'
    assert str(grammar.why_not("the fox graze")).endswith('"the fox" has num=sg, but "graze" has num=pl')
    assert str(grammar.why_not("the fox the sheep the")) == "the largest pieces are [NP the fox] [NP the sheep] the"


def test_a_phrase_that_is_no_sentence_is_named_and_can_be_parsed_by_itself():
    grammar = grammar_of('S -> NP VP | "who" S/NP\nS/NP -> NP V\nVP -> V NP\nNP -> "cats" | "old" NP\nV -> "see"')
    assert str(grammar.why_not("old cats")) == "the words make NP, but the start symbol is S"
    assert str(grammar.why_not("cats see")).count("the words make S/NP, but") == 1
    assert str(grammar.starting_at("NP").best("old cats")) == "(NP old (NP cats))"
    assert next(grammar.starting_at("VP").generate()) == "see cats"
    with pytest.raises(fstlang.FstlangError, match="no nonterminal PP"):
        grammar.starting_at("PP")


def test_a_clash_names_each_feature_as_its_phrase_has_it_and_every_reading():
    rules = 'S -> A[next=?f] V[form=?f]\nA[next=base] -> "can"\nV[form=past] -> "saw"\nV[form=noun] -> "saw"'
    assert str(grammar_of(rules).why_not("can saw")).endswith('"can" has next=base, but "saw" has form=noun or past')


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('S -> (D) "cats"\nD -> "the"', r"(?s)nothing optional.*write D\?"),
        ('S -> "a" ("b" "c")', r'write \("b" "c"\)\?'),
        ('NP -> "cats"\nS -> NP "sleep"', "start symbol, now NP; if that is to be S"),
        ('S -> NP { f($NP) }\nNP -> Nom\nNom -> "a" "cat"', 'Nom -> "a" "cat" gives no meaning'),
    ],
)
def test_rules_that_do_not_do_what_they_seem_to(body, said):
    with pytest.warns(fstlang.FstlangWarning, match=said):
        grammar_of(body)


@pytest.mark.filterwarnings("error")
def test_brackets_with_a_purpose_and_unused_meanings_get_no_warning():
    grammar = grammar_of('S -> ("a")? ("b" | "c") x:("d" "e") A B { f($B) }\nA -> "a" "a"\nB -> "b" head:"c"')
    assert grammar.best("b d e a a b c").meanings() == ["f(c)"]


def test_tags_guide_the_parser():
    grammar = grammar_of('S -> N V | V N\nN -> "fish" | "cats"\nV -> "fish"')
    assert grammar.count("fish fish") == grammar.count("fish fish", tags=[{"N", "V"}, None]) == 2
    assert [str(tree) for tree in grammar.parse("fish fish", tags=["V", None])] == ["(S (V fish) (N fish))"]
    assert str(grammar.best("cats swim", tags=[None, "V"])) == "(S (N cats) (V swim))"
    with pytest.raises(fstlang.FstlangError, match="no tag Verb"):
        grammar.best("cats swim", tags=[None, "Verb"])


def test_useless_nonterminals_have_places():
    with pytest.warns(fstlang.FstlangWarning, match="no rule uses Lost"):
        grammar = grammar_of('S -> "a" Loop? | Loop\nLoop -> Loop "a"\nLost -> Far\nFar -> "b"')
    assert [(name, why, span.line) for name, why, span in grammar.useless_nonterminals()] == [
        ("Loop", "unproductive", 3),
        ("Lost", "unreachable", 4),
        ("Far", "unreachable", 5),
    ]


@pytest.mark.parametrize(
    ("body", "marked", "message", "hint"),
    [
        ('S -> NPP\nNP -> "a"', "NPP", "no rule defines NPP", "did you mean NP?"),
        ('S -> Noun\nNoun -> "a"\nNuon -> "b"', "Nuon", "no rule uses Nuon", "did you mean Noun?"),
        ("S -> the", "the", "no rule defines the", '"the"'),
        ("S -> 'a'", "'a'", "did not expect", "double quotes"),
        ('S -> "a" 0.5', "0", "did not expect", "square brackets"),
        ('S -> "a" S[PP]', "]", "did not expect", "PP?"),
        ('S -> "a" |', "", "did not expect the end", '""'),
        ('S -> A[nmu=x]\nA[num=x] -> "a"\nA[num=y] -> "b"', "nmu", "only one rule mentions", "did you mean num?"),
        ('S -> A[n=gs]\nA[n=sg] -> "a"\nA[n=sg] -> "b"', "gs", "only one rule has n=gs", "did you mean sg?"),
        ('feature n = sg | pl\nS[n=du] -> "a"', "du", "has no value du", "sg, pl"),
        ('S[n=a, n=b] -> "a"', "n", "given twice", "keep one"),
        ('S -> "a" [0.5] | "b" [0.5] | "c" [0.1]', "S", "probabilities of S add up to 1.1", "add up to 1"),
        ('S -> "a" [0.5] | "b"', "S", "has no probability", '"b" [0.5]'),
        ('S -> "a" [1.5]', "[1.5]", "cannot be 1.5", "from 0 to 1"),
        ("S -> word(+N +SGG)", "+SGG", "has no tag +SGG", "did you mean +SG?"),
        ('S -> word("fxo" +N)', '"fxo"', "no word of Words has the lemma fxo", "fstlang parse"),
        ("S -> word(+N +3SG)", "word(+N +3SG)", "no word of Words", "fstlang parse"),
        ("S -> word(Nosy +V)", "Nosy", "not defined", "did you mean Noisy?"),
        ('S -> head:"a"+', "S", "more than one head", "one child"),
        ('S -> haed:"a"', '"a"', "no mark haed", "head"),
        ('S -> "a" { f($2) }', "$2", "no child $2", "$1"),
        ('S -> S S { $S } | "a"', "$S", "more than one S", "$1 or $2"),
        ('S -> "a" { f(, }', ",", "in this meaning", "a meaning reads"),
    ],
)
def test_slips(body, marked, message, hint):
    (error,) = [e for e in errors_of(f"{MORPHOLOGY} grammar G over Words {{\n{body}\n}}") if e.severity == "error"]
    assert (error.place.text, message in error.message, hint in error.hint) == (marked, True, True), error


def test_one_run_reports_every_faulty_line():
    errors = errors_of('grammar G {\nS -> (A B\nA -> "a" ;\nB -> A[x=]\nC -> Missing\n  | A B\n}')
    assert [error.place.line for error in errors] == [2, 3, 4, 5]


def test_a_grammar_declared_in_normal_form_is_held_to_it():
    errors = errors_of('grammar G in cnf {\nS -> A A | A\nA -> "a" | "a" A | A A A | ""\n}')
    assert len(errors) == 4 and all("not in Chomsky normal form" in error.message for error in errors)
    assert grammar_of('S -> A A | ""\nA -> "a"', "in cnf").accepts("")


def test_limits_and_depth():
    assert "nests deeper" in errors_of("grammar G { S -> " + "(" * 10_000 + '"a"' + ")" * 10_000 + " }")[0].message
    chain = grammar_of("\n".join(f"N{at} -> N{at + 1}" for at in range(1200)) + '\nN1200 -> "a"')
    assert str(chain.best("a")).count("(") == 1201 and list(chain.generate()) == ["a"]
    doubling = grammar_of("\n".join(f"N{at} -> N{at + 1} N{at + 1}" for at in range(40)) + '\nN40 -> "a"')
    with pytest.warns(fstlang.MoreResults, match="past the limit"):
        assert list(doubling.generate(1)) == []
    rare = grammar_of('S -> "a" S [0.01] | "a" [0.99]')
    assert rare.log_probability("a " * 500) == pytest.approx(-998 + log10(0.99))
    assert rare.best("a " * 500).art().count("\n") == 1000
    with pytest.raises(fstlang.LimitError, match="limit of 500 words"):
        rare.count("a " * 501)
    growing = grammar_of('feature g\nS[f=[g=?x]] -> S[f=?x]\nS[f=a] -> "a"')
    with pytest.raises(fstlang.LimitError, match="nested features"):
        growing.count("a")


def test_parse_many_keeps_the_order():
    grammar = grammar_of('S -> S S [0.4] | "a" [0.6]')
    lengths = [130, 1, 120, 0, 2, 125] * 5
    found = grammar.parse_many(["a " * length for length in lengths], best=1)
    assert [len(trees[0].words()) if trees else 0 for trees in found] == lengths


@pytest.mark.parametrize("first", ["to", "To"])
def test_an_entry_of_the_morphology_may_have_any_number_of_words(first):
    saying = "to be or not to be that is the question"
    grammar = fstlang.compile(
        f'tags +N\nlexicon L {{\n"{saying}+N" : "{saying}"\nto+N : to\n}}\ndefine M = capitals(L)\n'
        "grammar G over M { S -> word(+N) word(+N) }"
    )
    assert str(grammar.best(f"{first}{saying[2:]} to")) == f"(S {first}{saying[2:]} to)"
    assert grammar.best(f"{saying[:-9]} to") is None


def test_a_failure_names_each_word_once_in_marks_that_it_does_not_hold():
    grammar = fstlang.compile('grammar G {\n S -> "apple"\n}')
    failure = grammar.why_not(["aple", '"', "aple", '"', "'\""])
    assert str(failure).split("\n") == [
        'unknown word "aple"; did you mean apple?',
        "unknown word '\"'",
        "unknown word «'\"»",
    ]
    assert [unknown.position for unknown in failure.unknown_words] == [0, 1, 2, 3, 4]

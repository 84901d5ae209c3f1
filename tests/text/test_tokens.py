import json
import pickle
import re
import subprocess
import unicodedata
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FSTLANG, data, errors_of, run

import fstlang
from fstlang.text.search import TextSearch
from fstlang.text.shipped import default_tokenizer, search, sentences, tokenize
from fstlang.workbench.searching import pattern_for

PIECES = [*"ab A.!?,'\"-1\n\té😀", "\r\n", "e\u0301", "n't", "Mr.", "www.a.com", " ", ". ", "\n\n", " The "]
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def split(text, **options):
    return [" ".join(token.text for token in sentence) for sentence in sentences(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("couldn't", ["could n't"]),
        ("She can’t, and I won't've.", ["She ca n’t , and I wo n't 've ."]),
        ("O'Sullivan's dogs' 'email'", ["O'Sullivan 's dogs ' ' email '"]),
        ("a well-known e-mail", ["a well - known e-mail"]),
        ("Pay $3.50 (5%) by 12/31/2026 at 5:30pm.", ["Pay $ 3.50 ( 5 % ) by 12/31/2026 at 5:30 pm ."]),
        ("Ask a.b@c.org or see http://x.org/a_(b).", ["Ask a.b@c.org or see http://x.org/a_(b) ."]),
        ("Note:Delivery w/other 555-12345", ["Note : Delivery w/ other 555 - 12345"]),
        (
            "J. R. Smith met Mrs. Lee, e.g. on Jan. 5. It rained!",
            ["J. R. Smith met Mrs. Lee , e.g. on Jan. 5 .", "It rained !"],
        ),
        ("1. Buy No. 5 now. 2. Go.", ["1 . Buy No . 5 now .", "2 . Go ."]),
        ("Сәлем, әлем! Қалайсың?", ["Сәлем , әлем !", "Қалайсың ?"]),
        ("हिन्दी भाषा। ठीक", ["हिन्दी भाषा ।", "ठीक"]),
        ("<s> A <unk> . </s>", ["<s> A <unk> . </s>"]),
        ("ok👍🏽🇰🇿", ["ok 👍🏽 🇰🇿"]),
        ("one\ntwo\r\nthree", ["one", "two", "three"]),
        (" \n\ufeff", []),
    ],
)
def test_shipped_rules(text, expected):
    assert split(text) == expected


@given(texts | st.text(max_size=30), st.booleans())
def test_tokens_keep_their_offsets_and_lose_nothing(text, wrapped):
    tokens = [token for sentence in sentences(text, wrapped=wrapped) for token in sentence]
    assert all(token.text and text[token.start : token.end] == token.text for token in tokens)
    assert all(first.end <= second.start for first, second in zip(tokens, tokens[1:], strict=False))  # noqa: RUF007
    assert "".join(token.text for token in tokens) == re.sub(r"[\s\u200b\ufeff]", "", text)


@given(texts)
def test_decomposed_accents_split_alike(text):
    composed, decomposed = (split(unicodedata.normalize(form, text)) for form in ("NFC", "NFD"))
    assert [unicodedata.normalize("NFC", line) for line in decomposed] == composed


@given(texts, st.booleans())
def test_a_stream_gives_what_the_whole_text_gives(text, wrapped):
    lines = re.findall(r".*\n|.+", text)
    assert list(default_tokenizer().stream(lines, wrapped=wrapped)) == sentences(text, wrapped=wrapped)


def test_wrapped_text_runs_on_until_an_empty_line():
    assert split("A title\r\n\r\nIt goes\r\non. So\nit is.", wrapped=True) == ["A title", "It goes on .", "So it is ."]


def test_filters():
    kept = tokenize("The Straße isn't wet, 5$!", fold_case=True, punctuation=False, stop_words=False)
    assert kept == [("strasse", 4, 10), ("wet", 17, 20), ("5", 22, 23)]


def test_a_long_near_match_is_not_scanned_again_and_again():
    """Each letter might start an address; in quadratic time this would take many minutes."""
    assert len(tokenize("ab_+" * 200_000)) == 600_000


OWN = r"""
define Token = "a"+ | "ab" | "abba" | "b"+ "."
rules Splits { r: "" -> " " / "a" _ "a" # }
rules Ends { r: "" -> "\n" / "." _ " " "a" }
tokenizer Own { tokens = Token  splits = Splits  sentences = Ends }
"""


@pytest.fixture(scope="module")
def own():
    return pickle.loads(pickle.dumps(fstlang.compile(OWN)))


@given(st.text("ab. ", max_size=14))
def test_own_rules_against_their_definition(own, text):
    words, at = [], 0
    while at < len(text):
        fits = [end for end in range(at, len(text) + 1) if re.fullmatch(r"a+|ab|abba|b+\.", text[at:end])]
        word = text[at : max(fits, default=at + 1)]
        gap = " " if text[at - 1 : at] == " " else "+"
        words += [gap + re.sub("aa$", "a+a", word)] * (word != " ")
        at += len(word)
    expected = re.sub(r"\. a", ".\na", "".join(words)[1:]).replace("+", " ")
    assert own.lines(text).rstrip("\n") == expected


@pytest.mark.parametrize(
    ("source", "message", "place"),
    [
        ('define A = "a"\ntokenizer T { token = A }', "there is no setting token", "token"),
        ("tokenizer T { }", "the setting tokens is missing", "T"),
        ("tokenizer T", "must be followed by its settings", "T"),
        ('define A = "a":"b"\ntokenizer T { tokens = A }', "must be a set of strings", "A"),
        (
            'define A = "a"\nrules R { r: "a" -> " " }\ntokenizer T { tokens = A splits = R }',
            "change nothing else",
            "R",
        ),
        ('define A = "a"+\ntokenizer T { tokens = A stop_words = A }', "finite", "A"),
    ],
)
def test_slips_have_their_place(source, message, place):
    (found,) = errors_of(source)
    assert message in found.message
    assert found.place.text == place


def test_a_named_letter_that_left_its_class_is_pointed_out():
    with pytest.warns(fstlang.FstlangWarning, match="no token starts with é"):
        fstlang.compile('symbols <small>\ndefine T = ([a-z] | "<small>")+ | "café."\ntokenizer K { tokens = T }')


def test_command(here):
    assert run("tokenize", "Go home. I can't!").stdout == "Go home .\nI ca n't !\n"
    assert run("tokenize", "--wrapped", "--fold-case", stdin="Go\r\nHome.\r\n").stdout == "go home .\n"
    assert run("tokenize", "--offsets", "--no-stop-words", stdin="a\nThe cat").stdout == "\ncat\t6\t9\n\n"
    found = json.loads(run("tokenize", "--format", "json", "--tokenizer", here("own.fstl", OWN), "aa").stdout)
    assert found == {
        "input": "aa",
        "tokens": [{"text": "a", "start": 0, "end": 1}, {"text": "a", "start": 1, "end": 2}],
    }


def test_command_answers_each_line_at_once():
    with subprocess.Popen([*FSTLANG, "tokenize"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdin.write(b"Hi, you.\n")
        assert process.stdout.readline() == b"Hi , you .\n"
        process.stdin.close()


def test_accuracy_on_the_treebank():
    found = json.loads(
        run("evaluate", "tokens", data("corpora", "ud-ewt", "test.conllu.gz"), "--format", "json").stdout
    )
    assert (found["tokens"], found["sentences"]) == (25094, 2077)
    assert found["token F1"] >= 98
    assert found["sentence F1"] > 83.21


def pattern(expression):
    return TextSearch(fstlang.compile(f"symbols ch\ndefine P = {expression}").table)


@pytest.mark.parametrize("regex", ["a+b?", "(ab)*", "a[^a]*c", "a|ab|abc", "b.{2}"])
@given(text=st.text("abc \n", max_size=15))
def test_search_is_leftmost_longest(regex, text):
    expected, at = [], 0
    while at < len(text):
        ends = [e for e in range(at + 1, len(text) + 1) if "\n" not in text[at:e] and re.fullmatch(regex, text[at:e])]
        expected += [(text[at:end], at, end) for end in ends[-1:]]
        at = max(ends, default=at + 1)
    assert pattern(f're"{regex}"').in_letters(text) == expected


def test_search_reads_letters_whole_and_symbols_letter_by_letter():
    assert pattern('"ché"').in_letters("che che\u0301") == [("che\u0301", 4, 8)]
    assert pattern('"che"').in_letters("che che\u0301") == [("che", 0, 3)]


def test_search_over_tokens_takes_whole_tokens():
    found = pattern('[a-z]+ " n\'t"').in_tokens(tokenize("Don't! I couldn't."))
    assert found == [("could n't", 9, 17)]


def test_search_command():
    assert run("search", "-e", 're"colou?r"', stdin="color\nno colours").stdout == "0\t5\tcolor\n9\t15\tcolour\n"
    assert run("search", "--tokens", "--count", "-e", 're"colou?r"', stdin="color\nno colours").stdout == "1\n"
    assert "<expression>:1" in run("search", "-e", "colour", "x", status=1).stderr


anchored = cache(lambda regex: pattern_for(f're"{regex}"')[0])


@pytest.mark.parametrize("regex", ["^a+", "a+$", r"(?a)\bab?\b|-\B", r"(?ai)\Ba+", "(?x) ^ [^a$]+ $ # all", "a^b"])
@given(st.text("aAbé -\n", max_size=12))
def test_anchors_look_at_the_line_around_a_match(regex, text):
    expected = [(m[0], m.start(), m.end()) for m in re.finditer(regex.replace("[^", r"[^\n"), text, re.MULTILINE)]
    assert anchored(regex).in_letters(text) == expected


def test_anchors_in_the_command():
    assert run("search", "-e", r're"\bcat\b"', "écat cat, concat cats").stdout == "5\t8\tcat\n"
    assert run("search", "--tokens", "-e", 're"^[A-Z]o"', "Go To it. No").stdout == "0\t2\tGo\n10\t12\tNo\n"
    assert "the whole expression" in run("search", "-e", 're"^a" "b"', "cab", status=1).stderr
    for regex, cause in (("^a)(b", "malformed"), ("^(?=a)", "lookahead")):
        with pytest.raises(fstlang.FstlangError, match=f"<expression>:1:18.*{cause}"):
            anchored(regex)


def test_a_file_given_as_text_is_pointed_out(here):
    assert "< essay.txt" in run("tokenize", here("essay.txt", "Hello.")).stderr
    assert not run("tokenize", here("essay", "Hello."), "other.txt", "long." * 100).stderr


def test_a_string_is_no_pattern():
    with pytest.raises(TypeError, match="must be a machine"):
        search("cat", "a cat")

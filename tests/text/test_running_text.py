"""Finding the words of running text with a morphology."""

import json
import pickle
import time
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run

import fstlang
from fstlang.text.shipped import tokenizer_for

SOURCE = """tags +N +P
symbols ch
define Words = ("yo-yo" | "tv:n" | "e.g." | "ad hoc" | "ad" | "café" | "chat" | "Paris" | "ılık" | "istanbul" | "οδός"
    | "我" | "我们" | "喜欢" | "l'" | "ami") "+N":"" | "." "+P":""
"""
WORDS = fstlang.compile(SOURCE)


def cut(machine, text, **options):
    """Sentences with | between their units; an unknown one has a star."""
    sentences = fstlang.parse_text(machine, text, **options)
    return ["|".join(unit.text + "*" * (not unit.analyses) for unit in units) for units in sentences]


def units_by_definition(entries, text):
    def is_entry(word):
        return any(
            len(e) == len(word) and all(a in (b, b.lower()) for a, b in zip(e, word, strict=True)) for e in entries
        )

    at, found = 0, []
    while at < len(text):
        ends = (end for end in range(at + 1, len(text) + 1) if text[end - 1] != " ")
        ends = [e for e in ends if is_entry(text[at:e]) and not (e < len(text) and text[e - 1 : e + 1].isalpha())]
        end = max(ends, default=at + 1)
        while not ends and end < len(text) and text[at : end + 1].isalpha():
            end += 1
        if text[at] == " ":
            end = at + 1
        else:
            found.append((at, end, bool(ends)))
        at = end
    return found


@given(st.lists(st.text("abA- ", min_size=1, max_size=5), min_size=1, max_size=6), st.data())
def test_units_are_the_leftmost_longest_entries(entries, data):
    text = " ".join("".join(data.draw(st.lists(st.sampled_from([*entries, *"abAB- "]), max_size=14))).split())
    machine = fstlang.compile("define A = " + " | ".join(f'"{entry}"' for entry in entries))
    bounds, are_known = tokenizer_for(machine.transducer).units(text)
    found = [(start, end, bool(known)) for (start, end), known in zip(bounds.tolist(), are_known, strict=True)]
    assert found == units_by_definition(entries, text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yo-yo tv:n, ad hoc ad hocs", ["yo-yo|tv:n|,*|ad hoc|ad|hocs*"]),
        ("CHAT Chat PARIS paris ILIK İstanbul ΟΔΌΣ", ["CHAT|Chat|PARIS|paris*|ILIK|İstanbul|ΟΔΌΣ"]),
        ("l'ami l'ours", ["l'|ami|l'|ours*"]),
        ("我们喜欢熊猫我", ["我们|喜欢|熊猫*|我"]),
        ("ad \t hoc ad\xa0hoc ad\nhoc", ["ad hoc|ad\xa0hoc|ad", "hoc*"]),
        ("ch\xadat", ["ch\xadat"]),
        ("Chat. Ami e.g. Paris.", ["Chat|.", "Ami|e.g.|Paris|."]),
        ("www.ami.org x_y couldn't", ["www.ami.org*|x_y*|could*|n't*"]),
        ("", []),
    ],
)
def test_cuts(text, expected):
    assert cut(WORDS, text) == expected


def test_offsets_hold_in_any_encoding_and_over_windows():
    text = unicodedata.normalize("NFD", "CAFÉ ad  hoc 😀 café. ") * 4000
    units = [unit for sentence in fstlang.parse_text(WORDS, text) for unit in sentence]
    assert [unit.analyses for unit in units] == [("café+N",), ("ad hoc+N",), (), ("café+N",), (".+P",)] * 4000
    assert all(text[unit.start : unit.end].replace("  ", " ") == unit.text for unit in units)


def test_wrapped_text():
    assert cut(WORDS, "ad\nhoc ad\n\nhoc", wrapped=True) == ["ad hoc|ad", "hoc*"]


def test_the_full_stop_of_an_entry_ends_no_sentence():
    machine = fstlang.compile('define A = "т.б." | "және" | "."')
    assert cut(machine, "т.б. және. Және т.б.\nЖәне") == ["т.б.|және|.", "Және|т.б.", "Және"]


def test_english_keeps_its_clitics():
    [found] = cut(fstlang.load("english"), "Dr. Lee's daughter-in-law couldn't come at 5:00")
    assert found.replace("*", "") == "Dr.|Lee|'s|daughter-in-law|could|n't|come|at|5:00"


def test_a_guesser_neither_swallows_spaces_nor_beats_an_entry():
    machine = fstlang.compile(
        """tags +N +PL
        lexicon Noun { cat\n dog\n "hot dog"\n "yo-yo" }
        define Nouns = Noun "+N":"" ("+PL":"s")?
        define A = fallback(Nouns, guess(Nouns, Noun))"""
    )
    [units] = fstlang.parse_text(machine, "Cats hot dogs wugs yo-yos", 1)
    assert [unit.analyses[0] for unit in units] == ["cat+N+PL", "hot dog+N+PL", "wug+N+PL+GUESS", "yo-yo+N+PL"]


def test_rules_that_take_any_text_get_one_word_at_a_time():
    machine = fstlang.compile('define A = (. - "a" | "b":"a")*')
    [units] = fstlang.parse_text(machine, "A cat, x")
    assert [(unit.text, unit.analyses) for unit in units] == [
        ("A", ("A",)),
        ("cat", ("cbt",)),
        (",", (",",)),
        ("x", ("x",)),
    ]


def test_a_loop_that_reads_nothing():
    machine = fstlang.compile('define A = "a" ("x":"")* "-b" | "c"')
    [units] = fstlang.parse_text(machine, "a-b c", 2)
    assert [unit.analyses for unit in units] == [("a-b", "ax-b"), ("c",)]
    assert fstlang.parse_stream(machine, "A-b c a", 2) == "^A-b/a-b/ax-b$ ^c/c$ ^a/*a$"


def test_time_is_linear_where_long_matches_fail():
    machine = fstlang.compile('define A = "a" | "-" | "a-"+ "x"')
    text = ("a-" * 45_000 + " ") * 3
    start = time.process_time()
    assert tokenizer_for(machine.transducer).units(text)[1] == b"\1" * 270_000
    assert fstlang.parse_stream(machine, text) == ("^a/a$^-/-$" * 45_000 + " ") * 3
    assert time.process_time() - start < 3  # starting afresh each time would take six billion steps
    assert fstlang.parse_stream(machine, "a-" * 45_000 + "x").count("^") == 1
    with pytest.warns(fstlang.MoreResults, match="100,000 bytes"):
        assert fstlang.parse_stream(machine, "a-" * 300_000) == "^a/a$^-/-$" * 300_000


def test_a_tokenizer_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(tokenizer_for(WORDS.transducer))).words("ad hoc") == [["ad hoc"]]


def test_commands(here):
    here("a.fstl", SOURCE)
    text = "\n  Chat.  Ad\thoc \n\n\tyo-yo\n"
    for options in ([], ["--wrapped"]):
        assert run("parse", "a.fstl", "--text", "--format", "apertium", *options, stdin=text).stdout == (
            "\n  ^Chat/chat<N>$^./.<P>$  ^Ad\thoc/ad hoc<N>$ \n\n\t^yo-yo/yo-yo<N>$\n"
        )
    assert run("parse", "a.fstl", "--tokenizer", "tokens", "Ad hoc").stdout == "Ad\t+?\nhoc\t+?\n\n"
    assert json.loads(run("coverage", "a.fstl", "--format", "json", stdin=text).stdout)["token coverage %"] == 100
    assert run("search", "a.fstl", "--tokens", "a yo-yo, Ad  hoc").stdout == "2\t7\tyo-yo\n"


def test_spellers_and_taggers():
    speller = fstlang.compile('define W = "ad hoc" | "an" | "hot" | "idea"\nspeller S { words = W }')
    assert [token.start for token in speller.non_words("An ad hoc idea, an hoc idea")] == [19]
    assert speller.correct("An ad hoc idea") == "An ad hoc idea"
    tagger = fstlang.compile(SOURCE + "tagger T { method = rules  morphology = Words }")
    assert tagger.tag("Ad hoc yo-yo.") == [("Ad hoc", "+N"), ("yo-yo", "+N"), (".", "+P")]

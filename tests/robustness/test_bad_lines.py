"""One bad line in a stream is reported by its number, and the others are answered as if it were not there."""

import json
import re
import shlex
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fstlang.apps.cli import options
from fstlang.base import limits
from fstlang.io import lines
from fstlang.text import limits as text_limits
from tests.robustness.targets import EXAMPLES, command

WORDS, TEXT = ["cats", "köy", "foxes"], ["I am Sam.", "the köy sat", "acress"]
TAGGER = EXAMPLES / "tagging" / "brill.fstl"
# Each command that reads lines, some good lines, and lines that only it finds bad.
READERS = [
    *((f"parse nouns {options}", WORDS, []) for options in ("", "--format json", "--count")),
    *((f"parse nouns {options}", TEXT, []) for options in ("--text", "--tokenized")),
    ("generate nouns", ["cat+N+PL", "köy"], []),
    ("parse sentences --count", ["she eats", "eats she"], []),
    ("stem", WORDS + TEXT, []),
    ("tokenize", TEXT, []),
    ("search -e '[a-z]{4}' --count", TEXT, []),
    ("distance", ["cat\tcot", "köy toy"], ["alone", "a\tb\tc"]),
    (f"score {EXAMPLES}/ngrams/sam.fstl", TEXT, []),
    (f"predict {EXAMPLES}/ngrams/sam.fstl", TEXT, []),
    (f"correct {EXAMPLES}/spelling/acress.fstl", TEXT, []),
    (f"tag {TAGGER}", TEXT, []),
    (f"tag {EXAMPLES}/tagging/chunks.fstl", ["a/DT cat/NN", "it/PRP"], ["the cat"]),
    ("coverage nouns", TEXT, []),
    ("repl nouns", WORDS, []),
]
LIMIT = 60
BAD = [b"caf\xe9", b"\xff\xfe", b"k\xc3", b"c\0a\0t\0", b"a" * (LIMIT + 1), "я".encode() * 4 * LIMIT]


def in_pieces(arguments, data, size):
    """With small limits, and the input arriving `size` bytes at a time."""
    pieces = [data[at : at + size] for at in range(0, len(data), size)]
    with (
        patch.object(lines, "_SURELY_SHORT", LIMIT // 4),
        patch.object(options, "standard_input", lambda: pieces),
        patch.object(limits, "MAX_WORD_BYTES", LIMIT),
        patch.object(text_limits, "MAX_LINE_CHARACTERS", LIMIT),
    ):
        return command(shlex.split(arguments))


def reported(result):
    return [int(number) for number in re.findall(r"(?m)^<stdin>:(\d+):(?:\d+:)? error", result.stderr)]


@pytest.mark.parametrize(("arguments", "good", "malformed"), READERS, ids=[reader[0][:12] for reader in READERS])
@settings(max_examples=8)
@given(st.data(), st.sampled_from([1, 7, 10_000]), st.sampled_from([b"\n", b"\r\n"]), st.booleans())
def test_the_other_lines_are_answered(arguments, good, malformed, data, size, end, ends_whole):
    command(shlex.split(arguments), good[0])  # compiles under the usual limits
    good, bad = [line.encode() for line in good], BAD + [line.encode() for line in malformed]
    lines = [*data.draw(st.lists(st.sampled_from(good + bad), max_size=6)), *bad, *good]
    lines = data.draw(st.permutations(lines))
    result = in_pieces(arguments, end.join(lines) + end * ends_whole, size)
    clean = in_pieces(arguments, b"\n".join(line for line in lines if line in good), 10_000)
    assert (result.stdout, result.exit_code, clean.exit_code) == (clean.stdout, 1, 0)
    assert reported(result) == [number for number, line in enumerate(lines, 1) if line in bad]


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize(
    "arguments", ["tokenize", "tokenize --wrapped", "search -e '\"cat\"'", "search --tokenized -e '\"cat\"'"]
)
def test_offsets_count_the_bad_lines_too(arguments, size):
    data = b"a cat\ncaf\xe9\n" + b"x" * 200 + b"\nthe cat\n"
    found = [json.loads(line) for line in in_pieces(f"{arguments} --format json", data, size).stdout.splitlines()]
    tokens = [token for answer in found for token in answer.get("tokens", [answer])]
    assert [token["start"] for token in tokens if token["text"] == "cat"] == [2, data.rindex(b"cat")]


def test_later_messages_keep_their_line_numbers():
    assert reported(command(["parse", "sentences"], b"\xe9\n" + b"a " * 501)) == [1, 2]
    detected = command(["correct", f"{EXAMPLES}/spelling/acress.fstl", "--detect"], b"\xe9\nacress\n")
    assert detected.stdout == "acress\t2:1\n"


@pytest.mark.parametrize("arguments", ["parse nouns --text", "parse nouns --text --wrapped", "stem", "coverage nouns"])
def test_a_word_past_the_limit_in_running_text(arguments):
    result = command(arguments.split(), "cats\n\n" + "я" * 500_001 + "\n\nfoxes\n")
    assert (reported(result), result.exit_code) == ([3], 1)
    assert result.stdout.split() == command(arguments.split(), "cats\n\n\nfoxes\n").stdout.split()


@pytest.mark.parametrize("options", ["", "--format json", "--format hfst", "--count"])
def test_a_word_that_lookup_refuses(here, options):
    arguments = ["parse", here("a.fstl", 'define A = ("a"<1e9>)* | "b"+'), *options.split()]
    before = ("b" * 500 + "\n") * 400  # enough for the kernel to have written some
    result = command(arguments, before + "a" * 5000 + "\nb\n")
    assert (reported(result), result.stdout) == ([401], command(arguments, before + "b\n").stdout)


@pytest.mark.parametrize("bad", [b"2\tcaf\xe9" + b"\t_" * 8, b"2\tshort"])
def test_a_bad_line_of_conllu_takes_only_its_sentence(bad):
    first, second, third = (b"%d\tcat" % number + b"\t_" * 8 for number in (1, 2, 3))
    good, arguments = b"\n".join([first, second, b"\n"]), ["tag", str(TAGGER), "--input-format", "conllu"]
    for after in (b"", b"\n" + third + b"\n\n" + good):
        result = command(arguments, good + first + b"\n" + bad + after)
        assert (reported(result), result.exit_code) == ([5], 1)
        assert result.stdout == command(arguments, good * (1 + bool(after))).stdout != ""


def test_utf_16_without_a_mark_gets_the_hint_once():
    data = "cats\nfoxes\n".encode("utf-16le")
    result = command(["parse", "nouns"], data)
    assert (result.stdout, result.stderr.count("--input-encoding utf-16le")) == ("", 1)
    assert "utf-16le" in str(command(["parse", "nouns", "--input-encoding", "utf-16"], data).exception)
    assert command(["parse", "nouns", "--input-encoding", "utf-16le"], data).stdout.startswith("cats\tcat+N+PL\n")

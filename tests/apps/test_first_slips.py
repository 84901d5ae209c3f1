"""What newcomers type by mistake is named, with its mend."""

import pytest
from support import ROOT, run

import fstlang


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ('re"(ε|(a|b)(a|b)*)ab"', "ε is a letter here, not the empty string"),
        ('re"ε|01" // over Σ', "ε is a letter here, not the empty string"),
        ('"ε" | "a"', "ε is a letter here, not the empty string"),
        ('re"a|∅"', "∅ is a letter here, not the empty language"),
        ('re"(|a)b" | re"[ε]a" | "\\u03b5"', ""),
        ('re"ε|έ"', ""),
        ('"ε" | re"ε+" | "λόγος"', ""),
    ],
)
def test_a_textbooks_sign_that_is_a_letter(tmp_path, expression, message):
    (source := tmp_path / "r.fstl").write_text(f"define R = {expression}\n")
    done = run("check", source, status=int(bool(message)))
    assert message in done.stdout + done.stderr
    assert ("is a letter here" in done.stdout + done.stderr) == bool(message)


def test_epsilon_stays_a_letter():
    with pytest.warns(fstlang.FstlangWarning, match="not the empty string"):
        machine = fstlang.compile('define R = re"ε|a"')
    assert machine.equivalent(fstlang.compile('define R = "\\u03b5" | "a"'))


def test_a_chart_is_drawn_and_its_unknown_words_are_named(tmp_path):
    asked = ["draw", ROOT / "examples/cky.fstl", "--chart", "-o", tmp_path / "chart.svg", "--sentence"]
    said = run(*asked, "The cat chased the gnu").stderr
    assert 'unknown word "The"' in said and 'unknown word "gnu"' in said
    assert "gnu" in (tmp_path / "chart.svg").read_text()
    assert not run(*asked, "the cat chased the mouse").stderr


def test_a_machine_has_no_tree(tmp_path):
    asked = ["--sentence", "She left.", "--dependencies", "-o", tmp_path / "x.svg"]
    assert "`sentences`" in run("draw", "nouns", *asked, status=2).stderr


@pytest.mark.parametrize(
    ("text", "count", "hint"),
    [
        ("She left. He stayed.\n", "1 item,", "fstlang tokenize"),
        ("one\n", "1 item,", "more data"),
        ("", "0 items", "more"),
    ],
)
def test_too_little_to_split(tmp_path, text, count, hint):
    (tmp_path / "raw.txt").write_text(text)
    said = run("split", "raw.txt", "--train", "a.txt", "--test", "b.txt", status=1, cwd=tmp_path).stderr
    assert count in said and hint in said


def test_explain_says_why_a_word_stays():
    lines = run("correct", "english", "--explain", "I beleive Okafor has a qqqqxxxxzzzz.").stdout.splitlines()
    name, other = (line for line in lines if "stays" in line)
    assert name.startswith("Okafor is unknown, but stays: it is likelier a name (") and "a slip for Orator" in name
    assert other == "qqqqxxxxzzzz is unknown, but stays: no word is near it"

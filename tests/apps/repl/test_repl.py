import os
import sys
import unicodedata
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import FSTLANG, ROOT, need_module, run

import fstlang
from fstlang.apps.cli.app import fstlang as commands
from fstlang.loading.registry import FSTL
from fstlang.models.registry import KINDS


def typed(text, *arguments, status=0):
    result = CliRunner().invoke(commands, ["repl", *map(str, arguments)], input=text, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def test_a_word_is_parsed_and_an_analysis_generated(grammars):
    assert typed("foxes\nfox+N+PL\nfoxs\n", "nouns.fstl").splitlines()[1:] == [
        "  <- fox+N+PL",
        "  -> foxes",
        "  no result; :explain says why",
    ]


@pytest.mark.parametrize(
    ("files", "analysis", "word"),
    [
        (["tr.lexc", "tr.twol"], "ev<n><pl>", "evler"),
        (["en.foma"], "fox+PL", "foxes"),
        (["verbs.lexd"], "jump<past>", "jumped"),
    ],
)
def test_other_notations_can_be_tried_and_built_on(grammars, files, analysis, word):
    name = {"tr.lexc": "Main", "en.foma": "en", "verbs.lexd": "PATTERNS"}[files[0]]
    output = typed(f'{word}\n:explain\ndefine Loud = {name} "":"!"\n{analysis}\n', *files)
    assert f"  <- {analysis}\n" in output
    assert f"{files[0]}:" in output
    assert output.endswith(f"  -> {word}!\n")


def test_a_grammar_grows_from_nothing(grammars):
    output = typed(grammars["nouns.fstl"] + "foxes\n:save mine.fstl\n")
    assert "1 passed, 0 failed\n  <- fox+N+PL\n" in output
    assert fstlang.load("mine.fstl").equivalent(fstlang.load("nouns.fstl"))


def test_what_is_built_on_a_name_follows_its_new_meaning():
    output = typed('define A = "a"\ndefine B = A "!"\ndefine A = "x"\n:words\n:diff\n')
    assert output.endswith("  x!\n+\tx!\tx!\n-\ta!\ta!\n")


def test_a_slip_changes_nothing():
    output = typed('define A = "a"\ndefine A = Nope\n:use B\n:nope\n:parse\n:parse "\n:words 0\na\n', status=1)
    for message in (
        "Nope is not defined",
        "no definition B",
        "no command :nope",
        "needs an input",
        "not closed",
        "range",
    ):
        assert message in output
    assert output.endswith("  accepted\n")


def test_forgetting(here):
    assert typed('define A = "a"\ndefine B = "b"\n:forget B\n:use\na\n').endswith("A\n  accepted\n")


def test_saving_overwrites_nothing_of_the_user(grammars):
    assert "is there already" in typed(":save nouns.fstl\n", "nouns.fstl", status=1)
    assert Path("nouns.fstl").read_text() == grammars["nouns.fstl"]


def test_a_saved_file_finds_its_imports(grammars):
    Path("sub").mkdir()
    typed(":save sub/both.fstl\n", "tr.lexc", "tr.twol")
    assert fstlang.load("sub/both.fstl").parse("evler") == ["ev<n><pl>"]


def test_tests_and_checks(grammars):
    assert typed(":test\n:check\n", "nouns.fstl").endswith("1 passed, 0 failed\nnothing found\n")
    assert "0 passed, 1 failed" in typed("test Nouns { accept foxs }\n", "nouns.fstl", status=1)


def test_hiding_a_definition_of_a_file_is_pointed_out(grammars):
    assert "hides the Noun of nouns.fstl" in typed('define Noun = "dog"\n', "nouns.fstl")


def test_text_as_people_save_it():
    text = '\ufeffdefine A = "é"\r\n\r\n' + unicodedata.normalize("NFD", "é\r\n")
    assert typed(text).endswith("  accepted\n")


@pytest.mark.parametrize(
    ("model", "line", "answer"),
    [
        ("tagging/fever.fstl", "normal cold dizzy", "dizzy\tFever"),
        ("tagging/fever.fstl", ":tag --trellis normal cold dizzy", "0.01512"),
        ("tagging/rules.fstl", "I can book a ticket\n:explain", "after_modal"),
        ("tagging/names.fstl", "Ada lives in Paris", "Paris\tB-LOC"),
        ("ngrams/sam.fstl", "I am Sam", "I am Sam\t-"),
        ("spelling/acress.fstl", "acress", "across"),
        ("../grammars/tokens.fstl", "-- I couldn't", "could n't"),
    ],
)
def test_each_kind_of_model_answers_in_its_own_way(model, line, answer):
    assert answer in typed(line + "\n", ROOT / "examples" / model)


def test_no_kind_is_left_without_an_answer():
    assert all(kind.command and kind.model_class().noun != "a model" for kind in KINDS.values())


def test_a_sentence_may_begin_with_a_keyword():
    output = typed('grammar G {\n S -> "test" "the" "water"\n}\ntest the water\n:parse --count test the water\n')
    assert output.endswith("(S test the water)\ntest the water\t1\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lexicon A {", True),
        ("lexicon A {\n l{A}r", True),
        ('lexicon A {\n "(" }', False),
        ('define A = ("a" // )', True),
        ('define A = "a" |', True),
        ('define A = "{" [(]', False),
        ("symbols -", False),
        ("smile (", False),
    ],
)
def test_where_a_declaration_ends(text, expected):
    assert FSTL.lexer.is_unfinished(text) is expected


def test_a_missing_extra_is_one_line(here):
    here("pygls.py", "raise ModuleNotFoundError(name='pygls')")
    [line] = run("lsp", status=1).stderr.splitlines()
    assert "[lsp]" in line


@pytest.mark.skipif(sys.platform != "linux", reason="the history's folder is chosen by XDG_STATE_HOME")
def test_in_a_terminal(grammars, here, tmp_path):
    pexpect = need_module("pexpect")
    environment = {
        **os.environ,
        "XDG_STATE_HOME": str(tmp_path / "state"),
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
    }

    def start():
        child = pexpect.spawn(
            FSTLANG[0], [*FSTLANG[1:], "repl", "nouns.fstl"], env=environment, encoding="utf-8", timeout=60
        )
        child.expect_exact("Nouns>")
        return child

    def enter(keys, answer):
        terminal.send(keys)
        terminal.expect_exact(answer)

    terminal = start()
    enter("foxe\t", "s")
    enter("\r", "fox+N+PL")
    enter("dogs\r", "no result")
    here("nouns.fstl", grammars["nouns.fstl"].replace("cat", "dog"))
    terminal.expect_exact("dog+N+PL")  # with no key pressed
    here("nouns.fstl", "define Nouns = Nope\n")
    terminal.expect_exact("Nope is not defined")
    terminal.expect_exact("(outdated)>")
    here("nouns.fstl", grammars["nouns.fstl"])
    terminal.expect_exact("reloaded")
    terminal.expect_exact("no result")
    enter("lexicon Pets {\rant\r}\r", "states 4")
    enter("half a line\x03", "Pets>")
    enter("\x04", pexpect.EOF)
    assert terminal.wait() == 0

    terminal = start()
    enter("\x1b[A", "Pets")
    terminal.close(force=True)


def test_steps_start_from_what_was_typed():
    assert "2. a*\n" in typed('define A = "a"*\n:steps --to nfa\n')

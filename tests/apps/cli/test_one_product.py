"""What all commands and models do alike, and the reference pages, which must name all that there is."""

import json

import pytest
from click.testing import CliRunner
from support import errors_of

import fstlang
from fstlang.apps.cli.app import fstlang as commands
from fstlang.models.tagger.sources import declaration as taggers

MIXED = """lexicon Words { cat }
ngram Counted { corpus = "text.txt"  tokenized = true }
tagger Pos { corpus = "tagged.txt"  method = unigram }
test Pos { "cat" -> NN }
"""


def call(*arguments):
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


@pytest.fixture
def mixed(here):
    here("text.txt", "cat\n")
    here("tagged.txt", "the/DT cat/NN\n")
    return here("mixed.fstl", MIXED)


@pytest.mark.parametrize(
    ("line", "message", "hint"),
    [
        (
            "parse MODEL cat",
            "`parse` needs a machine or a grammar, and Pos is a tagger",
            "add --use with one of: Words; the command for a tagger is `fstlang tag`",
        ),
        (
            "correct MODEL --use Counted cat",
            "`correct` needs a speller, and Counted is an n-gram model",
            "the command for an n-gram model is `fstlang score`",
        ),
        (
            "tokenize --tokenizer MODEL cat",
            "--tokenizer needs a tokenizer or a machine, and Pos is a tagger",
            "a file stands for its last definition; end it with one of: Words",
        ),
    ],
)
def test_the_wrong_kind_of_model_gets_advice(mixed, line, message, hint):
    with pytest.raises(fstlang.FstlangError) as caught:
        call(*line.replace("MODEL", mixed).split())
    assert [(found.message, found.hint) for found in caught.value.diagnostics] == [(message, hint)]


@pytest.mark.parametrize(
    "line",
    [
        "predict MODEL --use Counted --format flookup cat",
        "generate MODEL --use Words --limit 1 cat",
        "draw MODEL --word cat -o a.dot",
        "coverage MODEL --use Words --tokenized --wrapped text.txt",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(mixed, line):
    assert call(*line.replace("MODEL", mixed).split()).exit_code == 2


def test_lists_and_reports_come_as_json(mixed):
    assert json.loads(call("test", mixed, "--format", "json").stdout)["passed"] is True
    drawn = call("sample", mixed, "--use", "Counted", "--limit", "2", "--format", "json").stdout.splitlines()
    assert [list(json.loads(line)) for line in drawn] == [["output"]] * 2


def test_a_model_is_trained_once_for_all_commands(mixed, here, monkeypatch):
    trained, train = [], taggers.TaggerNode.compile
    monkeypatch.setattr(taggers.TaggerNode, "compile", lambda *given: trained.append(1) or train(*given))
    assert "cat/NN" in call("explain", mixed, "cat").stdout
    assert [call(*line).exit_code for line in (("tag", mixed, "cat"), ("test", mixed), ("check", mixed))] == [0] * 3
    assert len(trained) == 1
    here("tagged.txt", "the/DT cat/VB\n")
    assert call("test", mixed).exit_code == 1
    assert "cat/VB" in call("explain", mixed, "cat").stdout
    assert len(trained) == 2


def test_an_import_without_its_ending(here):
    here("stems.lexc", "LEXICON Root\ncat # ;\n")
    found = errors_of('import "english"\nimport "stems"\ndefine A = "a"')
    assert [error.hint for error in found] == ['did you mean "english.fstl"?', 'did you mean "stems.lexc"?']

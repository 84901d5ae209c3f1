"""Worker processes change nothing but the time."""

import os
import warnings

import pytest
from click.testing import CliRunner
from support import ROOT

import fstlang
from fstlang.apps.cli.app import fstlang as commands
from fstlang.base import processes
from fstlang.models.tagger import batches

EXAMPLES = ROOT / "examples"


@pytest.fixture
def share(monkeypatch):
    """Call it to have two workers take all jobs from then on. It returns the list of their answers."""

    def begin():
        answers, receive, start = [], processes._result_from, processes.Crew.__enter__
        monkeypatch.setattr(processes, "core_count", lambda: 2)
        monkeypatch.setattr(processes.Crew, "__enter__", lambda crew: crew._hire() or answers.clear() or start(crew))
        monkeypatch.setattr(processes, "_result_from", lambda worker: answers.append(receive(worker)) or answers[-1])
        return answers

    return begin


TREEBANK = "1\tthe\t_\t_\tDT\t_\t_\t_\t_\t_\n2\trace\t_\t_\tNN\t_\t_\t_\t_\t_\n\n"


@pytest.mark.parametrize(
    ("command", "model", "options", "text"),
    [
        ("tag", "tagging/brill.fstl", "--format json", "".join(f"They race {n} times. So!\n" for n in range(300))),
        ("tag", "tagging/rules.fstl", "--input-format conllu --format conllu", TREEBANK * 200),
        ("parse", "cky.fstl", "--count", "the cat chased the mouse\nthe cat\n" * 20 + "a " * 501 + "\nthe mouse\n"),
    ],
    ids=["text", "treebank", "parse"],
)
def test_commands_print_the_same(share, command, model, options, text):
    def printed():
        done = CliRunner().invoke(commands, [command, str(EXAMPLES / model), *options.split()], input=text)
        return done.exit_code, done.stdout, done.stderr

    alone, answers = printed(), share()
    assert alone[1] and printed() == alone
    assert len(answers) > 2 and all(answers)


def test_rule_taggers_and_chunkers_give_the_same(share, monkeypatch):
    chunker = fstlang.compile(
        "tagger T { lexicon { a: DT }\n default = NN }\nchunker C { tagger = T\n chunks { NP: DT NN } }"
    )
    sentences = [["a", "b", "c"][: 1 + n % 3] for n in range(50)]
    monkeypatch.setattr(batches.in_batches, "__defaults__", (10,))
    alone, answers = chunker.chunk_many(sentences), share()
    assert chunker.chunk_many(sentences) == alone
    assert len(answers) > 3 and all(answers)


WORK = """
import os, warnings

def doubled(numbers):
    for number, parent in numbers:
        if number == 3:
            warnings.warn("three")
        if number == 30 and os.getpid() != parent:
            os._exit(1)
        if number == 90:
            raise ValueError("ninety")
        yield 2 * number
"""


def test_a_warning_a_death_and_an_error_are_as_without_workers(share, here, monkeypatch):
    here("crew_work.py", WORK)
    monkeypatch.syspath_prepend(".")
    from crew_work import doubled

    share()
    found = []
    with (
        warnings.catch_warnings(record=True, action="always") as notices,
        pytest.raises(ValueError, match="ninety"),
        processes.Crew(doubled) as crew,
    ):
        found.extend(crew.results([(number, os.getpid()) for number in range(100)]))
    assert found == list(range(0, 180, 2))
    assert [str(notice.message) for notice in notices] == ["three"]
    assert all(worker.process.returncode is not None for worker in crew._workers)

"""Worker processes change nothing but the time."""

import warnings
from itertools import count
from pathlib import Path
from threading import get_ident

import pytest
from click.testing import CliRunner
from support import ROOT

import fstlang
from fstlang.apps.cli.app import fstlang as commands
from fstlang.base import parallel
from fstlang.base.workers import Worker
from fstlang.models.tagger import batches

EXAMPLES = ROOT / "examples"


def note(reply, replies):
    if reply is not None:
        replies.append(reply)
    return reply


@pytest.fixture
def share(monkeypatch):
    """Call it to have two workers take all jobs from then on. It returns the list of their answers."""

    def begin():
        answers, receive = [], Worker.receive
        monkeypatch.setenv("FSTLANG_CORES", "2")
        monkeypatch.setattr(parallel.ParallelMap, "_should_share", lambda self, *_: self._may_share())
        monkeypatch.setattr(Worker, "receive", lambda worker: note(receive(worker), answers))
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
    monkeypatch.setattr(batches, "BATCH_WORDS", 10)
    alone, answers = chunker.chunk_many(sentences), share()
    assert chunker.chunk_many(sentences) == alone
    assert len(answers) > 3 and all(answers)


WORK = """
import os, warnings

def work(jobs):
    for job in jobs:
        with open("log", "a") as log:
            print(job, file=log)
        if job == "warn":
            warnings.warn("careful")
        if job == "die":
            os._exit(1)
        if job == "raise":
            raise ValueError("wrong")
        yield from ["x" * 9_000_000] * 5 if job == "long" else [job]
"""


@pytest.fixture
def workers(share, here, monkeypatch):
    here("parallel_work.py", WORK)
    monkeypatch.syspath_prepend(".")
    from parallel_work import work

    replies = share()
    with parallel.ParallelMap(work, in_workers=True) as mapping:
        yield mapping, replies
    assert all(worker.process.returncode is not None for worker in mapping._workers)


def test_warnings_and_errors_reach_the_caller_in_order_and_no_job_runs_twice(workers):
    found = []
    with warnings.catch_warnings(action="always"), pytest.raises(ValueError, match="wrong"):
        warnings.showwarning = lambda message, *_: found.append(repr(message))
        found.extend(workers[0].results([*range(20), "warn", 20, "raise", 21]))
    assert found == [*range(20), "UserWarning('careful')", "warn", 20]
    runs = Path("log").read_text().split()
    assert len(runs) == len(set(runs))


def test_the_death_of_a_worker_is_an_error(workers):
    with pytest.raises(fstlang.FstlangError, match="a worker process broke off with status 1"):
        list(workers[0].results([0, 1, "die", 2]))


def test_a_long_answer_comes_in_pieces(workers):
    mapping, replies = workers
    assert list(map(len, mapping.results(["a", "long", "bc"]))) == [1, *[9_000_000] * 5, 2]
    assert any(reply.has_more for reply in replies)


def test_workers_that_cannot_start_are_done_without(workers, monkeypatch):
    monkeypatch.setattr("sys.executable", "no-such-python")
    with pytest.warns(fstlang.FstlangWarning, match="could not be started"):
        assert list(workers[0].results(range(5))) == list(range(5))


@pytest.mark.parametrize(
    ("seconds_each", "jobs", "is_shared"), [(0.01, 50, True), (0.01, 3, False), (1e-4, 900, False)]
)
def test_threads_are_used_for_enough_slow_jobs(monkeypatch, seconds_each, jobs, is_shared):
    monkeypatch.setenv("FSTLANG_CORES", "2")
    monkeypatch.setattr(parallel, "process_time", count(0, seconds_each).__next__)
    done = list(parallel.parallel_map(lambda job: (job, get_ident()), range(jobs)))
    assert [job for job, _ in done] == list(range(jobs))
    assert any(thread != get_ident() for _, thread in done) == is_shared

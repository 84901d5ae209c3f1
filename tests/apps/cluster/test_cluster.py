"""`fstlang cluster`, on a scheduler and two worker processes on loopback."""

import gzip
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import ROOT, need_module, run

from fstlang.apps.cli.app import fstlang as commands
from fstlang.apps.cluster.tasks import Workspace
from fstlang.base.diagnostics import FstlangError

TAGGER = ROOT / "examples" / "tagging" / "baselines.fstl"
WORDS = ["the", "race", "is", "ending", "slowly", "geese", "Foxes", "naïve", '"', "#", "ran", "."]
NOUNS = "nouns.fstl"
LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    distributed = need_module("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host=LOOPBACK,
            dashboard_address=f"{LOOPBACK}:0",
            worker_dashboard_address=None,
            scheduler_kwargs={"dashboard": False},
            local_directory=str(tmp_path_factory.mktemp("dask")),
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def here_and_now(*arguments, stdin=None):
    """In this process, which has Dask loaded already."""
    return CliRunner().invoke(commands, list(map(str, arguments)), input=stdin, catch_exceptions=False)


@pytest.fixture
def spread(client):
    return lambda *arguments: here_and_now("cluster", *arguments, "--scheduler", client.scheduler.address)


@pytest.fixture(autouse=True)
def nouns(here):
    here(NOUNS, 'tags +N +PL\ndefine Nouns = "goose+N+PL":"geese" | "race"\n')


def write_corpus(here, files):
    rng = random.Random(1)
    texts = {}
    for number in range(files):
        text = "".join(" ".join(rng.choices(WORDS, k=9)) + "\n" for _ in range(40)).encode()
        name = f"part{number % 2}/{number // 2}.txt" + ".gz" * (number == 1)
        here(f"corpus/{name}", gzip.compress(text) if number == 1 else text)
        texts[name] = text
    return texts


def contents(folder):
    assert not list(Path(folder).rglob(".*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.*")}


def kill_a_worker_when(client, is_time, job):
    """Returns the job's result. The worker dies at once, with no chance to hand anything over."""
    psutil = need_module("psutil")
    client.wait_for_workers(2, timeout=120)
    scheduler = client.cluster.scheduler
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not (victim := next((w for w in list(scheduler.workers.values()) if w.processing and is_time(w)), None)):
            assert not running.done(), running.result()
            time.sleep(0.002)
        psutil.Process(victim.pid).kill()
        result = running.result()
    assert victim.address not in scheduler.workers
    return result


def test_analyses_equal_those_of_one_process_though_a_worker_is_killed(here, client):
    texts = write_corpus(here, 6)
    arguments = ["parse", NOUNS, "corpus", "--text", "-o", "out", "--scheduler", client.scheduler.address]
    kill_a_worker_when(client, lambda _: any(Path().glob("out/part*/*")), lambda: run("cluster", *arguments))
    alone = {f"{name}.tsv": here_and_now("parse", NOUNS, "--text", stdin=t).stdout_bytes for name, t in texts.items()}
    assert contents("out") == alone and b"goose+N+PL" in alone["part0/0.txt.tsv"]


def test_counts_equal_those_of_one_process_though_a_worker_is_killed(here, client, spread):
    texts = write_corpus(here, 70)
    here("corpus/empty.txt", "")
    here("all.txt", b"".join(texts.values()))
    here("alone.fstl", 'ngram Words { corpus = "all.txt"  order = 4  fold_case = true }')
    here("merged.fstl", 'ngram Words { counts = "merged.tsv"  fold_case = true }')
    arguments = ["count", "corpus", "corpus/part0/0.txt", "--order", 4, "--fold-case", "-o", "merged.tsv"]
    kill_a_worker_when(client, lambda worker: worker.has_what, lambda: spread(*arguments))
    for model in ("alone.fstl", "merged.fstl"):
        here_and_now("export", model, "--format", "counts", "-o", f"{model}.tsv")
        assert Path(f"{model}.tsv").read_bytes() == Path("merged.tsv").read_bytes()


def test_tagging_takes_the_options_of_tag(here, spread):
    texts = write_corpus(here, 2)
    options = ["--format", "json", "--use", "Endings", "--wrapped", "--tokenizer", "tokens"]
    spread("tag", TAGGER, "corpus", "-o", "out", *options)
    alone = {f"{name}.json": here_and_now("tag", TAGGER, *options, stdin=t).stdout_bytes for name, t in texts.items()}
    assert contents("out") == alone and b"VBG" in alone["part0/0.txt.json"]


def test_a_bad_file_is_named_and_keeps_its_old_output(here, spread):
    here("corpus/good.txt", "\ufeffgeese\r\n")
    here("corpus/bad.txt", b"geese\ncaf\xe9\n")
    here("corpus/cut.gz", gzip.compress(b"geese\n")[:-5])
    here("out/bad.txt.tsv", "old")
    with pytest.raises(FstlangError, match="2 of 3 files failed"):
        spread("parse", NOUNS, "corpus", "-o", "out")
    assert contents("out") == {"good.txt.tsv": b"geese\tgoose+N+PL\n", "bad.txt.tsv": b"old"}
    with pytest.raises(FstlangError, match=r"bad.txt:2:4: error: this file is not UTF-8\n.* --input-encoding cp1252"):
        spread("count", "corpus/bad.txt", "corpus/good.txt", "-o", "counts.tsv")
    assert not Path("counts.tsv").exists()


def test_counts_are_packed_and_no_output_is_a_source(here, spread):
    here("corpus/a", "cat\n")
    spread("count", "corpus", "--order", 1, "-o", "counts.tsv.gz")
    assert b"cat\t1\n" in gzip.decompress(Path("counts.tsv.gz").read_bytes())
    with pytest.raises(FstlangError, match=r"end the name in \.tsv"):
        spread("count", "corpus", "-o", "counts.arpa")
    here("out/a.tsv", "dog\n")
    with pytest.raises(FstlangError, match="is one of the inputs"):
        spread("parse", here("a.fstl", 'lexicon L from "out/a.tsv"'), "corpus", "-o", "out")
    assert Path("out/a.tsv").read_text() == "dog\n"


def test_options_that_do_not_suit_the_model_are_refused_once(here, spread):
    write_corpus(here, 3)
    result = spread("tag", TAGGER, "corpus", "--greedy", "-o", "out")
    assert result.exit_code == 2 and result.stderr.count("--greedy needs") == 1 and not contents("out")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("count corpus -o corpus/counts.tsv", "would be part of the input"),
        ("parse nouns.fstl corpus/a corpus/a.tsv -o corpus", "is one of the inputs"),
        ("count missing.txt -o counts.tsv", "cannot read missing.txt"),
        ("count hidden -o counts.tsv", "there are no files in hidden"),
        ("count corpus -o counts.tsv", "cannot reach a scheduler at nonsense://"),
    ],
)
def test_wrong_calls(here, arguments, message):
    need_module("distributed")
    for name in ("corpus/a", "corpus/a.tsv", "hidden/.a"):
        here(name, "geese\n")
    with pytest.raises(FstlangError, match=message):
        here_and_now("cluster", *arguments.split(), "--scheduler", "nonsense://")


def test_a_worker_must_share_our_folders_and_version(tmp_path):
    with pytest.raises(FstlangError, match="cannot see the folder"):
        Workspace(tmp_path / "elsewhere").check()
    with pytest.raises(FstlangError, match="install one version"):
        Workspace(tmp_path, "0.0").check()

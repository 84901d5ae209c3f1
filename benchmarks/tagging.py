"""Taggers beside their peers: accuracy on the test parts, and the time to train and to tag.

    python -m benchmarks.tagging [JOB...]

Each tagger trains and tags in processes of its own. Our training time is that of the whole `fstlang compile`; a peer's
leaves out starting and reading the corpus. Tagging is timed from lists of words to tags, features included, with the
model loaded and no word remembered from before. All times are CPU seconds, summed over threads.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import fstlang
from benchmarks.measure import FSTLANG, Cost, cost_of, data_folder, print_header, print_row
from fstlang.base.files import Files
from fstlang.models.tagger.corpus import Corpus
from fstlang.models.tagger.evaluation import compare
from fstlang.models.tagger.tagged_files import CorpusLayout, read_corpus
from fstlang.text.attributes import short_shape
from fstlang.text.spans import marks_spans

RUNS = 3

Labeller = Callable[[list[list[str]]], list[list[str]]]


class Task(NamedTuple):
    train: str
    test: str
    column: str
    settings: str = ""

    def path(self, part: str) -> Path:
        return data_folder() / "corpora" / part

    def corpus(self, part: str) -> Corpus:
        return read_corpus([Files().read(self.path(part))], CorpusLayout(columns=(self.column,)), ["OTH"])


POS = Task("ud-ewt/train.conllu.gz", "ud-ewt/test.conllu.gz", "xpos")
NAMES = Task("uner-ewt/train.iob2.gz", "uner-ewt/test.iob2", "3", "ignore = OTH")
TWEETS = Task("wnut17/train.conll", "wnut17/test.conll", "2")

# The task, our settings, and the peer.
JOBS = {
    "unigram": (POS, "method = unigram", ""),
    "naive_bayes": (POS, "method = naive_bayes", ""),
    "hmm": (POS, "method = hmm", "NLTK TnT"),
    "brill": (POS, "method = brill", "NLTK Brill"),
    "memm": (POS, "method = memm", ""),
    "crf": (POS, "method = crf", "CRFsuite"),
    "crf+english": (POS, "method = crf  morphology = English", ""),
    "names": (NAMES, "method = crf", "CRFsuite"),
    "tweets": (TWEETS, "method = crf", "CRFsuite"),
}


def pairs_of(corpus: Corpus) -> list[list[tuple[str, str]]]:
    return [list(zip(words, tags, strict=True)) for words, tags, _ in corpus.sentences]


def with_nltk(tagger: Any) -> Labeller:
    return lambda sentences: [[tag for _, tag in tagger.tag(words)] for words in sentences]


def train_tnt(corpus: Corpus, _folder: Path) -> Labeller:
    from nltk.tag.tnt import TnT

    tagger = TnT(C=True)
    tagger.train(pairs_of(corpus))
    return with_nltk(tagger)


def train_nltk_brill(corpus: Corpus, _folder: Path) -> Labeller:
    from nltk.tag import BrillTaggerTrainer, RegexpTagger, UnigramTagger, brill

    guesses = [(r"^-?\d[\d.,]*$", "CD"), ("^[A-Z]", "NNP"), (".*ing$", "VBG"), (".*ed$", "VBD"), (".*ly$", "RB")]
    start = UnigramTagger(pairs_of(corpus), backoff=RegexpTagger([*guesses, (".*s$", "NNS"), (".*", "NN")]))
    return with_nltk(BrillTaggerTrainer(start, brill.fntbl37()).train(pairs_of(corpus), max_rules=500, min_score=3))


def crfsuite_features(words: list[str]) -> list[list[str]]:
    lower = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    shapes = ["<s>", *map(short_shape, words), "</s>"]
    items = []
    for at in range(len(words)):
        word = lower[at + 2]
        item = ["bias", f"s3-={lower[at + 1][-3:]}", f"s3+={lower[at + 3][-3:]}"]
        item += [f"w{offset}={lower[at + offset]}" for offset in range(5)]
        item += [f"p{size}={word[:size]}" for size in range(1, 5)]
        item += [f"s{size}={word[-size:]}" for size in range(1, 5)]
        items.append(item + [f"h{offset}={shapes[at + offset]}" for offset in range(3)])
    return items


def train_crfsuite(corpus: Corpus, folder: Path) -> Labeller:
    import pycrfsuite

    trainer = pycrfsuite.Trainer(verbose=False, params={"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    for words, tags, _ in corpus.sentences:
        trainer.append(crfsuite_features(words), tags)
    trainer.train(str(folder / "peer"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(folder / "peer"))
    return lambda sentences: [tagger.tag(crfsuite_features(words)) for words in sentences]


PEERS = {"NLTK TnT": train_tnt, "NLTK Brill": train_nltk_brill, "CRFsuite": train_crfsuite}


def work(job: str, who: str, folder: Path) -> None:
    """In a process of its own: print one tagger's times and its tags for the test part."""
    os.environ["FSTLANG_CORES"] = "1"  # the time of worker processes would not be counted
    task, _, peer = JOBS[job]
    training, labeller = 0.0, None
    if who == "peer":
        corpus, start = task.corpus(task.train), time.process_time()
        labeller = PEERS[peer](corpus, folder)
        training = time.process_time() - start
    sentences, times = [sentence.words for sentence in task.corpus(task.test).sentences], []
    for _ in range(RUNS):
        label = labeller or fstlang.load(folder / "ours.fstc").labels_many
        start = time.process_time()
        tags = label(sentences)
        times.append(time.process_time() - start)
    print(json.dumps({"training": training, "tagging": min(times), "tags": tags}))


class Result(NamedTuple):
    training: Cost
    tagging: Cost
    score: str


def measured(job: str, who: str, folder: Path) -> Result:
    task, settings, _ = JOBS[job]
    training = None
    if who == "ours":
        source = f'tagger T {{ corpus = "{task.path(task.train)}"  column = {task.column} {task.settings} {settings} }}'
        (folder / "ours.fstl").write_text('import "english.fstl"\n' * ("English" in settings) + source)
        training = cost_of([*FSTLANG, "compile", folder / "ours.fstl", "-o", folder / "ours.fstc"])
    command: list[str | Path] = [sys.executable, "-m", "benchmarks.tagging", "--work", job, who, folder]
    peak = cost_of(command, stdout=folder / "result").megabytes
    result, gold = json.loads((folder / "result").read_text()), task.corpus(task.test)
    found = compare(
        gold.sentences, result["tags"], task.corpus(task.train).frequencies, as_spans=marks_spans(gold.tags)
    )
    assert found.unknown_words
    score = f"{100 * found.accuracy:.2f}, unknown {100 * found.unknown_words.value:.2f}"
    if found.spans_by_label:
        score = f"F1 {100 * found.spans.f1:.2f} (P {100 * found.spans.precision:.2f}, R {100 * found.spans.recall:.2f})"
    return Result(training or Cost(result["training"], peak), Cost(result["tagging"], peak), score)


def main(jobs: list[str]) -> None:
    if unknown := set(jobs) - set(JOBS):
        sys.exit(f"there is no job {min(unknown)}; there are {', '.join(JOBS)}")
    print_header()
    scores = ["\n| job | fstlang | peer |\n|---|---|---|"]
    for job in jobs or JOBS:
        with tempfile.TemporaryDirectory() as folder:
            ours, name = measured(job, "ours", Path(folder)), JOBS[job][2]
            peer = measured(job, "peer", Path(folder)) if name else None
        for step in ("training", "tagging"):
            cost = getattr(ours, step)
            if peer:
                print_row(f"{job}, {step}", cost, {name: getattr(peer, step)})
            else:
                print(f"| {job}, {step} | {cost.seconds:.3g} s | | | {cost.megabytes:.0f} MB | |", flush=True)
        scores.append(f"| {job} | {ours.score} | {f'{name} {peer.score}' if peer else ''} |")
    print("\n".join(scores))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--work"]:
        work(sys.argv[2], sys.argv[3], Path(sys.argv[4]))
    else:
        main(sys.argv[1:])

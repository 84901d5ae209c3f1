"""The normalisers of PyPI's wetext beside Pynini, and `rewrite` on short and long texts.

English is the test part of ud-ewt. Chinese is the messages of the programs that are installed.
"""

import gettext
import gzip
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.metadata import distribution
from pathlib import Path
from typing import TypeVar

import pynini

from benchmarks.measure import FSTLANG, best_of, data_folder, print_header, print_row
from fstlang import Machine

Result = TypeVar("Result")
SENTENCES = 2000
PEER = """
import sys, pynini
machine = pynini.Fst.read(sys.argv[1])
for line in sys.stdin:
    best = pynini.shortestpath(pynini.escape(line[:-1]) @ machine)
    print(best.string() if best.num_states() else "+?")
"""


def english() -> list[str]:
    with gzip.open(data_folder() / "corpora/ud-ewt/test.conllu.gz", "rt") as corpus:
        return [line.removeprefix("# text = ").strip() for line in corpus if line.startswith("# text = ")]


def chinese() -> list[str]:
    messages: list[str] = []
    for name in ("apt", "bash", "coreutils", "dpkg", "git"):
        messages += vars(gettext.translation(name, "/usr/share/locale", ["zh_CN"]))["_catalog"].values()
    return [text.strip() for text in messages if len(text) > 15 and text.strip().isprintable() and not text.isascii()]


def timed(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def by_pynini(path: str, texts: list[str]) -> tuple[list[list[float]], float]:
    machine = pynini.Fst.read(path)
    paths, seconds = timed(lambda: [pynini.shortestpath(pynini.escape(text) @ machine) for text in texts])
    return [list(map(float, best.paths().weights())) if best.num_states() else [] for best in paths], seconds


def compare(title: str, path: str, texts: list[str]) -> list[str]:
    """Print a row, and return the results for the next stage."""
    machine = Machine.load(path)
    found, seconds = timed(lambda: [machine.generate_weighted(text, 1) for text in texts])
    weights, peer_seconds = by_pynini(path, texts)
    same = sum(
        len(ours) == len(theirs) and (not ours or abs(ours[0][1] - theirs[0]) <= 1e-3 + 1e-5 * abs(theirs[0]))
        for ours, theirs in zip(found, weights, strict=True)
    )
    print(
        f"| {title} | {seconds:.3g} s | {peer_seconds:.3g} s | {peer_seconds / seconds:.0f}× | {same} of {len(texts)} |"
    )
    return [text for results in found for text, _ in results]


def path_of(language: str, stage: str) -> str:
    return str(distribution("wetext").locate_file(f"wetext/fsts/{language}/tn/{stage}.fst"))


def main() -> None:
    corpora = {"en": english()[:SENTENCES], "zh": chinese()[:SENTENCES]}
    print("| best result, in Python | fstlang | Pynini | ratio | same weight |\n|---|---|---|---|---|")
    for language, texts in corpora.items():
        tagged = compare(f"{language} tagger", path_of(language, "tagger"), texts)
        compare(f"{language} verbalizer", path_of(language, "verbalizer"), tagged)
    print_header()
    with tempfile.TemporaryDirectory() as folder:
        for language, texts in corpora.items():
            path, given = path_of(language, "tagger"), Path(folder, "input.txt")
            given.write_text("".join(text + "\n" for text in texts))
            ours = best_of(2, [*FSTLANG, "rewrite", path], stdin=given)
            peer = best_of(1, [sys.executable, "-c", PEER, path], stdin=given)
            print_row(f"`rewrite`, {language} tagger, whole process", ours, {"Pynini": peer})
    for name in ("numbers", path_of("en", "tagger")):
        machine, texts = Machine.load(name), corpora["en"]
        machine.rewrite(whole := " ".join(texts))
        apart, joined = timed(partial(list, map(machine.rewrite, texts)))[1], timed(partial(machine.rewrite, whole))[1]
        print(f"{machine.name}: {len(whole):,} characters take {apart:.3g} s one by one, {joined:.3g} s as one text")


if __name__ == "__main__":
    main()

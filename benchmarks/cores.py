"""Waiting time on one core and on all of them, for long input. Needs FSTLANG_DATA.

Usage: python -m benchmarks.cores
"""

import filecmp
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import FSTLANG, Command, cost_of, data_folder
from benchmarks.tagging import POS
from fstlang.base.parallel import core_count


def compare(job: str, command: Command, given: Path) -> None:
    cells: list[str] = []
    for cores in (1, core_count()):
        os.environ["FSTLANG_CORES"] = str(cores)
        started = time.perf_counter()
        cost = cost_of(command, cwd=given.parent, stdin=given, stdout=given.with_name(f"{len(cells)}.out"))
        cells.append(f"{time.perf_counter() - started:.1f} s ({cost.seconds:.1f} s of CPU, {cost.megabytes:.0f} MB)")
    if not filecmp.cmp(given.with_name("0.out"), given.with_name("1.out"), shallow=False):
        sys.exit(f"{job}: the outputs differ")
    print(f"| {job} | {' | '.join(cells)} |", flush=True)


def main(folder: Path) -> None:
    sentences = [sentence.words for sentence in POS.corpus(POS.train).sentences]
    given, trees = folder / "input.txt", data_folder() / "corpora" / "gum-const"
    models = {
        "words": 'import "english.fstl"\ndefine Words = English',
        "tags": f'tagger Tags {{ corpus = "{POS.path(POS.train)}"  column = xpos  method = hmm }}',
        "trees": f'grammar Trees from treebank "{next(trees.glob("train*"))}"',
    }
    for name, source in models.items():
        (folder / f"{name}.fstl").write_text(source, encoding="utf-8")
        cost_of([*FSTLANG, "compile", f"{name}.fstl", "-o", f"{name}.fstc"], cwd=folder)
    print(f"| job | one core | {core_count()} cores |\n|---|---|---|")
    words = [word for sentence in sentences for word in sentence]
    given.write_text("".join(f"{word}\n" for word in words) * 100, encoding="utf-8")
    compare(f"`parse`, {100 * len(words):,} words", [*FSTLANG, "parse", "words.fstc"], given)
    given.write_text("".join(" ".join(sentence) + "\n" for sentence in sentences) * 20, encoding="utf-8")
    compare(f"`tag`, {20 * len(words):,} words", [*FSTLANG, "tag", "tags.fstc", "--tokenized"], given)
    short = [" ".join(sentence) + "\n" for sentence in sentences if len(sentence) <= 30][:3000]
    given.write_text("".join(short), encoding="utf-8")
    command = [*FSTLANG, "parse", "trees.fstc", "--tokenized", "--best", "1"]
    compare(f"`parse --best 1`, {len(short):,} sentences", command, given)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

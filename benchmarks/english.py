"""How well `english` analyses ud-ewt and generates unimorph-eng: `python -m benchmarks.english [--misses PART]`."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import fstlang
from benchmarks.measure import FSTLANG, best_of, data_folder
from fstlang.fst.machine import Machine

LEFT_ASIDE = {"PROPN", "NUM", "SYM", "X"}
VERB_TAGS = {
    "V;NFIN": "+V",
    "V;3;SG;PRS": "+V+3SG",
    "V;PST": "+V+PAST",
    "V;V.PTCP;PST": "+V+PAST-PART",
    "V;V.PTCP;PRS": "+V+PRES-PART",
}


class Score(NamedTuple):
    total: int
    misses: list[str]

    def __str__(self) -> str:
        return f"{100 - 100 * len(self.misses) / self.total:.2f}% of {self.total:,}"


def rows_of(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from (line.rstrip("\n").split("\t") for line in lines if "\t" in line)


def lemma_recall(english: Machine, treebank: Path) -> Score:
    """Tokens whose gold lemma begins one of their analyses, ignoring case."""
    total, misses = 0, []
    for number, form, lemma, part, _, features, *_ in rows_of(treebank):
        if number.isdigit() and form.isalpha() and part not in LEFT_ASIDE and not re.search("Typo|Abbr", features):
            total += 1
            if lemma.lower() not in {analysis.partition("+")[0].lower() for analysis in english.parse(form)}:
                misses.append(f"{form} {lemma} {part}")
    return Score(total, misses)


def is_held_out(lemma: str) -> bool:
    return zlib.crc32(lemma.encode()) % 2 == 1


def shared_cells(english: Machine, table: Path) -> dict[tuple[str, str], set[str]]:
    """UniMorph's forms for each lemma and tags, of the verbs that both know."""
    cells = defaultdict(set)
    for lemma, form, features in rows_of(table):
        if english.generate(lemma + "+V"):
            cells[lemma, VERB_TAGS[features]].add(form)
    return cells


def generation(english: Machine, cells: dict[tuple[str, str], set[str]]) -> dict[str, Score]:
    made = {cell: set(english.generate("".join(cell))) for cell in cells}
    rows = [(cell, form) for cell, forms in cells.items() for form in forms]
    inflected = [cell for cell in cells if cell[1] != "+V"]

    def miss(cell: tuple[str, str]) -> str:
        return f"{''.join(cell)} {sorted(cells[cell])} {sorted(made[cell])}"

    return {
        "rows whose form is generated": Score(len(rows), [miss(cell) for cell, form in rows if form not in made[cell]]),
        "inflected cells with just UniMorph's forms": Score(
            len(inflected), [miss(cell) for cell in inflected if made[cell] != cells[cell]]
        ),
    }


def scores(english: Machine, corpora: Path) -> Iterator[tuple[str, str, Score]]:
    for part in ("train", "dev", "test"):
        yield part, "ud-ewt, gold lemma listed", lemma_recall(english, corpora / "ud-ewt" / f"{part}.conllu.gz")
    cells = shared_cells(english, corpora / "unimorph-eng" / "eng.tsv.gz")
    for part, halves in {"development": {False}, "held-out": {True}, "whole": {False, True}}.items():
        chosen = {cell: forms for cell, forms in cells.items() if is_held_out(cell[0]) in halves}
        for measure, score in generation(english, chosen).items():
            yield part, f"unimorph-eng, {measure}", score


def running_text(corpora: Path) -> Iterator[tuple[str, str, str]]:
    """The tagger, the names and the speller. Speed is through the command, on one core, start-up included."""
    tagger = fstlang.Tagger.load("english")
    for part in ("test", "dev"):
        for column in ("xpos", "feats", "upos"):
            found = tagger.in_columns([column]).evaluate(corpora / "ud-ewt" / f"{part}.conllu.gz")
            yield part, f"ud-ewt, tagger, {column}", f"{100 * found.accuracy:.2f}%"
        assert found.lemmas
        yield part, "ud-ewt, tagger, lemmas", f"{100 * found.lemmas.value:.2f}%"
    names = report("english/names", corpora / "uner-ewt" / "test.iob2")["labels"]
    yield "test", "uner-ewt, F1", ", ".join(f"{label} {names[label]['F1']}" for label in ("PER", "LOC", "ORG"))
    spelling = report("english/speller", corpora / "misspellings" / "test.tsv")
    yield "test", "misspellings", "{% first}% first, {% in the first 5}% in five".format(**spelling)
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "speeches.txt")
        text.write_bytes(gzip.decompress((corpora / "us-speeches" / "state_union.txt.gz").read_bytes()))
        words = len(fstlang.tokenize(text.read_text(encoding="utf-8")))
        for layout in ("tsv", "conllu"):
            cost = best_of(3, ["env", "FSTLANG_CORES=1", *FSTLANG, "tag", "english", "--format", layout], stdin=text)
            yield (
                f"{words:,} words",
                f"`tag english --format {layout}`",
                f"{words / cost.seconds:,.0f} words/s, {cost.megabytes:.0f} MB",
            )


def report(model: str, path: Path) -> Any:
    return json.loads(subprocess.check_output([*FSTLANG, "evaluate", model, path, "--format", "json"]))


def main(arguments: list[str]) -> None:
    results = scores(fstlang.load("english"), data_folder() / "corpora")
    if arguments[:1] == ["--misses"]:
        for part, measure, score in results:
            if part in arguments[1:]:
                print(f"{measure}, {part}: {score}")
                print(*(f"{count}\t{miss}" for miss, count in Counter(score.misses).most_common()), sep="\n")
        return
    print("| measure | part | result |\n|---|---|---|")
    for part, measure, result in chain(results, running_text(data_folder() / "corpora")):
        print(f"| {measure} | {part} | {result} |")
    with tempfile.TemporaryDirectory() as folder:
        cost = best_of(3, [*FSTLANG, "compile", "english", "-o", Path(folder, "english.fstc")])
    print(f"| compiling, CPU and peak memory | | {cost.seconds:.1f} s, {cost.megabytes:.0f} MB |")


if __name__ == "__main__":
    main(sys.argv[1:])

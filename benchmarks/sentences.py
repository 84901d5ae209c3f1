"""How well `sentences` parses ud-ewt's short sentences: `python -m benchmarks.sentences [train | dev | test]`."""

import gzip
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import fstlang
from benchmarks.measure import FSTLANG, cost_of, data_folder

FEWEST_WORDS, MOST_WORDS = 4, 15
FORM, UPOS, FEATURES, HEAD = 1, 3, 5, 6

Rows = list[list[str]]


class Score(NamedTuple):
    sentences: int
    parsed: int
    words: int  # without punctuation
    right: int


def blocks_of(text: str) -> list[tuple[Rows, bool]]:
    """The words of each sentence of CoNLL-U, and whether it has a whole parse."""
    return [
        ([cells for line in block.split("\n") if (cells := line.split("\t"))[0].isdigit()], "# no_parse" not in block)
        for block in text.strip().split("\n\n")
    ]


def short_clauses(treebank: Path) -> list[Rows]:
    """The sentences that have 4 to 15 words and a finite verb."""
    return [
        rows
        for rows, _ in blocks_of(gzip.decompress(treebank.read_bytes()).decode())
        if FEWEST_WORDS <= len(rows) <= MOST_WORDS and any("VerbForm=Fin" in row[FEATURES] for row in rows)
    ]


def _compared(gold: Sequence[Rows], found: Iterable[tuple[list[int], bool]]) -> Score:
    parsed, marks = 0, list[bool]()
    for rows, (heads, is_whole) in zip(gold, found, strict=True):
        parsed += is_whole
        marks += [int(row[HEAD]) == head for row, head in zip(rows, heads, strict=True) if row[UPOS] != "PUNCT"]
    return Score(len(gold), parsed, len(marks), sum(marks))


def score(grammar: fstlang.Grammar, gold: Sequence[Rows]) -> Score:
    found = (grammar.dependencies([row[FORM] for row in rows]) for rows in gold)
    return _compared(gold, (([word.head for word in words], not words.pieces) for words in found))


def main(part: str = "test") -> None:
    gold = short_clauses(data_folder() / "corpora" / "ud-ewt" / f"{part}.conllu.gz")
    with tempfile.TemporaryDirectory() as folder:
        compiled, text, trees = (Path(folder) / name for name in ("sentences.fstc", "text.txt", "trees.conllu"))
        text.write_text("".join(" ".join(row[FORM] for row in rows) + "\n" for rows in gold), encoding="utf-8")
        compiling = cost_of([*FSTLANG, "compile", "sentences", "-o", compiled])
        call = ["parse", str(compiled), "--tokenized", "--best", "1", "--format", "conllu"]
        parsing = cost_of([*FSTLANG, *call], stdin=text, stdout=trees)
        blocks = blocks_of(trees.read_text(encoding="utf-8"))
    found = _compared(gold, (([int(row[HEAD]) for row in rows], is_whole) for rows, is_whole in blocks))
    print(f"whole parses: {found.parsed / found.sentences:.1%} of {found.sentences:,} sentences")
    print(f"right heads: {found.right / found.words:.1%} of {found.words:,} words")
    for job, cost in (("compiling", compiling), ("parsing", parsing)):
        print(f"{job}: {cost.seconds:.2g} s, {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Derive counted/uses.tsv from WordNet's counts and verb frames: `python -m lexicons.english.derive_uses [WORDNET]`."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from math import log
from pathlib import Path

from lexicons.english.derive import WORDNET, is_word, sense_counts

PARTS = {"+N": "noun", "+V": "verb", "+ADJ": "adjective", "+ADV": "adverb"}
# What a verb takes, with the numbers of WordNet's frames that show it.
FRAMES = {
    "none": {1, 2, 3, 4, 12, 13, 22, 23, 27},
    "object": {8, 9, 10, 11, 15, 16, 17, 18, 19, 20, 21, 30, 31},
    "two": {14},
    "quality": {6, 7},
    "result": {5},
    "control": {24},
    "bare": {25},
    "clause": {26, 29, 34},
    "infinitive": {28},
    "gerund": {33},
}
UNSEEN = 0.3  # added to the count of each word, and shared among the senses of a verb
LEAK = 0.04  # of a verb's count goes to `none` and to `object`, whatever its frames are

Counts = dict[str, dict[str, float]]  # by use, then by lemma


def verb_senses(folder: Path) -> Iterator[tuple[str, list[set[int]]]]:
    """Each verb with the frames of each of its senses, in the order of their numbers."""
    frames: dict[tuple[str, str], set[int]] = defaultdict(set)
    for line in (folder / "data.verb").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            offset, _, _, count, *fields = line.partition(" | ")[0].split()
            end = 2 * int(count, 16)
            words, listed = fields[:end:2], fields[end + 2 + 4 * int(fields[end]) :]
            for frame, which in zip(listed[1::3], listed[2::3], strict=True):
                for word in [words[int(which, 16) - 1]] if int(which, 16) else words:
                    frames[offset, word.lower()].add(int(frame))
    for line in (folder / "index.verb").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            verb, _, senses, *fields = line.split()
            yield verb, [frames[offset, verb] for offset in fields[-int(senses) :]]


def counts_by_use(folder: Path) -> tuple[Counts, Counts]:
    """By part of speech, and for verbs by what they take. A sense's count is shared evenly among its uses."""
    parts: Counts = defaultdict(lambda: defaultdict(float))
    of_sense = {}
    for lemma, tag, sense, count in sense_counts(folder):
        parts[PARTS[tag]][lemma] += count
        of_sense[lemma, PARTS[tag], sense] = count
    takes: Counts = defaultdict(lambda: defaultdict(float))
    for verb, senses in verb_senses(folder):
        for sense, frames in enumerate(senses, 1):
            share = of_sense.get((verb, "verb", sense), 0) + UNSEEN / len(senses)
            uses = [use for use, numbers in FRAMES.items() if numbers & frames]
            for use in uses:
                takes[use][verb] += share / len(uses)
            takes["none"][verb] += LEAK * share
            takes["object"][verb] += LEAK * share
    for use in ("none", "object"):  # the grammar allows these two to any verb that was never counted
        takes[use] = {verb: count for verb, count in takes[use].items() if verb in parts["verb"]}
    return parts, takes


def rare_readings(folder: Path, parts: Counts) -> Iterator[tuple[str, str]]:
    """Those that are next to never met, of words that are common as another part of speech."""
    for part, name in {"noun": "noun", "verb": "verb", "adjective": "adj", "adverb": "adv"}.items():
        for line in (folder / f"index.{name}").read_text(encoding="utf-8").splitlines():
            lemma = line.partition(" ")[0]
            own = parts[part].get(lemma, 0)
            others = sum(counts.get(lemma, 0) for counts in parts.values()) - own
            if own <= 2 and others >= (max(10, 20 * own) if part == "verb" else max(30, 100 * own)):
                yield lemma, f"rare-{part}"
            elif part == "noun" and parts["adjective"].get(lemma, 0) > own:
                yield lemma, "rare-modifier"


def table(folder: Path) -> str:
    """A weight is -ln of the lemma's share of all words in that use."""
    parts, takes = counts_by_use(folder)
    rows = [(use, lemma, "") for lemma, use in rare_readings(folder, parts)]
    smoothed = {part: {lemma: n + UNSEEN for lemma, n in parts[part].items()} for part in parts if part != "verb"}
    for use, counts in (smoothed | takes).items():
        total = sum(count for lemma, count in counts.items() if lemma != "be")
        rows += [(use, lemma, f"{log(total / count):.1f}") for lemma, count in counts.items() if lemma != "be"]
    kept = (row for row in sorted(rows) if is_word(row[1]) or row[1] in ("do", "go"))
    return "lemma\tuse\tweight\n" + "".join(f"{lemma}\t{use}\t{weight or 0}\n" for use, lemma, weight in kept)


def main(folder: Path = WORDNET) -> None:
    if not (folder / "cntlist.rev").exists():
        sys.exit(f"{folder} does not hold WordNet's cntlist.rev: install wordnet-base, or name WordNet's dict folder")
    (Path(__file__).parent / "counted" / "uses.tsv").write_bytes(table(folder).encode())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

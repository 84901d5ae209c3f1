"""A transliterator beside Phonetisaurus, on Dakshina's Hindi: python -m benchmarks.transliteration [dev|test]

It needs `pip install phonetisaurus`, which has programs for Linux only.
"""

import gzip
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.measure import FSTLANG, Command, Cost, best_of, cost_of, data_folder, print_header, print_row

Row = tuple[str, str]


def phonetisaurus(*command: str | Path) -> Command:
    from phonetisaurus import guess_environment

    found = guess_environment()
    return ["env", f"PATH={found['PATH']}", f"LD_LIBRARY_PATH={found['LD_LIBRARY_PATH']}", *command]


def rows_in(text: str, backwards: bool) -> list[Row]:
    rows = [line.split("\t") for line in text.splitlines()]
    return [(row[1], row[0]) if backwards else (row[0], row[1]) for row in rows]


def percent_wrong(answers: Path, column: int, gold: dict[str, set[str]]) -> float:
    rows = [line.split("\t") for line in answers.read_text(encoding="utf-8").splitlines()]
    return 100 - 100 * sum(row[column].replace(" ", "") in gold[row[0]] for row in rows) / len(gold)


def main() -> None:
    data, part = data_folder() / "corpora" / "dakshina-hindi", sys.argv[1] if sys.argv[1:] else "test"
    pairs = gzip.decompress((data / "train.tsv.gz").read_bytes()).decode()
    print_header()
    with tempfile.TemporaryDirectory() as name:
        folder, errors = Path(name), []
        os.environ["XDG_CACHE_HOME"] = name
        words, answers = folder / "words.txt", folder / "answers.txt"
        (folder / "pairs.tsv").write_text(pairs, encoding="utf-8")
        (folder / "roman.fstl").write_text('transliterator Roman { pairs = "pairs.tsv" }')
        training = cost_of([*FSTLANG, "compile", "roman.fstl", "-o", "roman.fstc"], cwd=folder)
        for way, verb in (("to Latin", "generate"), ("from Latin", "parse")):
            lexicon = "".join(f"{given}\t{' '.join(wanted)}\n" for given, wanted in rows_in(pairs, verb == "parse"))
            (folder / "lexicon.txt").write_text(lexicon, encoding="utf-8")
            peer = cost_of(phonetisaurus("phonetisaurus-train", "--lexicon", "lexicon.txt", "--seq2_del"), cwd=folder)
            print_row(f"training, {way}", training, {"Phonetisaurus": peer})
            gold = defaultdict(set)
            for given, wanted in rows_in((data / f"{part}.tsv").read_text(encoding="utf-8"), verb == "parse"):
                gold[given].add(wanted)
            words.write_text("".join(f"{word}\n" for word in gold), encoding="utf-8")
            for best in (5, 1):
                command = [*FSTLANG, verb, "roman.fstc", "--best", str(best)]
                ours: Cost = best_of(2, command, cwd=folder, stdin=words, stdout=answers)
                wrong = percent_wrong(answers, 1, gold)
                options = ("--model=train/model.fst", "--wordlist=words.txt", f"--nbest={best}")
                peer = best_of(2, phonetisaurus("phonetisaurus-g2pfst", *options), cwd=folder, stdout=answers)
                print_row(f"{len(gold):,} words {way}, best {best}", ours, {"Phonetisaurus": peer})
            errors.append(f"words wrong {way}: {wrong:.2f}%, Phonetisaurus {percent_wrong(answers, 2, gold):.2f}%")
        print("", *errors, sep="\n")


if __name__ == "__main__":
    main()

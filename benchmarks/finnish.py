"""examples/finnish on the whole of Kotus's list: its forms, its cost, and its guesser. Needs FSTLANG_DATA.

Usage: python -m benchmarks.finnish [TENTH]      The guesser was tuned on tenth 1; the default is 0.
"""

import gzip
import shutil
import sys
import tempfile
import zlib
from pathlib import Path

from benchmarks.measure import FSTLANG, best_of, data_folder
from fstlang import Machine

EXAMPLE = Path(__file__).resolve().parents[1] / "examples" / "finnish"


def rows_of(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines()]


def compiled(folder: Path, source: str, rows: list[list[str]], job: str, runs: int = 1) -> Machine:
    (folder / "nouns.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    cost = best_of(runs, [*FSTLANG, "compile", source, "-o", "out.fstc"], cwd=folder)
    print(f"{job}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB", flush=True)
    return Machine.load(folder / "out.fstc")


def main(folder: Path, tenth: int) -> None:
    data = data_folder() / "corpora" / "finnish-nouns"
    header, *nouns = rows_of(gzip.decompress((data / "list.tsv.gz").read_bytes()).decode())
    tags = {row[0]: row[1] for row in rows_of((EXAMPLE / "unimorph.tsv").read_text(encoding="utf-8"))}
    forms = [
        (lemma, lemma + tags[bundle], form) for lemma, form, bundle in rows_of((data / "forms.tsv").read_text("utf-8"))
    ]
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)

    finnish = compiled(folder, "finnish.fstl", [header, *nouns], f"Compile {len(nouns):,} rows", 3)
    right = sum(form in finnish.generate(analysis) for _, analysis, form in forms)
    print(f"Forms that it generates: {right:,} of {len(forms):,}, {100 * right / len(forms):.2f}%")
    # Each copy has other first letters, so that its words are new, and ends as the true ones do.
    tenfold = [[start + row[0][:2][::-1] + row[0], *row[1:]] for start in "hjklmnprst" for row in nouns]
    compiled(folder, "finnish.fstl", [header, *tenfold], f"Compile {len(tenfold):,} rows")

    def is_left_out(lemma: str) -> bool:
        return zlib.crc32(lemma.encode()) % 10 == tenth

    kept = [row for row in nouns if not is_left_out(row[0])]
    guesser = compiled(folder, "guesser.fstl", [header, *kept], "Compile nine tenths with their guesser")
    asked = [(analysis, guesser.parse(form, best=5)) for lemma, analysis, form in forms if is_left_out(lemma)]
    for best in (1, 5):
        found = sum(analysis in (text.removesuffix("+GUESS") for text in given[:best]) for analysis, given in asked)
        print(f"Of {len(asked):,} forms of the other tenth, among the first {best}: {100 * found / len(asked):.1f}%")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 0)

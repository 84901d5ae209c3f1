"""What morphs and glosses cost beside `parse`, on words that do not repeat. Needs FSTLANG_DATA.

Usage: python -m benchmarks.glosses [FOLDER]      The compiled files and the inputs are kept in FOLDER.
"""

import gzip
import shutil
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable
from pathlib import Path

from benchmarks.finnish import EXAMPLE
from benchmarks.measure import FSTLANG, best_of, data_folder
from benchmarks.streams import distinct_inputs
from fstlang import Machine

WORDS, TEXT_WORDS, SENTENCE = 600_000, 200_000, 10


def finnish(folder: Path) -> tuple[list[Path], Path]:
    """Each noun gets a gloss of its own."""
    data = data_folder() / "corpora" / "finnish-nouns"
    header, *rows = gzip.decompress((data / "list.tsv.gz").read_bytes()).decode().splitlines()
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    glossed = [f"gloss\t{header}", *(f"sense {number}\t{row}" for number, row in enumerate(rows)), ""]
    (folder / "nouns.tsv").write_text("\n".join(glossed), encoding="utf-8")
    return [folder / "finnish.fstl"], data / "forms.tsv"


def imported(case: str) -> tuple[list[Path], Path]:
    folder = data_folder() / "morphologies" / case
    sources = tomllib.loads((folder / "case.toml").read_text(encoding="utf-8"))["sources"]
    return [folder / source for source in sources], folder / "analyze.tsv"


def seconds_in_python(answer: Callable[[str], object], words: list[str]) -> float:
    start = time.process_time()
    for word in words:
        answer(word)
    return time.process_time() - start


def measure(name: str, sources: list[Path], examples: Path, folder: Path) -> None:
    model, listed, text = (folder / f"{name}.{ending}" for ending in ("fstc", "words", "text"))
    compiling = best_of(1, [*FSTLANG, "compile", *sources, "--morphs", "-o", model])
    machine = Machine.load(model)
    if not listed.exists():
        cells = [line.split("\t")[name == "finnish"] for line in examples.read_text(encoding="utf-8").splitlines()]
        listed.write_text("\n".join([*distinct_inputs(machine, "lower", cells, WORDS), ""]), encoding="utf-8")
    words = listed.read_text(encoding="utf-8").splitlines()
    some = words[:TEXT_WORDS]
    text.write_text(
        "".join(" ".join(some[at : at + SENTENCE]) + ".\n" for at in range(0, len(some), SENTENCE)), "utf-8"
    )

    def seconds(stdin: Path, *options: str) -> float:
        return best_of(2, [*FSTLANG, "parse", model, *options], stdin=stdin).seconds

    plain, running = seconds(listed), seconds(text, "--text")
    morphs = seconds(listed, "--format", "morphs")
    shares = [plain / morphs, *(running / seconds(text, "--format", layout) for layout in ("igt", "latex"))]
    shares.append(seconds_in_python(machine.parse, some) / seconds_in_python(machine.gloss, some))
    cells = [name, f"{compiling.seconds:.2f} s, {compiling.megabytes:.0f} MB", f"{len(words):,}", f"{morphs:.2f} s"]
    print("| " + " | ".join([*cells, *(f"{share:.2f}" for share in shares)]) + " |", flush=True)


def main(folder: Path) -> None:
    print("| grammar | compile --morphs | words | morphs | share of parse's speed | igt | latex | Machine.gloss |")
    measure("finnish", *finnish(folder), folder)
    measure("kazakh", *imported("kazakh"), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))

"""Compiling Apertium's dictionaries, beside lt-comp in both directions. Needs lttoolbox-dev and FSTLANG_DATA.

Usage: python -m benchmarks.dictionaries [CASE...]
"""

import gzip
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import FSTLANG, Command, best_of, data_folder, print_header, print_row


def main(cases: list[str]) -> None:
    streams = data_folder() / "streams"
    print_header()
    for case in cases or sorted(path.parent.name for path in streams.glob("*/*.dix*")):
        [source], equivalents = streams.glob(f"{case}/*.dix*"), list(streams.glob(f"{case}/*.acx"))
        with tempfile.TemporaryDirectory() as scratch:
            folder, text = Path(scratch), source.read_bytes()
            (folder / "a.dix").write_bytes(gzip.decompress(text) if source.suffix == ".gz" else text)
            ours = best_of(2, [*FSTLANG, "compile", "a.dix", *equivalents, "-o", "a.fstc"], cwd=folder)
            analyser: Command = ["lt-comp", "lr", "a.dix", "lr.bin", *equivalents]
            theirs = best_of(2, analyser, ["lt-comp", "rl", "a.dix", "rl.bin"], cwd=folder)
            print_row(f"compile {case}", ours, {"lt-comp": theirs})


if __name__ == "__main__":
    main(sys.argv[1:])

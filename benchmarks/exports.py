"""`fstlang export` beside hfst-fst2fst and lt-comp. Needs Debian's hfst and lttoolbox-dev, and FSTLANG_DATA.

Each tool starts from the finished machine in its own form. Usage: python -m benchmarks.exports [CASE...]
"""

import sys
import tempfile
import tomllib
from pathlib import Path

from benchmarks.measure import FSTLANG, best_of, cost_of, data_folder, print_header, print_row

TOO_SLOW_FOR_LT_COMP = {"faroese"}


def compare(case: str, folder: Path) -> None:
    home = data_folder() / "morphologies" / case
    sources = tomllib.loads((home / "case.toml").read_text(encoding="utf-8"))["sources"]
    cost_of([*FSTLANG, "compile", *sources, "-o", folder / "a.fstc"], cwd=home)
    export = [*FSTLANG, "export", "a.fstc", "-o"]
    cost_of([*export, "a.hfst", "--generator"], cwd=folder)
    chain = ["hfst-invert", "a.hfst", "-o", "1.hfst"], ["hfst-fst2fst", "-w", "1.hfst", "-o", "peer.hfstol"]
    ours = best_of(3, [*export, "a.hfstol"], cwd=folder)
    print_row(f"{case} as .hfstol", ours, {"HFST": best_of(3, *chain, cwd=folder)})
    ours = best_of(2, [*export, "a.automorf.bin"], cwd=folder)
    if case in TOO_SLOW_FOR_LT_COMP:
        print(f"| {case} for lttoolbox | {ours.seconds:.3g} s | | | {ours.megabytes:.0f} MB | |", flush=True)
        return
    # lt-comp takes no flags, so it gets the machine that we wrote, and is spared the work of eliminating them.
    cost_of([*FSTLANG, "export", "a.automorf.bin", "-o", "plain.hfst"], cwd=folder)
    cost_of(["hfst-fst2txt", "plain.hfst", "-o", "a.att"], cwd=folder)
    print_row(f"{case} for lttoolbox", ours, {"lt-comp": cost_of(["lt-comp", "lr", "a.att", "peer.bin"], cwd=folder)})


if __name__ == "__main__":
    print_header()
    for name in sys.argv[1:] or ["kazakh", "plains-cree", "russian", "faroese"]:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, Path(scratch))

"""Measuring whole processes, and printing the comparisons in one form."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

FSTLANG = [sys.executable, "-m", "fstlang"]

Command = Sequence[str | Path]

# An installed package has its bytecode ready; a checkout may not.
compileall.compile_dir(Path(__file__).resolve().parents[1] / "fstlang", quiet=2)


class Cost(NamedTuple):
    seconds: float  # of CPU, user and system
    megabytes: float  # at the peak


def data_folder() -> Path:
    if "FSTLANG_DATA" not in os.environ:
        sys.exit("set FSTLANG_DATA to the folder that holds corpora/ and morphologies/")
    return Path(os.environ["FSTLANG_DATA"]).resolve()


def cost_of(
    *chain: Command,
    cwd: Path | None = None,
    stdin: Path | None = None,
    stdout: Path | None = None,
    statuses: Sequence[int] = (0,),
) -> Cost:
    """Run commands one after another: their total time and their highest peak.

    GNU time does the waiting, because a child of this process would start with this process's own peak.
    """
    seconds = megabytes = 0.0
    for command in chain:
        with (
            tempfile.NamedTemporaryFile("r") as usage,
            (stdin or Path(os.devnull)).open("rb") as given,
            (stdout or Path(os.devnull)).open("wb") as written,
        ):
            timed = ["/usr/bin/time", "-o", usage.name, "-f", "%U %S %M", *command]
            done = subprocess.run(timed, cwd=cwd, stdin=given, stdout=written, stderr=subprocess.PIPE)
            if done.returncode not in statuses:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
            user, system, kilobytes = map(float, usage.read().split()[-3:])
        seconds, megabytes = seconds + user + system, max(megabytes, kilobytes / 1024)
    return Cost(seconds, megabytes)


def best_of(runs: int, *chain: Command, **files: Path | None) -> Cost:
    return min(cost_of(*chain, statuses=(0,), **files) for _ in range(runs))


def print_header() -> None:
    print("| job | fstlang | fastest peer | ratio | fstlang's peak | peer's peak |\n|---|---|---|---|---|---|")


def print_row(job: str, ours: Cost, peers: Mapping[str, Cost]) -> None:
    name, peer = min(peers.items(), key=lambda item: item[1])
    times = f"{ours.seconds:.3g} s | {name} {peer.seconds:.3g} s | {peer.seconds / ours.seconds:.1f}×"
    print(f"| {job} | {times} | {ours.megabytes:.0f} MB | {peer.megabytes:.0f} MB |", flush=True)

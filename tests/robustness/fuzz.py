"""Seeded fuzzing of the readers and of the compiled-file loader: `python -m tests.robustness.fuzz --help`."""

import faulthandler
import os
import random
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from contextlib import chdir, contextmanager
from itertools import count, islice
from pathlib import Path
from unittest.mock import patch

import click
import numpy as np

from fstlang import FstlangError
from fstlang.base.model import PlainArray
from fstlang.io import compiled
from tests.robustness.targets import TARGETS, furnish

CASE_SECONDS = 10  # of CPU
DEAF_SECONDS = 300  # by the clock, for a kernel that heeds no signal


class Hang(BaseException):
    pass


def _give_up(*_):
    raise Hang("no answer in time")


@contextmanager
def watched(seconds):
    signal.signal(signal.SIGPROF, _give_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    faulthandler.dump_traceback_later(DEAF_SECONDS, exit=True, file=sys.__stderr__)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        faulthandler.cancel_dump_traceback_later()


def arrays_apart():
    """A sanitizer sees an overrun only if each array has an allocation of its own."""
    mapped = compiled._array

    def copied(*arguments):
        array = mapped(*arguments)
        return PlainArray(array.dtype, array.shape, np.frombuffer(array.data, np.uint8).copy().data.toreadonly())

    return patch.object(compiled, "_array", copied)


def run_case(name, seed):
    Path("case").write_text(f"{name} --seed {seed} --rounds 1\n")
    with watched(CASE_SECONDS):
        try:
            return "taken" if TARGETS[name](random.Random(f"{name} {seed}")) else "refused"
        except FstlangError as error:
            str(error)
            return "refused"


def fuzz(names, seeds, seconds):
    """Faults are printed, one for each place in the code."""
    outcomes, places, end = Counter(), set(), time.process_time() + seconds
    for seed in seeds:
        for name in names:
            try:
                outcomes[run_case(name, seed)] += 1
            except (Exception, Hang) as error:
                outcomes["faults"] += 1
                last = traceback.extract_tb(error.__traceback__)[-1]
                if (place := name if isinstance(error, Hang) else (last.filename, last.lineno)) not in places:
                    places.add(place)
                    print(f"FAULT {name} --seed {seed} --rounds 1", *traceback.format_exception(error, limit=-4))
                    sys.stdout.flush()
        if time.process_time() > end:
            break
    return outcomes


@click.command()
@click.argument("beginnings", nargs=-1)
@click.option("--seed", default=0, help="The first round's seed; each round takes the next.")
@click.option("--rounds", type=int, help="Stop after so many cases of each target.")
@click.option("--seconds", default=120, help="Stop after so much CPU time.")
@click.option("--folder", type=Path, help="Work here, and leave the last case's name in `case` and input in `damaged`.")
def main(beginnings, seed, rounds, seconds, folder):
    """Fuzz the targets whose names have these BEGINNINGS, such as source: or compiled:ngram; by default all."""
    if not (names := [name for name in TARGETS if name.startswith(beginnings or "")]):
        raise click.BadParameter(f"the targets are {', '.join(TARGETS)}")
    faulthandler.enable()
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)  # numpy's complaints of overflow would reach the user
    with tempfile.TemporaryDirectory() as scratch:
        folder = folder or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        os.environ["FSTLANG_CACHE"] = str(folder.resolve() / "cache")
        furnish(folder)
        with chdir(folder), arrays_apart():
            outcomes = fuzz(names, islice(count(seed), rounds), seconds)
    print(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("taken", "refused", "faults")))
    sys.exit(bool(outcomes["faults"]))


if __name__ == "__main__":
    main()

"""Streams of inputs in which no input comes twice, so that a cache of results would not help."""

import re
import warnings
from collections.abc import Iterator

import numpy as np

from fstlang.base.symbols import FIRST_SYMBOL, is_reserved
from fstlang.fst.machine import Machine
from fstlang.fst.table import NOT_FINAL, ArcTable, Side

WALKERS = 200_000
ROUNDS = 40
UNKNOWN_SHARE = 0.1
MOST_RESULTS = 200
# Without digits, since a grammar has endlessly many numerals, and they are the easiest inputs.
WORDLIKE = re.compile(r"[^\d\s]+(?: [^\d\s]+)*")


def walks(table: ArcTable, side: Side, lengths: list[int], random: np.random.Generator) -> Iterator[str]:
    """What random paths read, flags aside. Each stops at the first final state past one of the `lengths`."""
    spellings = np.array([""] * FIRST_SYMBOL + ["" if is_reserved(s) else s for s in table.alphabet], object)
    sizes = np.array([len(spelling) for spelling in spellings])
    states, texts = np.zeros(WALKERS, np.int32), np.full(WALKERS, "", object)
    wanted = random.choice(lengths, WALKERS)
    for _ in range(2 * max(lengths) + 20):
        choices = table.offsets[states + 1] - table.offsets[states]
        stops = (table.finals[states] != NOT_FINAL) & ((wanted <= 0) | (choices == 0))
        yield from texts[stops]
        states, texts, wanted, choices = states[~stops], texts[~stops], wanted[~stops], choices[~stops]
        arcs = table.offsets[states] + random.integers(choices)
        labels = table.side(side)[arcs]
        states, texts, wanted = table.targets[arcs], texts + spellings[labels], wanted - sizes[labels]


def distinct_inputs(machine: Machine, side: Side, examples: list[str], count: int) -> list[str]:
    """Up to `count` inputs, none longer than the longest example. A tenth are unknown: one letter is doubled."""
    random = np.random.default_rng(1)
    answer = machine.parse if side == "lower" else machine.generate
    lengths = [len(example) for example in examples]
    longest = max(lengths)
    tried: set[str] = set()
    found: list[str] = []
    with warnings.catch_warnings(action="ignore"):
        for _ in range(ROUNDS):
            for text in walks(machine.table, side, lengths, random):
                if text in tried or len(text) > longest or not WORDLIKE.fullmatch(text):
                    continue
                tried.add(text)
                if not 0 < len(answer(text, MOST_RESULTS)) < MOST_RESULTS:
                    continue
                if random.random() < UNKNOWN_SHARE:
                    at = random.integers(len(text))
                    slip = text[: at + 1] + text[at:]
                    if slip not in tried and not answer(slip, 1):
                        tried.add(text := slip)
                found.append(text)
            if len(found) >= count:
                break
    return [found[at] for at in random.permutation(len(found))[:count]]

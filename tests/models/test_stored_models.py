import os
import random
import struct
import zlib
from pathlib import Path

import pytest
from support import run

import fstlang
from fstlang.io import compiled
from fstlang.models.registry import model_class

SOURCE = r"""
define Token = [a-z]+
rules Ends { r: "" -> "\n" / "." _ " " }
tokenizer Own { tokens = Token  sentences = Ends }
ngram Model { corpus = "a.txt"  tokenizer = Own }
define Words = "cat" | "cot" | "the" | "sat"
speller Fixer { words = Words  mistakes = "m.tsv"  language_model = Model }
"""


@pytest.fixture
def source(here):
    here("a.txt", "the cat sat. the cot.\n")
    here("m.tsv", "teh\tthe\nkat\tcat\nsatt\tsat\n")
    return here("a.fstl", SOURCE)


def test_the_same_sources_give_the_same_bytes(source):
    for seed in "12":
        run("compile", source, "-o", f"{seed}.fstc", env={**os.environ, "PYTHONHASHSEED": seed})
    assert Path("1.fstc").read_bytes() == Path("2.fstc").read_bytes()
    assert fstlang.load("1.fstc").correct("teh kat sat.") == "the cat sat."


@pytest.mark.filterwarnings("ignore::fstlang.MoreResults")
def test_damage_under_a_right_checksum_is_refused_or_harmless(source):
    fstlang.save(fstlang.load(source), "a.fstc")
    data, chance, refused = Path("a.fstc").read_bytes(), random.Random(1), 0
    for _ in range(1500):
        damaged = bytearray(data[:-4])
        damaged[chance.randrange(len(damaged))] = chance.choice([0, 1, 2, 127, 128, 255, *b'019"[,'])
        try:
            speller = compiled.decode(
                memoryview(damaged + struct.pack("<I", zlib.crc32(damaged))), "a.fstc", model_class
            ).model()
            speller.correct("teh kat sat. the cot")
            speller.language_model.predict("the")
            speller.language_model.score("the cat sat.")
            speller.language_model.facts()
        except fstlang.FstlangError:
            refused += 1
    assert 300 < refused < 1500

import os
import random
import struct
import zlib
from pathlib import Path

import pytest
from support import run

import fstlang
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.io import compiled
from fstlang.loading import building as build
from fstlang.loading import cache
from fstlang.models.registry import model_class

SOURCE = """
tags +N +PL
flag F = x
lexicon Noun from "nouns.tsv"
morphotactics Words { Noun set(F = x) "+N":"" ("+PL":"^s" require(F))? }
rules Spelling { e: "" -> "e" / "x" _ "^s" }
twolevel Boundary { drop: "^":"" <=> _ }
define Main = capitals(Words @ Spelling @ Boundary)
"""


@pytest.fixture
def source(here):
    here("nouns.tsv", "fox\t1.5\ncat\n")
    return here("a.fstl", SOURCE)


def encoded(source):
    return b"".join(compiled.encode(build.build_files([Path(source)]).bundle))


def test_every_definition_comes_back(source):
    run("compile", source, "-o", "a.fstc")
    assert fstlang.load("a.fstc").parse_weighted("Foxes") == [("fox+N+PL", 1.5)]
    assert fstlang.load("a.fstc", name="Words").generate("fox+N+PL") == ["fox^s"]
    assert fstlang.load("a.fstc", name="Boundary").generate("a^b") == ["ab"]
    assert "did you mean Words?" in run("parse", "a.fstc", "--use", "Wrds", "x", status=1).stderr


def test_the_same_sources_give_the_same_bytes_anywhere(source, here):
    here("elsewhere/nouns.tsv", Path("nouns.tsv").read_text())
    run("compile", source, "-o", "1.fstc", env={**os.environ, "PYTHONHASHSEED": "1"})
    run("compile", here("elsewhere/b.fstl", SOURCE), "-o", "2.fstc", env={**os.environ, "PYTHONHASHSEED": "2"})
    assert Path("1.fstc").read_bytes() == Path("2.fstc").read_bytes()


def test_any_cut_and_any_changed_byte_is_reported(source):
    data = encoded(source)
    for at in range(len(data)):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1 :]):
            with pytest.raises(fstlang.FstlangError, match="damaged"):
                compiled.decode(memoryview(damaged), "a.fstc", model_class)


def with_checksum(data):
    return memoryview(bytes(data[:-4]) + struct.pack("<I", zlib.crc32(data[:-4])))


@pytest.mark.filterwarnings("ignore::fstlang.MoreResults")
def test_damage_under_a_right_checksum_is_refused_or_harmless(source):
    data, rng, refused = encoded(source), random.Random(1), 0
    for _ in range(1500):
        damaged = bytearray(data)
        damaged[rng.randrange(len(data))] = rng.choice([0, 1, 2, 127, 128, 255, *b'019"[,'])
        try:
            bundle = compiled.decode(with_checksum(damaged), "a.fstc", model_class)
            for name in bundle.makers:
                bundle.model(name).parser.texts("foxes", 3)
                bundle.model(name).facts()
        except fstlang.FstlangError:
            refused += 1
    assert 500 < refused < 1500


def test_a_later_version_is_named(source):
    data = bytearray(encoded(source))
    data[8] = 99
    with pytest.raises(fstlang.FstlangError, match="format version 99"):
        compiled.decode(with_checksum(data), "a.fstc", model_class)


def test_the_cache_is_used_and_never_stale(source, here, monkeypatch):
    builds = []
    original = build.build_files
    monkeypatch.setattr(build, "build_files", lambda *arguments: builds.append(1) or original(*arguments))
    assert fstlang.load(source).parse("cat") == fstlang.load(source).parse("cat") == ["cat+N"]
    assert len(builds) == 1
    before = Path("nouns.tsv").stat()
    here("nouns.tsv", "fox\t1.5\ncow\n")
    os.utime("nouns.tsv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert fstlang.load(source).parse_many(["cat", "cow"]) == [[], ["cow+N"]]
    cache.CacheEntry([Path(source)], None, DEFAULT_SETTINGS).path.write_bytes(b"rubbish")
    assert fstlang.load(source).parse("cow") == ["cow+N"]
    monkeypatch.setattr("fstlang.loading.cache._program", lambda: "another")
    fstlang.load(source)
    assert len(builds) == 4


def test_a_new_local_file_takes_the_place_of_a_shipped_import(here):
    main = here("main.fstl", 'import "nouns.fstl"')
    assert fstlang.load(main).parse("cats")
    here("nouns.fstl", 'define A = "mine"')
    assert fstlang.load(main).parse_many(["cats", "mine"]) == [[], ["mine"]]


def test_a_cache_that_cannot_be_written_does_no_harm(source, monkeypatch):
    monkeypatch.setenv("FSTLANG_CACHE", f"{source}/not/a/folder")
    assert fstlang.load(source).parse("cat") == ["cat+N"]


def test_a_failed_compile_loses_nothing(source, here):
    here("a.fstc", "old")
    run("compile", here("bad.fstl", "define A = B"), "-o", "a.fstc", status=1)
    run("compile", source, "-o", "nouns.tsv", status=1)
    run("compile", source, "-o", "bad.fstl", status=2)
    assert "cannot write" in run("compile", source, "-o", "absent/a.fstc", status=1).stderr
    assert sorted(os.listdir()) == ["a.fstc", "a.fstl", "bad.fstl", "nouns.tsv"]  # noqa: PTH208
    assert (Path("a.fstc").read_text(), Path("nouns.tsv").read_text()) == ("old", "fox\t1.5\ncat\n")

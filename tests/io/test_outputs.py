"""No input is written over, a file holds what its ending names, and a model in use outlives its file."""

import gzip
import os
import sys
from pathlib import Path
from tempfile import mkdtemp
from types import SimpleNamespace

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstlang
from fstlang.api import public_face
from fstlang.apps.cli import app
from fstlang.io import compiled
from fstlang.models.registry import model_class
from tests.robustness.targets import command

SOURCES = {
    "words.txt": "cat\ndog\n",
    "part.lexc": "LEXICON Root\nox # ;\n",
    "corpus": "the cat sat\n",
    "tagged.txt": "the/D cat/N\n",
    "machine.fstl": 'import "part.lexc"\nimport "base.fstc"\nlexicon L from "words.txt"\ndefine A = L | Base',
    "ngram.fstl": 'ngram N { corpus = "corpus"  tokenized = true }',
    "grammar.fstl": 'grammar G {\n S -> "a" S [0.5] | "b" [0.5]\n}',
    "tagger.fstl": 'tagger T { method = unigram  corpus = "tagged.txt" }',
}
OF_MACHINE = ["machine.fstl", "words.txt", "part.lexc", "base.fstc"]
# A way to write, the ending that it wants, and the files that it reads.
WRITERS = [
    (lambda out: command(["export", "machine.fstl", "-o", out]), ".att", OF_MACHINE),
    (lambda out: command(["export", "base.fstc", "-o", out]), ".att", ["base.fstc"]),
    (lambda out: command(["export", "ngram.fstl", "--format", "counts", "-o", out]), ".tsv", ["ngram.fstl", "corpus"]),
    (lambda out: command(["export", "grammar.fstl", "-o", out]), ".fstl", ["grammar.fstl"]),
    (lambda out: command(["compile", "machine.fstl", "-o", out]), ".fstc", OF_MACHINE),
    (lambda out: command(["draw", "machine.fstl", "-o", out]), ".dot", OF_MACHINE),
    (lambda out: command(["evaluate", "tagger.fstl", "tagged.txt", "--picture", out]), ".dot", ["tagged.txt"]),
    (lambda out: command(["repl", "machine.fstl"], f":export -o {out}\n"), ".att", OF_MACHINE),
    (lambda out: python(fstlang.save, fstlang.load("machine.fstl"), out), ".fstc", OF_MACHINE),
    (lambda out: python(fstlang.save, fstlang.compile(SOURCES["machine.fstl"]), out), ".fstc", OF_MACHINE[1:]),
    (lambda out: python(fstlang.draw, fstlang.load("machine.fstl"), out), ".dot", OF_MACHINE),
]


def python(function, *arguments):
    try:
        function(*arguments)
    except fstlang.FstlangError as error:
        return SimpleNamespace(exit_code=1, exception=error, stderr="")
    return SimpleNamespace(exit_code=0)


def complaint(result):
    return f"{result.exception} {result.stderr}" if result.exit_code else ""


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def sources(here):
    for name, text in SOURCES.items():
        here(name, text)
    fstlang.save(fstlang.compile('define Base = "base"'), "base.fstc")


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(("write", "ending", "read"), WRITERS)
def test_no_input_is_written_over_by_any_name(sources, write, ending, read, link):
    before = contents()
    for name in read:  # the first run compiles, and the others find the cache
        link(name, other := f"other{ending}")
        assert "is one of the inputs" in complaint(write(other))
        Path(other).unlink()
        assert complaint(write(name)) and complaint(write(f"../{Path.cwd().name}/{name}"))
    assert contents() == before
    assert not complaint(write(f"new{ending}")) and not complaint(write(f"new{ending}"))


def test_the_repl_saves_over_no_file_that_it_has_loaded(here):
    result = command(["repl"], 'define A = "a"\n:save a.fstl\n:load a.fstl\ndefine B = A A\n:save a.fstl\n')
    assert "is one of the inputs" in result.stderr and Path("a.fstl").read_text() == 'define A = "a"\n'


def test_a_program_may_renew_a_compiled_file(sources):
    old = fstlang.load("base.fstc")
    fstlang.load("machine.fstl")
    fstlang.save(fstlang.compile('define Base = "new"'), "base.fstc")
    assert fstlang.load("machine.fstl").parse("new") == ["new"] and not old.parse("new")


ENDINGS = (
    ".fstc .fstl .att .ATT .bin .foma .fst .hfst .hfstol .lexc .arpa .lm .cfg .pcfg .fcfg .svg .json .csv .bz2 .far"
)


@pytest.mark.parametrize("packing", ["", ".gz"])
@pytest.mark.parametrize(
    ("call", "question", "written"),
    [
        ("compile machine.fstl", "parse cat", ".fstc"),
        ("export machine.fstl", "parse cat", ".att .ATT .bin .foma .fst .hfst .hfstol"),
        ("export machine.fstl --generator --format hfst", "parse cat", ".hfst"),
        ("export machine.fstl --format foma", "parse cat", ".bin .foma .fst"),
        ("export ngram.fstl", "score cat", ".arpa .lm"),
        ("export ngram.fstl --format counts", "", ""),
        ("export grammar.fstl", "parse --count b", ".fstl .cfg .pcfg"),
    ],
)
def test_a_file_is_read_back_by_its_ending_or_is_not_written(sources, call, question, written, packing):
    for ending in ENDINGS.split():
        result = command([*call.split(), "-o", name := f"out{ending}{packing}"])
        assert Path(name).exists() == (not result.exit_code) == (ending in written.split()), name
        if not result.exit_code:
            asker, *inputs = question.split()
            assert command([asker, name, *inputs]).stdout == command([asker, call.split()[1], *inputs]).stdout != ""
            assert not packing or gzip.decompress(Path(name).read_bytes())


def test_an_ending_that_names_no_format_takes_any(sources):
    assert not command(["export", "machine.fstl", "-o", "machine.out"]).exit_code
    assert Path("machine.out").read_text() == command(["export", "machine.fstl"]).stdout
    fstlang.save(fstlang.load("machine.fstl"), "machine.model")
    assert fstlang.load("machine.model").parse("cat") == ["cat"]
    for name in ("a.att", "a.txt", "a.pkl", "a.att.gz"):
        with pytest.raises(fstlang.FstlangError, match=r"end the name in \.fstc"):
            fstlang.save(fstlang.load("machine.fstl"), name)
        assert not Path(name).exists()


@settings(max_examples=20)
@given(st.integers(0, 20_000), st.binary(max_size=64))
def test_a_model_in_use_outlives_its_file(tmp_path_factory, kept, scribble):
    path = Path(mkdtemp(dir=tmp_path_factory.getbasetemp()), "a.fstc")
    models = {name: fstlang.compile(f'define A = "{name}"{{600}}').transducer for name in "ab"}
    compiled.write(compiled.Bundle("a", {name: lambda name=name: models[name] for name in models}), path)
    bundle = compiled.read(path, model_class)
    first = public_face(bundle.model("a"))
    with path.open("r+b") as file:
        file.truncate(kept)
        file.seek(kept // 2)
        file.write(scribble)
    assert first.parse("a" * 600) == ["a" * 600] and public_face(bundle.model("b")).parse("b" * 600) == ["b" * 600]


def test_no_word_is_taken_for_a_pattern_of_file_names_on_windows(sources, monkeypatch, capsys, recwarn):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["fstlang", "parse", "base.fstc", "c*", "~"])
    with pytest.raises(SystemExit):
        app.run()
    assert capsys.readouterr().out == "c*\t+?\n~\t+?\n"

import json
from pathlib import Path

import pytest
from support import run

import fstlang
from fstlang.api import public_face
from fstlang.base.diagnostics import Source
from fstlang.fst import atoms
from fstlang.fst.rules.replace import rule as replace
from fstlang.loading.session import Session


def test_coverage(here):
    text = "Cats, sheep and dogs. The cats and 3 sheep.\n"
    found = json.loads(run("coverage", "nouns", here("a.txt", text), "--format", "json").stdout)
    assert (found["tokens"], found["types"], found["token coverage %"]) == (8, 6, 62.5)
    assert found["type coverage %"] == 100 * 4 / 6
    assert (found["analyses per known token"], found["ambiguous known tokens %"]) == (1.4, 40)
    assert list(found["unknown"].items()) == [("and", 2), ("The", 1)]
    assert "token coverage %\t50.0\n" in run("coverage", "nouns", "--tokenizer", "tokens", stdin=text).stdout
    assert "no words" in run("coverage", "nouns", stdin="", status=1).stderr


def test_paradigms(here):
    assert run("paradigm", "nouns", "goose", "go").stdout == "goose+N+PL\tgeese\ngoose+N+SG\tgoose\ngo\t+?\n"
    here("a.fstl", 'tags +N +SG +PL +NOM +GEN\ndefine A = "x" "+N":"" ("+SG":"" | "+PL":"p") ("+NOM":"" | "+GEN":"g")')
    assert (
        run("paradigm", "a.fstl", "x", "--format", "text").stdout
        == "       +GEN  +NOM\n+N+PL  xpg   xp\n+N+SG  xg    x\n"
    )
    assert "more than 2 forms" in run("paradigm", "a.fstl", "x", "--limit", "2").stderr


def test_unimorph_tables(here):
    table = here("eng", "\ufeffcat\tcats\tN;PL\r\n\r\nfox\tfoxs\tN;PL\r\n")
    report = run("test", "nouns", table, status=1).stdout
    assert report.startswith("eng:3:1: error: test failed: fox+N+PL generates foxes")
    assert "e_insertion" in report
    assert report.endswith("1 passed, 1 failed\n")
    for separator in ",;":
        assert (
            run("test", "nouns", here("a.csv", f"cat{separator}cats{separator}N;PL")).stdout == "1 passed, 0 failed\n"
        )
    tags = here("tags.tsv", "PLURAL\t+PL\nN;SING\t+N+SG\n")
    assert (
        run("test", "nouns", here("a.tsv", "cat\tcats\tN;PLURAL\ncat\tcat\tN;SING\n"), "--tags", tags).stdout
        == "2 passed, 0 failed\n"
    )
    assert (
        "a.tsv:1:1: error: this is not a UniMorph row"
        in run("test", "nouns", here("a.tsv", "cat\tcats\n"), status=1).stderr
    )


def test_giellalt_yaml(here):
    yaml = "Config:\n  hfst:\n    Gen: x\nTests:\n  Nouns: # a title\n"
    yaml += "    cat+N+PL: cats\n    fox+N+PL: [foxes, ~foxs]\n    dog+N+PL: [dogs, on]\n    cow+N+PL:\n"
    report = run("test", "nouns", here("a.yaml", yaml), status=1).stdout
    assert report.startswith("a.yaml:8:1: error: test failed: dog+N+PL generates dogs")
    assert report.endswith("4 passed, 1 failed\n")
    assert "a.yaml:2:" in run("test", "nouns", here("a.yaml", "Tests:\n  a: b: c\n"), status=1).stderr


GRAMMAR = """lexicon A { a }
lexicon B from "b.tsv"
rules R {
    one: "a" -> "x"
    two: "b" -> "y"
}
define Main = (A | B) @ R
"""


def test_an_edit_compiles_only_what_it_touches(here, monkeypatch):
    work = []
    for module, name in ((atoms, "word_lists"), (replace, "replace_rule")):
        original = getattr(module, name)
        monkeypatch.setattr(
            module, name, lambda *a, original=original, name=name, **k: work.append(name) or original(*a, **k)
        )
    session, paths = Session(), [Path(here("a.fstl", GRAMMAR))]

    def rebuilt():
        work.clear()
        return sorted(pair.lower for pair in public_face(session.build_files(paths).bundle.model()).pairs())

    here("b.tsv", "b\n")
    assert (rebuilt(), len(work), session.is_stale()) == (["x", "y"], 4, False)
    here("a.fstl", "// moved down\n" + GRAMMAR)
    assert (session.is_stale(), rebuilt(), work) == (True, ["x", "y"], [])
    here("a.fstl", GRAMMAR.replace('"y"', '"z"'))
    assert (rebuilt(), work) == (["x", "z"], ["replace_rule"])
    here("b.tsv", "b\nc\n")
    assert (rebuilt(), work) == (["c", "x", "z"], ["word_lists"])
    session.overlay[paths[0].resolve()] = "symbols ab\n" + GRAMMAR.replace("{ a }", "{ ab }")
    assert rebuilt() == ["ab", "c", "y"]


def test_a_model_is_trained_again_only_when_its_data_changes(here):
    session, paths = Session(), [Path(here("a.fstl", 'ngram N { corpus = "a.txt"  tokenized = true }\n'))]
    here("a.txt", "a b\n")
    first = session.build_files(paths).bundle.model()
    assert session.build_files(paths).bundle.model() is first
    here("a.txt", "a c\n")
    assert session.is_stale()
    assert session.build_files(paths).bundle.model() is not first


def test_a_confined_session_reads_nothing_outside_its_folder(here):
    here("secret.tsv", "secret\n")
    here("inside/a.tsv", "a\n")
    Path("inside/link.tsv").symlink_to("../secret.tsv")
    session = Session(confined_to=Path("inside"))
    assert session.build_text(Source("inside/a.fstl", 'import "nouns.fstl"\nlexicon L from "a.tsv"')).chosen.name == "L"
    for name in ("../secret.tsv", "link.tsv"):
        with pytest.raises(fstlang.FstlangError, match="outside the folder"):
            session.build_text(Source("inside/a.fstl", f'lexicon L from "{name}"'))
        assert session.module.definitions[0].name == "L"

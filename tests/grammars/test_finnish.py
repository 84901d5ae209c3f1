"""examples/finnish, on its own sample and on the whole of Kotus's list."""

import gzip
import shutil
import zlib

import pytest
from support import ROOT, data, run

import fstlang

EXAMPLE = ROOT / "examples" / "finnish"
TAGS = dict(line.split("\t") for line in (EXAMPLE / "unimorph.tsv").read_text(encoding="utf-8").splitlines())


def test_the_sample_passes_its_tests():
    assert run("test", EXAMPLE / "finnish.fstl", EXAMPLE / "guesser.fstl").stdout.endswith(" 0 failed\n")
    assert len((EXAMPLE / "finnish.fstl").read_text(encoding="utf-8").splitlines()) <= 400


def is_left_out(lemma):
    return zlib.crc32(lemma.encode()) % 10 == 0


@pytest.fixture(scope="module")
def nine_tenths(tmp_path_factory):
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("finnish"), dirs_exist_ok=True)
    header, *rows = gzip.decompress(data("corpora", "finnish-nouns", "list.tsv.gz").read_bytes()).decode().splitlines()
    kept = [row for row in rows if not is_left_out(row.split("\t")[0])]
    (folder / "nouns.tsv").write_text("\n".join([header, *kept]), encoding="utf-8")
    rows = (line.split("\t") for line in data("corpora", "finnish-nouns", "forms.tsv").read_text("utf-8").splitlines())
    return folder, [(lemma, lemma + TAGS[bundle], form) for lemma, form, bundle in rows]


def test_the_listed_nouns_have_their_forms_and_no_wrong_harmony(nine_tenths):
    folder, forms = nine_tenths
    finnish = fstlang.load(folder / "finnish.fstl")
    listed = [(analysis, form) for lemma, analysis, form in forms if not is_left_out(lemma)]
    right = [(analysis, form) for analysis, form in listed if analysis in finnish.parse(form)]
    assert len(right) > 0.99 * len(listed)
    turned = [(a, form[:-1] + {"a": "ä", "ä": "a"}[form[-1]]) for a, form in right if a.endswith(("INE", "ADE"))]
    assert len(turned) > 500 and not any(analysis in finnish.parse(form) for analysis, form in turned)


def test_the_others_are_guessed(nine_tenths):
    folder, forms = nine_tenths
    guesser = fstlang.compile('import "finnish.fstl"\ndefine G = guess(Finnish, Noun)', folder=folder)
    asked = [
        (f"{analysis}+GUESS", guesser.parse(form, best=5)) for lemma, analysis, form in forms if is_left_out(lemma)
    ]
    assert sum(analysis in found[:1] for analysis, found in asked) > 0.75 * len(asked)
    assert sum(analysis in found for analysis, found in asked) > 0.95 * len(asked)

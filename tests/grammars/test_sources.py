"""Every morphology that ships, and every example of one, passes its own test blocks without a warning."""

import re

import pytest
from support import ROOT

from fstlang.loading.building import build_files
from fstlang.models.testing import run_tests

EXAMPLES = ["sheep", "laughing", "three-levels", "four-uses", "two-level", "derivation"]
SHIPPED = ["english", "nouns", "verbs", "adjectives", "turkish", "arabic", "tagalog", "numbers"]
IMPORTED_BY_NAMES = ("frequency", "guesses", "tagger")  # tested with it, since each takes seconds to compile
SOURCES = [
    *(ROOT / "grammars" / f"{name}.fstl" for name in SHIPPED),
    *(path for path in sorted(ROOT.glob("grammars/english/*.fstl")) if path.stem not in ("tags", *IMPORTED_BY_NAMES)),
    *(ROOT / "examples" / f"{name}.fstl" for name in EXAMPLES),
]


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_blocks_pass(source):
    build = build_files([source])
    outcomes = list(run_tests(build, imported_too=source.stem == "names"))
    assert outcomes
    assert [str(outcome.failure) for outcome in outcomes if outcome.failure] == []
    assert build.warnings == []


def test_every_english_tag_is_documented():
    declarations = re.sub("//.*", "", (ROOT / "grammars/english/tags.fstl").read_text(encoding="utf-8"))
    page = (ROOT / "docs/grammars.md").read_text(encoding="utf-8")
    tag = re.compile(r"\+[A-Z0-9-]+")
    assert set(tag.findall(declarations)) <= set(tag.findall(page))

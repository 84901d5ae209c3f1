"""docs/architecture.md is true: its files exist, and each addition works in a copy of the package as it says."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, run

import fstlang

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
OPERATOR, WRITER, NOTATION = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)[:3]
NOTATION_IMPORTS = """from fstlang.language.loader import Notation
from fstlang.language.syntax import Definition, Entries, Module
"""
MODEL = """
from dataclasses import dataclass

from fstlang.base.model import Model
from fstlang.language.blocks import settings_of
from fstlang.language.compiler import ModelNode
from fstlang.models.kind import Kind
from fstlang.models.results import SampleSentence


@dataclass(eq=False)
class Echo(Model):
    kind = "echo"
    name: str
    times: int

    def to_record(self):
        return {"times": self.times}

    @classmethod
    def from_record(cls, name, record):
        return cls(name, int(record["times"]))


@dataclass(eq=False)
class EchoNode(ModelNode):
    times: int

    def compile(self, compiler, name):
        return Echo(name, self.times)


class EchoKind(Kind):
    name = keyword = command = "echo"

    def model_class(self):
        return Echo

    def read_declaration(self, block, report):
        return EchoNode(block.span, settings_of(block, ["times"], "times = 2").integer("times", 1, 1, 9))

    def test(self, model, assertion):
        return "" if assertion.uppers[0] * model.times in assertion.lowers else "that is not its echo"

    def answer(self, model, text):
        return [SampleSentence(text * model.times)]
"""


def test_every_path_on_the_page_exists():
    paths = re.findall(r"`([\w/]+(?:/|\.(?:py|pyx|pxd|pyi)))`", PAGE)
    assert len(paths) > 50
    missing = [path for path in paths if not ((ROOT / "fstlang" / path).exists() or (ROOT / path).exists())]
    assert missing == ["_name.pyx"]


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(Path(fstlang.__file__).parent, folder / "fstlang")

    def insert(name, before, text, imported):
        source = (package / name).read_text(encoding="utf-8")
        assert source.count(before) == 1
        source = source.replace(before, text + before).replace("\nfrom fstlang", f"\n{imported}\nfrom fstlang", 1)
        (package / name).write_text(source, encoding="utf-8")

    insert("language/operators.py", "*(INVERT, ", OPERATOR + ",", "from fstlang.fst.algebra.rational import concat")
    imports = "from __future__ import annotations\nfrom fstlang.output.table import writes\n"
    (package / "output/writers/arrows.py").write_text(imports + WRITER)
    (package / "notations/words.py").write_text(NOTATION_IMPORTS + NOTATION)
    insert("loading/registry.py", "Lexc(),", "WordList(),", "from fstlang.notations.words import WordList")
    (package / "models/echo.py").write_text(MODEL)
    insert("models/registry.py", "MachineKind(),", "EchoKind(),", "from fstlang.models.echo import EchoKind")
    environment = {**os.environ, "PYTHONPATH": str(folder), "FSTLANG_CACHE": str(folder / "cache")}
    return lambda *arguments, **options: run(*arguments, env=environment, **options)


def test_an_operator_a_notation_and_a_format(extended, here):
    here("a.words", "ha\nho\n")
    here("a.fstl", 'import "a.words"\ndefine Laugh = twice(Words)')
    assert extended("parse", "a.fstl", "haho", "--format", "arrows").stdout == "haho => haho\n"
    assert json.loads(extended("explain", "a.fstl", "haho", "--format", "json").stdout)["accepted"]


def test_a_kind_of_model(extended, here):
    here("a.fstl", "echo Twice { times = 2 }\ntest Twice { ha -> haha }")
    assert extended("test", "a.fstl").stdout == "1 passed, 0 failed\n"
    extended("compile", "a.fstl", "-o", "a.fstc")
    assert "hoho" in extended("repl", "a.fstc", stdin="ho\n").stdout

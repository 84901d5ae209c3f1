import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from peers import tool
from support import data

import fstlang

CASES = ["greenlandic-ipa", "guarani", "hungarian-verbs", "kazakh", "kazakh-arabic", "kiche", "lingala"]
CASES += ["faroese", "russian", "skolt-sami", "wamesa"]
# Optional rules of the Quechua grammar that foma 0.10 loses in whole or in part.
LOST_BY_FOMA = r"define (Accent2|rqurqa3|rqurqa4) \[[^;]*\];"


def compare(folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, data("tools", "compare-morphologies"), folder]
    done = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, encoding="utf-8")
    assert done.stdout.endswith("1 of 1 grammars agree on every word\n"), done.stdout


@pytest.mark.parametrize("case", CASES)
def test_every_answer_agrees(case):
    compare(data("morphologies", case))


@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_hebrew_agrees_but_for_a_word_that_it_spells_in_two_encodings(here):
    """One entry has the letter U+FB2A, which is shin and its dot. HFST does not find it when they are typed apart."""
    folder = shutil.copytree(data("morphologies", "hebrew"), Path("hebrew").resolve(), copy_function=shutil.copyfile)
    machine = fstlang.load(folder / "apertium-hbo.hbo.lexd")
    rows = [line.split("\t") for line in (folder / "analyze.tsv").read_text("utf-8").splitlines()]
    missed = [
        f"{word}\t{analysis}\n"
        for word in dict(rows)
        for analysis in machine.parse(word)
        if [word, analysis] not in rows and word.replace("\u05e9\u05c1", "\ufb2a") in machine.generate(analysis)
    ]
    assert len(missed) == 2
    with (folder / "analyze.tsv").open("a", encoding="utf-8") as reference:
        reference.writelines(missed)
    compare(folder)


def rewrite_rules(script, rules):
    text, count = re.subn(LOST_BY_FOMA, lambda rule: f"define {rule[1]} [{rules[rule[1]]}];", script.read_text("utf-8"))
    assert count == len(rules)
    script.write_text(text, encoding="utf-8")


@pytest.fixture
def quechua(here):
    shutil.copytree(data("morphologies", "quechua"), "quechua", copy_function=shutil.copyfile)
    Path("quechua").chmod(0o700)
    return Path("quechua/analyzeUnificado.foma")


def test_quechua_agrees_but_for_the_rules_that_foma_loses(quechua):
    rewrite_rules(quechua, {"Accent2": "{qa} (->) {qá} || _ .#.", "rqurqa3": "?*", "rqurqa4": "?*"})
    compare(quechua.parent.resolve())


@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_quechua_is_what_foma_makes_when_it_keeps_those_rules(quechua, monkeypatch):
    """foma loses a rule whose change begins with an unchanged letter; with the letter in the context it does not."""
    ours = fstlang.load(quechua)
    same_rules = {
        "Accent2": "a (->) á || q _ .#. , t _ q .#. ,, i (->) í || r _ .#.",
        "rqurqa3": 'u (->) a || r q _ "@RQU" [{ku}"@KU"|{cha}"@Vdim"]',
        "rqurqa4": 'u (->) a || r _ "@RQU" [{ku}"@KU"|{cha}"@Vdim"]',
    }
    rewrite_rules(quechua, same_rules)
    monkeypatch.chdir(quechua.parent)
    tool("foma", "-q", "-f", quechua.name)
    theirs = fstlang.load("analyzeUnificado.bin")
    for table, direction in (("analyze.tsv", "parse_many"), ("generate.tsv", "generate_many")):
        inputs = sorted({line.partition("\t")[0] for line in Path(table).read_text("utf-8").splitlines()})
        assert getattr(ours, direction)(inputs) == getattr(theirs, direction)(inputs)

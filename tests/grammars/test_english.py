"""The full English: what it rejects, what holds of all its words, and its accuracy on outside data."""

import importlib
import re
import runpy
from collections import defaultdict

import pytest
from support import ROOT, absent, data, run

import fstlang

TABLES = ROOT / "lexicons/english"
CLASS = re.compile(r"\+(N|PROP|V|ADJ|ADV|PRON|DET|AUX|MODAL|PREP|S?CONJ|PART|NUM|INTJ|PUNCT|CONTR)(?![A-Z-])")


@pytest.fixture(scope="module")
def english():
    return fstlang.load("english")


@pytest.fixture
def measures(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    return importlib.import_module("benchmarks.english")


def rows(name):
    lines = (TABLES / f"{name}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("//")]


def test_the_commands_give_two_columns():
    assert run("parse", "english", "geese", "foxs").stdout == "geese\tgoose+N+PL\nfoxs\t+?\n"
    assert run("generate", "english", "fox+N+PL").stdout == "fox+N+PL\tfoxes\n"


NOT_ENGLISH = {
    "regular for irregular": """goed runned eated speaked thinked bringed buyed teached swimmed writed taked maked sayed
        hitted cutted sleeped standed knowed becomed understanded overtaked rewrited forgetted baby-sitted beed
        childs tooths sheeps womans oxes thiefs lifes policemans grandchilds criterions analysises gooder badder""",
    "irregular for regular": "behad pargot humen talismen blice mongeese welcame",
    "inflected twice": "mens geeses childrens teeths oxens wents bestest worser biggerer yearses scissorses",
    "doubling": "stoped biger begining prefered occured offerred openned visitted developped rainned fixxed covetted",
    "e": "hopeing comeing seing agreing dieing lieing boxs churchs wishs potatos pianoes monarches nicelly",
    "y and k": "tryed cryed babys monkies playes plaied happyer happyly triing panicing paniced",
    "degree": "beautifuler intelligenter importantest onlier dailier wonderfuller",
    "derivation": "unsad untall fastly oldly gentlely basicly teachment rebe",
    "no plural": "informations furnitures newses advices woundeds",
    "closed classes": "musted cans't willn't amn't hisself theys fourty 21th 2st",
}


@pytest.mark.parametrize("kind", NOT_ENGLISH)
def test_rejects_what_is_not_english(english, kind):
    assert [word for word in NOT_ENGLISH[kind].split() if english.parse(word)] == []


def test_capitals_are_read_but_never_added(english):
    assert english.parse("Geese") == english.parse("GEESE") == ["goose+N+PL"]
    assert english.generate("goose+N+PL") == ["geese"]
    assert english.parse("Americans") == ["American+N+PL"]
    assert english.parse("london") == []


def test_every_verb_has_all_five_forms(english, measures):
    tags = measures.VERB_TAGS.values()
    assert [verb + tag for (verb,) in rows("verbs") for tag in tags if not english.generate(verb + tag)] == []


def test_every_irregular_form_is_generated(english):
    listed = defaultdict(set)
    for noun, plural in rows("written/irregular-nouns"):
        listed[noun + "+N+PL"].add(plural)
    assert {analysis: set(english.generate(analysis)) for analysis in listed} == listed
    (_, *tags, _), *verbs = rows("written/irregular-verbs")
    cells = [(f"{verb}+V{tag}", cell) for verb, *row in verbs for tag, cell in zip(tags, row, strict=False) if cell]
    assert len(cells) > 400
    assert [cell for analysis, cell in cells if not {*cell.split(", ")} <= {*english.generate(analysis)}] == []


def test_an_analysis_is_a_lemma_and_one_class(english):
    for analysis, word, _ in english.sample(3000, seed=0):
        assert re.match(r"[^+]+\+", analysis), analysis
        assert len(CLASS.findall(analysis)) == 1, analysis
        assert not re.search("[+^ˈ]", word), word
        assert english.generate(analysis).count(word) == 1


def test_only_numbers_are_endless(english):
    assert english.is_cyclic
    assert not (english @ fstlang.compile("define NoDigits = [^0-9]*")).is_cyclic


def test_the_script_reproduces_the_tables(tmp_path):
    script = runpy.run_path(str(TABLES / "derive.py"))
    if not script["WORDNET"].exists():
        absent("wordnet-base is not installed")
    script["main"](out=tmp_path)
    made, committed = (
        {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.tsv")} for folder in (tmp_path, TABLES)
    )
    assert [name for name in made | committed if made.get(name) != committed.get(name)] == []


def test_lemma_recall(english, measures):
    score = measures.lemma_recall(english, data("corpora", "ud-ewt", "test.conllu.gz"))
    assert len(score.misses) < 0.03 * score.total


def test_generation(english, measures):
    cells = measures.shared_cells(english, data("corpora", "unimorph-eng", "eng.tsv.gz"))
    for score in measures.generation(english, cells).values():
        assert len(score.misses) < 0.03 * score.total

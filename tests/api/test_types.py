"""What an editor, a type checker and pickle see of the package."""

import pickle
import pickletools
import subprocess
import sys

import pytest
from support import ROOT

import fstlang

SOURCES = {
    fstlang.Machine: ROOT / "examples/sheep.fstl",
    fstlang.Grammar: ROOT / "examples/cky.fstl",
    fstlang.Tokenizer: "tokens",
    fstlang.NgramModel: ROOT / "examples/ngrams/sam.fstl",
    fstlang.Speller: ROOT / "examples/spelling/acress.fstl",
    fstlang.Tagger: ROOT / "examples/tagging/brill.fstl",
    fstlang.HiddenMarkovModel: ROOT / "examples/tagging/fever.fstl",
    fstlang.Chunker: ROOT / "examples/tagging/chunks.fstl",
}


def modules_named_in(thing):
    texts = [text for _, text, _ in pickletools.genops(pickle.dumps(thing)) if isinstance(text, str)]
    return {text for text in texts if text.startswith("fstlang")}


@pytest.mark.parametrize("cls", SOURCES, ids=lambda cls: cls.__name__)
def test_a_class_loads_its_own_models_only(cls):
    model = cls.load(SOURCES[cls])
    assert isinstance(model, cls)
    assert model.facts()["name"] == model.name and model.kind
    assert modules_named_in(model) == {"fstlang"}
    assert pickle.loads(pickle.dumps(model)).facts() == model.facts()
    other = fstlang.Grammar if cls is fstlang.Machine else fstlang.Machine
    with pytest.raises(fstlang.FstlangError, match=f"not a {other.__name__}"):
        other.load(SOURCES[cls])


def test_results_are_pickled_by_their_public_names():
    for result in (fstlang.tokenize("a"), fstlang.Machine.compile('define A = "a"').best(1)):
        assert modules_named_in(result) == {"fstlang"}


def test_a_type_checker_catches_slips(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(
        "import fstlang\n"
        'machine = fstlang.Machine.load("english")\n'
        'words: list[str] = machine.parse("geese")\n'
        'fstlang.Grammar.load("sentences").count("she eats")\n'
        'fstlang.lod("english")\n'
        'machine.prase("geese")\n'
        f"print({', '.join(f'fstlang.{name}' for name in fstlang.__all__)})\n"
    )
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", program]
    lines = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.splitlines()
    assert [line.split(":")[1] for line in lines if "error:" in line] == ["5", "6"], lines

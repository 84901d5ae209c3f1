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


@pytest.fixture
def results(here):
    machine, _, _, ngrams, speller, brill, hmm, chunker = (
        cls.load(source) for cls, source in list(SOURCES.items())[:8]
    )
    source = 'grammar G {\nfeature m\nS[n=?x, m=?x] -> A[n=[a=?y]] head:B[n=[a=?y]]\nA[n=[a=b]] -> "a"\n'
    source += 'B[n=[a=b]] -> "b"\nB[n=[a=c]] -> "c"\nC -> "d"\n}'
    grammar = fstlang.load(here("g.fstl", source))
    return {
        "tokens": fstlang.tokenize("a"),
        "pairs": machine.best(1),
        "parses": grammar.parse("a b"),
        "subtree": grammar.best("a b").children[0],
        "dependencies": grammar.best("a b").dependencies(),
        "failures": [grammar.why_not("a c"), grammar.why_not("a z")],
        "trace": list(grammar.trace("a b")),
        "forest": grammar.forest("a b"),
        "useless": grammar.useless_nonterminals(),
        "alignment": [alignment := fstlang.align("cat", "cart"), alignment.steps],
        "counts": ngrams.counts,
        "scores": [ngrams.word_scores("I am"), ngrams.evaluate(["I am"])],
        "corrections": [speller.candidates("acress"), speller.corrections("an acress")],
        "readings": brill.analyse("to race"),
        "accuracy": brill.evaluate([[("to", "TO"), ("race", "NN")]]),
        "trellis": hmm.trellis("normal cold"),
        "chunks": chunker.chunk([("the", "DT"), ("cat", "NN")]),
        "explanations": [fstlang.explain("g.fstl", "a b"), fstlang.explain(SOURCES[fstlang.Machine], "baa!")],
        "diagnostics": fstlang.check("g.fstl"),
    }


@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_results_are_pickled_by_their_public_names(results):
    assert {name: found for name, result in results.items() if (found := modules_named_in(result)) != {"fstlang"}} == {}
    copies = pickle.loads(pickle.dumps(results))
    for name in ("parses", "subtree", "failures", "trace", "scores", "corrections"):
        assert results[name] == copies[name]
    assert list(copies["counts"].items()) == list(results["counts"].items()) and copies["counts"]["I am"] == 2
    assert copies["forest"].graph["roots"] == results["forest"].graph["roots"] != []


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

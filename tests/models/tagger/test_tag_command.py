import json
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from support import FSTLANG, ROOT, data, run

import fstlang
from fstlang.apps.cli.app import fstlang as commands
from fstlang.base.decoding import source_of
from fstlang.base.files import Files
from fstlang.io import conllu
from fstlang.models.tagger.tagged_files import CorpusLayout, read_corpus

EXAMPLES = ROOT / "examples" / "tagging"
TREEBANK = """\
# sent_id = cats
# text = Cats don't run.
1	Cats	cat	NOUN	NNS	_	4	nsubj	_	_
2-3	don't	_	_	_	_	_	_	_	_
2	do	do	AUX	VBP	_	4	aux	_	_
3	n't	not	PART	RB	_	4	advmod	_	_
4	run	run	VERB	VB	_	0	root	_	SpaceAfter=No
5	.	.	PUNCT	.	_	4	punct	_	_

"""


def call(*arguments, stdin=None, status=0):
    done = CliRunner().invoke(commands, list(map(str, arguments)), input=stdin, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


@pytest.fixture
def pos(here):
    here("train.conllu", TREEBANK)
    return here("pos.fstl", 'tagger Pos { corpus = "train.conllu"  column = xpos  method = crf }')


def test_a_token_and_its_tag_on_each_line(pos):
    assert (
        call("tag", pos, stdin="Cats run. Cats don't.\n\n")
        == "Cats\tNNS\nrun\tVB\n.\t.\n\nCats\tNNS\ndo\tVBP\nn't\tRB\n.\t.\n\n"
    )
    assert call("tag", pos, "--tokenized", "--format", "slashes", "Cats run.").count("/") == 2


def test_raw_text_becomes_conllu_with_lemmas(pos):
    [sentence] = conllu.read(source_of("out", call("tag", pos, "--format", "conllu", "Cats don't run.")))
    assert [(row.lemma, row.xpos) for row in sentence.words][:3] == [("cat", "NNS"), ("do", "VBP"), ("not", "RB")]
    assert conllu.ConlluSentence(sentence.rows).text == sentence.text == "Cats don't run."


def test_conllu_input_keeps_its_other_columns(pos):
    untagged = TREEBANK.replace("\tNNS\t", "\t_\t").replace("\tcat\t", "\t_\t")
    assert call("tag", pos, "--input-format", "conllu", "--format", "conllu", stdin=untagged * 400) == TREEBANK * 400
    done = run("tag", pos, "--input-format", "conllu", stdin=TREEBANK * 400 + "1\tx\n", status=1)
    assert done.stderr.startswith("<stdin>:3601:1: error: a line of CoNLL-U")


def test_json_has_offsets_into_the_input():
    text = "Hello.  Ada Lovelace lives in New  York."
    found = json.loads(call("tag", EXAMPLES / "names.fstl", "--format", "json", text).splitlines()[1])
    assert [text[chunk["start"] : chunk["end"]] for chunk in found["chunks"]] == ["Ada Lovelace", "New  York"]
    assert [(role["label"], role["tokens"]) for role in found["relations"][0]["roles"]] == [
        ("person", [0, 2]),
        ("place", [4, 6]),
    ]
    assert (
        call("tag", EXAMPLES / "names.fstl", "--format", "relations", text)
        == "LocatedIn\tperson=Ada Lovelace\tplace=New York\n"
    )


def test_a_chunker_without_a_tagger_reads_tagged_text():
    assert call("tag", EXAMPLES / "chunks.fstl", "a/DT cat/NN ./.") == "a\tB-NP\ncat\tI-NP\n.\tO\n\n"
    done = run("tag", EXAMPLES / "chunks.fstl", stdin="it/PRP\nthe cat\n", status=1)
    assert (done.stdout, done.stderr.split("\n")[0]) == ("it\tB-NP\n\n", "<stdin>:2: error: `the` is not word/TAG")


def test_the_trellis_prints_and_draws(here):
    fever = EXAMPLES / "fever.fstl"
    assert "Fever\t0.04\t0.027\t0.01512*\n" in call("tag", fever, "--trellis", "normal cold dizzy")
    assert "e-" in call("tag", fever, "--trellis", "--tokenized", "cold " * 1000).split("all paths")[1]
    assert call("tag", fever, "--probabilities", "normal cold dizzy").startswith("normal\tHealthy\t0.876516\n")
    call("draw", fever, "--sentence", "normal cold dizzy", "-o", "t.dot")
    assert sum("penwidth" in line and "->" in line for line in Files().read(Path("t.dot")).text.split("\n")) == 3


def test_a_sentence_with_no_path_is_marked_and_explained():
    done = run("tag", EXAMPLES / "fever.fstl", "normal odd", "cold")
    assert done.stdout == "normal\t+?\nodd\t+?\n\ncold\tHealthy\n\n"
    assert "no path gets past word 2, `odd`" in done.stderr


@pytest.mark.parametrize(
    "option", ["--trellis", "--probabilities", "--greedy", "--format=brackets", "--format=relations"]
)
def test_an_option_that_the_model_cannot_serve_is_a_wrong_call(option):
    call("tag", EXAMPLES / "rules.fstl", option, "a", status=2)


def test_each_line_is_answered_at_once():
    command = [*FSTLANG, "tag", str(EXAMPLES / "rules.fstl"), "--tokenized"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write("the\n")
        process.stdin.flush()
        assert process.stdout.readline() == "the\tDT\n"


def test_evaluate_counts(here):
    here("t.fstl", "tagger T { lexicon { a: B-X\n b: I-X\n c: O }  default = O }")
    here("gold.txt", "a/B-X b/I-X c/O\na/B-X new/I-X\nc/B-<Y> other/O\n")
    found = json.loads(call("evaluate", "t.fstl", "gold.txt", "--format", "json", "--confusion", "--picture", "m.svg"))
    assert (found["accuracy"], found["unknown words"], found["unknown accuracy"]) == (71.43, 2, 50)
    assert (found["precision"], found["recall"], found["F1"]) == (50, 33.33, 40)
    assert found["errors"][0] == {"right": "I-X", "given": "O", "count": 1, "words": ["new"]}
    assert sum(map(sum, found["confusion"]["counts"])) == 7
    assert "B&#45;&lt;Y&gt;" in Files().read(Path("m.svg")).text


def test_evaluate_uses_the_trained_column_and_refuses_another(pos):
    assert "accuracy\t100.0\n" in call("evaluate", pos, "train.conllu")
    with pytest.raises(fstlang.FstlangError, match="are not of the kind"):
        call("evaluate", pos, "train.conllu", "--column", "upos")


def test_evaluate_a_chunker(here):
    here("gold.txt", "the DT B-NP\ncat NN I-NP\n, , O\nthree CD B-NP\n")
    assert "F1\t66.67" in call("evaluate", EXAMPLES / "chunks.fstl", "gold.txt", "--column", "3", "--tag-column", "2")


def test_the_same_source_gives_the_same_bytes(here, toy_sentences):
    here("c.txt", "\n".join(" ".join(map("/".join, pairs)) for pairs in toy_sentences))
    here(
        "t.fstl",
        "\n".join(f'tagger {m} {{ corpus = "c.txt" method = {m} }}' for m in ("hmm", "brill", "bigram", "crf")),
    )
    for seed in "12":
        run("compile", "t.fstl", "-o", f"{seed}.fstc", env={"PYTHONHASHSEED": seed, "FSTLANG_CACHE": seed})
    assert Files().read_bytes(Path("1.fstc")) == Files().read_bytes(Path("2.fstc"))


def test_accuracy_on_a_treebank():
    folder = data("corpora", "ud-ewt")
    model = fstlang.compile('tagger T { corpus = "train.conllu.gz"  column = xpos  method = hmm }', folder=folder)
    gold = read_corpus([Files().read(folder / "dev.conllu.gz")], CorpusLayout(columns=("xpos",))).sentences
    assert model.evaluate([list(zip(words, tags, strict=True)) for words, tags, _ in gold]).accuracy > 0.93


@pytest.mark.parametrize("data", ["cats B-NP NNS B-X\nrun B-VP VB O\n", "cats B-X\nrun O\n"])
def test_evaluate_reads_the_column_that_was_trained_on(here, data):
    here("train.txt", "cats B-NP NNS B-X\nrun B-VP VB O\n")
    call("compile", here("t.fstl", 'tagger T { corpus = "train.txt"  column = 4  method = unigram }'), "-o", "t.fstc")
    assert "accuracy\t100.0" in call("evaluate", "t.fstc", here("test.txt", data))
    assert fstlang.load("t.fstc").evaluate("test.txt").accuracy == 1


def test_a_treebank_or_a_file_name_is_not_silently_tagged_as_text(pos):
    assert "--input-format conllu" in run("tag", pos, stdin=TREEBANK, status=1).stderr
    assert "nsubj\t" in call("tag", pos, "--input-format", "text", stdin=TREEBANK)
    assert "write: < train.conllu" in run("tag", pos, "train.conllu").stderr


def test_explain_serves_taggers_and_chunkers():
    rules = call("explain", EXAMPLES / "rules.fstl", "She promised.")
    assert rules.startswith("She/PRP promised/VBD") and "remove VBN" in rules
    assert "0.01512*" in call("explain", EXAMPLES / "fever.fstl", "normal cold dizzy")
    chunks = call("explain", EXAMPLES / "chunks.fstl", "on/IN mats/NNS")
    assert chunks.startswith("[PP on [NP mats]]") and "on mats  PP: IN NP" in chunks
    assert "tagger = Pos" in run("tag", EXAMPLES / "chunks.fstl", "on mats", status=1).stderr

"""What the fuzzer damages, and what it then asks. A target is a function of a random generator.

Targets run in a folder that holds the seeds and the examples. One returns True if its input was taken, and raises
`FstlangError` or returns False if it was refused. Anything else is a fault.
"""

import gzip
import shlex
import shutil
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path

from click.testing import CliRunner

from fstlang import FstlangError
from fstlang.apps.cli.app import fstlang as commands
from fstlang.base.settings import DEFAULT_SETTINGS
from fstlang.io import compiled
from fstlang.loading.building import build_files
from fstlang.loading.explaining import explainable
from fstlang.models.checking import check
from fstlang.models.explaining import explain
from fstlang.models.registry import KINDS, model_class
from fstlang.models.testing import run_tests
from tests.robustness.mutations import damaged_binary, damaged_compiled, damaged_text

SEEDS = Path(__file__).with_name("seeds")
EXAMPLES = Path(__file__).parents[2] / "examples"

_WORDS = "foxes Cat baa f '' é"
_TEXT = "'the cat sat' 'Teh kat sat. The race é' 'normal cold dizzy' 'sunny rainy' 'r o b' 'she promised to race'"
_TAGGED = "'the/DT old/JJ cat/NN sat/VBD on/IN it/PRP' 'Ada/NNP lives/VBZ in/IN Paris/NNP'"
_MACHINE = [f"parse {_WORDS} --best 3", "generate fox+N+PL a^b --best 3", "info --table", "info --tuple"]
_MACHINE += ["coverage corpus.txt", "search 'the foxes'", "export", "export --format foma"]
_MACHINE += [f"rewrite {_TEXT} --format json", f"rewrite {_WORDS} --inverse --words", "export --format const-bytes"]
_MACHINE += ["export --format hfst", "export --format hfstol --generator", "export --format lttoolbox"]
# For each kind, commands whose MODEL is left out.
QUESTIONS = {
    "transducer": [*_MACHINE, "draw -o out.dot --word foxes", "paradigm fox --limit 5", "parse --format igt foxes"],
    "grammar": [
        *(f"parse 'the cat sat' 'fox sat sat' {how}" for how in ("--best 3", "--best 1", "--count", "--probability")),
        *(f"parse 'the cat sat' {how}" for how in ("--meaning", "--chart", "--trace top-down", "--format conllu")),
        *("parse 'sat the' --format text", "generate --limit 3", "generate --random --seed 1 --limit 2", "info"),
        *("export", "export --format rules", "draw -o out.dot", "evaluate trees.ptb"),
    ],
    "ngram": [
        *(f"score {_TEXT} --explain", "predict the 'the cat'", "sample --seed 1 --limit 2", "ngrams", "info"),
        *("ngrams the cat --probabilities", "export", "export --format counts", "draw -o out.dot"),
        "evaluate corpus.txt",
    ],
    "speller": [f"correct {_TEXT}", "correct teh kat --explain", "correct --detect 'teh cat'", "info", "export"],
    "tokenizer": ["evaluate tagged.conllu", "info"],
    "tagger": [
        *(f"tag {_TEXT} {how}" for how in ("", "--probabilities", "--greedy", "--explain", "--format conllu")),
        *("tag 'the cat' --trellis", "tag 'normal cold' --trellis", "info", "export", "draw -o out.dot"),
        "evaluate slashes.txt",
    ],
    "chunker": [f"tag {_TAGGED}", "tag 'Ada lives in Paris' --format json", "info", "draw -o out.dot"],
    "transliterator": ["generate cat --best 2", "parse 'K AE T'", "explain tax", "info", "evaluate spellings.tsv"],
    "twolevel": _MACHINE,
    "structure": ["info", "parse a"],
}

# Sources that build in moments; a table is named with the source that reads it.
SOURCES = {
    **dict.fromkeys(["words.fstl", "sentences.fstl", "text.fstl", "taggers.fstl"]),
    **dict.fromkeys(["nouns.lexc", "nouns.lexd", "spelling.twolc", "script.foma", "one.regex", "machine.att"]),
    **dict.fromkeys(["machine.fomabin", "plain.cfg", "weighted.pcfg", "featured.fcfg", "trees.ptb", "model.arpa"]),
    **dict.fromkeys(["baselines.fstl", "brill.fstl", "chunks.fstl", "fever.fstl", "label_bias.fstl", "maxent.fstl"]),
    **dict.fromkeys(["names.fstl", "rules.fstl", "weather_chain.fstl", "network.fstl", "fish.fstl", "henry.fstl"]),
    "machine.hfst": None,  # machine.att, as hfst-txt2fst writes it
    "machine.hfstol": None,  # that, as hfst-fst2fst -w writes it
    **dict.fromkeys(["vector.fst", "const.fst", "machines.far"]),  # with symbols; in bytes; both, by farcreate
    "dictionary.bin": None,  # as lt-comp writes one, with weights and three sections
    **dict.fromkeys(["nouns.dix", "nouns.acx"]),
    "nouns.tsv": "words.fstl",
    "sounds.fstl": None,
    "learned.fstl": None,
    **dict.fromkeys(["analyses.tsv", "grid.tsv", "spellings.tsv"], "learned.fstl"),
    **dict.fromkeys(["segments.tsv", "stems.xlsx"], "sounds.fstl"),
    **dict.fromkeys(["corpus.txt", "counts.tsv", "frequencies.tsv", "edits.tsv", "mistakes.tsv"], "text.fstl"),
    **dict.fromkeys(["tagged.conllu", "columns.txt", "slashes.txt"], "taggers.fstl"),
}
# Files that a command reads, by name or as its input.
INPUTS = [
    ("unimorph.tsv", "test words.fstl unimorph.tsv --tags tags.tsv"),
    ("tags.tsv", "test words.fstl unimorph.tsv --tags tags.tsv"),
    ("tests.yaml", "test words.fstl tests.yaml"),
    ("pairs.txt", "test spelling.twolc --pairs pairs.txt"),
    ("spelling.twolc", "test spelling.twolc"),
    ("session.txt", "repl"),
    ("tags.tsv", "generate words.fstl --format json"),
    ("trees.ptb", "evaluate sentences.fstl trees.ptb"),
    ("mistakes.tsv", "evaluate text.fstl mistakes.tsv"),
    ("tagged.conllu", "evaluate text.fstl --use Own tagged.conllu"),
    ("tagged.conllu", "tag taggers.fstl --input-format conllu"),
    ("columns.txt", "evaluate chunks.fstl columns.txt --column 3 --tag-column 2"),
    ("slashes.txt", "tag chunks.fstl"),
    *(
        ("corpus.txt", line)
        for line in ("tokenize --offsets", "stem", "correct text.fstl --format plain", "tag taggers.fstl")
    ),
    ("corpus.txt", "parse words.fstl --text --format apertium"),
    *(("text.stream", f"parse words.fstl --stream {more}") for more in ("--restore-case", "--format cg")),
    ("text.stream", "generate words.fstl --stream --post"),
    ("units.stream", "generate words.fstl --stream"),
    ("sam.txt", "parse sentences.fstl"),
    *(("corpus.txt", line) for line in ("score text.fstl --use Model", "coverage words.fstl", "search words.fstl")),
    ("tags.tsv", "distance"),
    ("trees.ptb", "split trees.ptb --train a.out --test b.out"),
]


def furnish(folder):
    for source in (EXAMPLES, EXAMPLES / "tagging", EXAMPLES / "ngrams", SEEDS):
        for path in filter(Path.is_file, source.iterdir()):
            shutil.copy(path, folder)


def command(arguments, stdin=b""):
    result = CliRunner().invoke(commands, arguments, stdin)
    if not isinstance(result.exception, SystemExit | FstlangError | None):
        result.exception.add_note(f"in: fstlang {shlex.join(arguments)}")
        raise result.exception
    str(result.exception)  # a message is rendered only when it is shown
    return result


def question(data, kind, chance):
    path = Path("asked.fstc")
    path.write_bytes(data)
    for line in chance.sample(QUESTIONS[kind], min(4, len(QUESTIONS[kind]))):
        name, *rest = shlex.split(line)
        command([name, str(path), *rest])


@contextmanager
def damaging(name, chance):
    """What is damaged is also left in `damaged`, to be looked at."""
    path = Path(name)
    whole = path.read_bytes()
    data = (damaged_binary if b"\0" in whole else damaged_text)(whole, chance)
    Path("damaged").write_bytes(data)
    path.write_bytes(gzip.compress(data) if path.suffix == ".fomabin" else data)
    try:
        yield data
    finally:
        path.write_bytes(whole)


def read_source(name, chance):
    with damaging(name, chance):
        build = build_files([Path(SOURCES[name] or name)])
    if chance.random() < 0.3:
        with suppress(FstlangError):
            [str(outcome.failure) for outcome in run_tests(build)]
            [str(finding) for finding in check(build)]
            str(explain(build, chance.choice(["foxes", "foxs", "fox+N", "the cat sat", "cat the"])))
    bundle = build.bundle
    bundle.default = chance.choice(list(bundle.makers))
    data = b"".join(compiled.encode(bundle))
    try:
        model = compiled.decode(memoryview(data), name, model_class).model()
    except FstlangError as error:
        raise AssertionError(f"it compiles to a file that does not open: {error}") from None
    question(data, model.kind, chance)
    return True


def read_input(name, line, chance):
    with damaging(name, chance) as data:
        return command(shlex.split(line), data).exit_code == 0


@cache
def models_by_kind():
    found = {}
    for name in (name for name, reader in SOURCES.items() if reader is None):
        for make in build_files([Path(name)]).bundle.makers.values():
            found.setdefault(make().kind, []).append(make())
    for model in found["transducer"]:
        if filters := [stage["filter"] for stage in model.to_record()["stages"] if "filter" in stage]:
            found.setdefault("twolevel", []).extend([model, *filters])
    found["structure"] = [explainable([Path("words.fstl")], None, DEFAULT_SETTINGS)]
    return found


def load_compiled(kind, chance):
    data = damaged_compiled(chance.choice(models_by_kind()[kind]), chance)
    Path("damaged").write_bytes(data)
    compiled.decode(memoryview(data), "damaged", model_class).model()
    question(data, kind, chance)
    return True


# `edits` is stored as a transducer.
STORED_KINDS = sorted([*KINDS, "structure", "twolevel"])
TARGETS = {
    **{f"source:{name}": partial(read_source, name) for name in SOURCES},
    **{f"{line.split()[0]}:{name}": partial(read_input, name, line) for name, line in INPUTS},
    **{f"compiled:{kind}": partial(load_compiled, kind) for kind in STORED_KINDS},
}

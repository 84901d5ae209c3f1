"""Parsing beside NLTK: counts on ATIS, best trees with a treebank grammar, and growth with the length.

Each job runs in a process of its own, which times the parsing alone. Name jobs to run only those.
"""

import json
import math
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import fstlang
from benchmarks.measure import FSTLANG, Cost, cost_of, data_folder, print_header, print_row
from fstlang.base.files import Files
from fstlang.io.treebanks import read_trees

VITERBI_WORDS = 15
CHART_PARSERS = ("LeftCornerChartParser", "BottomUpLeftCornerChartParser")


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def atis_sentences() -> list[tuple[int, str]]:
    lines = (data_folder() / "corpora/atis/atis_sentences.txt").read_text(encoding="utf-8").splitlines()
    return [(int(line.partition(":")[0]), line.partition(":")[2]) for line in lines if line[:1].isdigit()]


def held_out(length: int) -> list[list[str]]:
    trees = read_trees(Files().read(data_folder() / "corpora/gum-const/test.ptb"), fstlang.Tree)
    return [tree.words() for tree in trees if len(tree.words()) == length]


def our_counts() -> tuple[float, Any]:
    grammar, sentences = fstlang.load(data_folder() / "corpora/atis/atis.cfg"), atis_sentences()
    return timed(lambda: sum(grammar.count(text) == count for count, text in sentences))


def nltk_charts(parser_name: str) -> tuple[float, Any]:
    """NLTK only fills its charts here; counting would mean listing every tree as well."""
    import nltk

    grammar = nltk.CFG.fromstring((data_folder() / "corpora/atis/atis.cfg").read_text(encoding="utf-8"))
    parser = getattr(nltk.parse.chart, parser_name)(grammar, max_time=None)
    known = [words for _, text in atis_sentences() if all(map(grammar._lexical_index.get, words := text.split()))]
    return timed(lambda: sum(parser.chart_parse(words).num_edges() for words in known))


def our_best(compiled: str) -> tuple[float, Any]:
    grammar, words = fstlang.load(compiled), held_out(VITERBI_WORDS)[0]
    grammar.best(["The"])  # builds the index of rules, as NLTK does in loading
    return timed(lambda: grammar.best(words).log_probability)


def nltk_best(compiled: str, exported: str) -> tuple[float, Any]:
    import nltk

    matches = fstlang.load(compiled).parser.vocabulary.matches(held_out(VITERBI_WORDS)[0])
    terminals = [found[0] for *_, found in matches]
    words = [t.text if t.kind == "text" else f"<unknown:{t.text.replace(' ', ':')}>" for t in terminals]
    parser = nltk.ViterbiParser(nltk.PCFG.fromstring(Path(exported).read_text(encoding="utf-8")), max_time=None)
    return timed(lambda: math.log10(next(parser.parse(words)).prob()))


def apart(folder: Path, job: Callable[..., Any], *arguments: object) -> tuple[Cost, Any]:
    output = folder / "result.json"
    command = [sys.executable, "-m", "benchmarks.parsing", "--job", job.__name__, *map(str, arguments)]
    peak = cost_of(command, stdout=output).megabytes
    seconds, result = json.loads(output.read_text())
    return Cost(seconds, peak), result


def learned(folder: Path) -> Path:
    source, compiled = folder / "learned.fstl", folder / "learned.fstc"
    if not compiled.exists():
        treebank = json.dumps(str(data_folder() / "corpora/gum-const/train.ptb.gz"))
        source.write_text(f"grammar Learned from treebank {treebank}")
        cost = cost_of([*FSTLANG, "compile", source, "-o", compiled])
        print(f"learning {fstlang.load(compiled)}: {cost.seconds:.3g} s, {cost.megabytes:.0f} MB")
    return compiled


def atis(folder: Path) -> None:
    ours, right = min(apart(folder, our_counts) for _ in range(3))
    print_header()
    print_row(f"ATIS, {right} of 98 counts right", ours, {n: apart(folder, nltk_charts, n)[0] for n in CHART_PARSERS})


def viterbi(folder: Path) -> None:
    compiled, exported = learned(folder), folder / "learned.pcfg"
    cost_of([*FSTLANG, "export", compiled, "-o", exported])
    ours, our_score = min(apart(folder, our_best, compiled) for _ in range(3))
    theirs, their_score = apart(folder, nltk_best, compiled, exported)
    print_header()
    print_row(f"best tree of {VITERBI_WORDS} words", ours, {"ViterbiParser": theirs})
    print(f"log10 probability of the best tree: {our_score:.6f}; NLTK's {their_score:.6f}")


def accuracy(folder: Path) -> None:
    test, output = data_folder() / "corpora/gum-const/test.ptb", folder / "scores.json"
    cost = cost_of(
        [*FSTLANG, "evaluate", learned(folder), test, "--max-words", "40", "--format", "json"], stdout=output
    )
    print(f"{output.read_text().strip()} in {cost.seconds:.3g} s, {cost.megabytes:.0f} MB")
    grammar = fstlang.load(learned(folder))
    times = [timed(partial(grammar.best, words))[0] for words in held_out(40)]
    print(f"the slowest of {len(times)} sentences of 40 words: {max(times):.3g} s")


def growth(folder: Path) -> None:
    running = [word for words in held_out(20) for word in words]
    jobs = {
        "treebank grammar": (fstlang.load(learned(folder)), running, (20, 40, 80, 160)),
        'S -> S S | "a"': (fstlang.compile('grammar G { S -> S S | "a" }'), ["a"] * 500, (125, 250, 500)),
    }
    for name, (grammar, words, lengths) in jobs.items():
        times = [min(timed(partial(grammar.best, words[:length]))[0] for _ in range(2)) for length in lengths]
        steps = ", ".join(f"{length} words {seconds:.3g} s" for length, seconds in zip(lengths, times, strict=True))
        print(f"{name}: {steps}; exponent {math.log(times[-1] / times[0], lengths[-1] / lengths[0]):.2f}")


def size(folder: Path) -> None:
    import random

    for rules in (12_500, 25_000, 50_000):
        chance, names = random.Random(0), rules // 10
        lines = [f"N{at % names} -> 'w{chance.randrange(names)}'" for at in range(rules // 2)]
        for at in range(rules // 2):
            lines.append(f"N{at % names} -> " + " ".join(f"N{chance.randrange(names)}" for _ in range(2 + at % 3)))
        (source := folder / "large.cfg").write_text("\n".join(lines))
        compiling = cost_of([*FSTLANG, "compile", source, "-o", folder / "large.fstc"])
        sentence = " ".join(f"w{chance.randrange(names)}" for _ in range(40))
        parsing = cost_of([*FSTLANG, "parse", folder / "large.fstc", "--count", sentence])
        print(
            f"{rules:,} rules: compiling {compiling.seconds:.3g} s, {compiling.megabytes:.0f} MB; "
            f"loading and parsing 40 words {parsing.seconds:.3g} s, {parsing.megabytes:.0f} MB"
        )


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["--job"]:
        print(json.dumps(globals()[arguments[1]](*arguments[2:])))
        return
    with tempfile.TemporaryDirectory() as folder:
        for job in (atis, accuracy, growth, size, viterbi):
            if job.__name__ in arguments or not arguments:
                job(Path(folder))
                sys.stdout.flush()


if __name__ == "__main__":
    main(sys.argv[1:])

"""Compiled files that later versions must open. `python -m tests.robustness.fixtures` makes the missing ones.

A file is never made again: when the format changes, the old files stay, and a new folder is made beside them.
"""

import shlex
from pathlib import Path

from fstlang.io import compiled
from fstlang.loading.building import build_files

HERE = Path(__file__).parent
FOLDER = HERE / "compiled"
EXAMPLES = HERE.parents[1] / "examples"

# For each file its source, the definition, a command without its MODEL, and a part of the answer.
FIXTURES = {
    "transducer": (EXAMPLES / "three-levels.fstl", "Whole", "parse foxes", "foxes\tfox+N+PL\n"),
    "twolevel": (EXAMPLES / "two-level.fstl", "Constraints", "generate city^s", "city^s\tcities\n"),
    "edits": (HERE / "seeds/words.fstl", "Typo", "generate cat", "cat\tcta\t1.0\n"),
    "grammar": (EXAMPLES / "cky.fstl", "Textbook", "parse 'cat chased mouse'", "(VP (V chased) (NP (N mouse))))"),
    "features": (HERE / "seeds/sentences.fstl", "Featured", "parse 'cat sat' --meaning", "sit(cat)"),
    "ngram": (EXAMPLES / "ngrams/sam.fstl", "Sam", "predict I --best 1", "am\t0.666"),
    "speller": (EXAMPLES / "spelling/acress.fstl", "Acress", "correct acress --best 1", "acress\tacross"),
    "tokenizer": (HERE / "seeds/text.fstl", "Own", "tokenize 'a cat. so' --tokenizer", "a cat .\nso\n"),
    "hmm": (EXAMPLES / "tagging/fever.fstl", "Fever", "tag 'normal cold dizzy'", "cold\tHealthy\ndizzy\tFever\n"),
    "crf": (EXAMPLES / "tagging/label_bias.fstl", "Crf", "tag 'r o b'", "r\trob1\no\trob2\n"),
    "brill": (EXAMPLES / "tagging/brill.fstl", "Brill", "tag 'expected to race'", "race\tVB\n"),
    "backoff": (EXAMPLES / "tagging/baselines.fstl", "Bigrams", "tag 'ending slowly'", "ending\tVBG\nslowly\tRB\n"),
    "rules": (EXAMPLES / "tagging/rules.fstl", "Rules", "tag 'I can book'", "book\tVB\n"),
    "transliterator": (HERE / "seeds/learned.fstl", "Sounds", "generate cat --best 1", "cat\tK AE T\t"),
    "chunker": (EXAMPLES / "tagging/chunks.fstl", "Phrases", "tag 'the/DT cat/NN' --format brackets", "[NP the"),
}


def question_and_answer(path):
    *_, line, answer = FIXTURES[path.stem]
    name, *rest = shlex.split(line)
    return [name, *rest, str(path)] if name == "tokenize" else [name, str(path), *rest], answer


def make_missing():
    folder = FOLDER / f"version-{compiled.VERSION}"
    folder.mkdir(parents=True, exist_ok=True)
    for name, (source, use, *_) in FIXTURES.items():
        if not (path := folder / f"{name}{compiled.SUFFIX}").exists():
            compiled.write(compiled.Bundle(use, {use: build_files([source]).bundle.makers[use]}), path)


if __name__ == "__main__":
    make_missing()

"""How often the first analysis of `english` has the right lemma, with `weigh`: python -m benchmarks.weighing [dev]"""

import sys
import time
from collections import Counter

import fstlang
from benchmarks.measure import data_folder
from fstlang.base.files import Files
from fstlang.io import conllu
from fstlang.text.analysis import TagSet


def main() -> None:
    folder, part = data_folder() / "corpora" / "ud-ewt", sys.argv[1] if sys.argv[1:] else "test"
    sentences = conllu.read(Files().read(folder / f"{part}.conllu.gz"))
    words = Counter((row.form, row.lemma.casefold()) for sentence in sentences for row in sentence.words)
    for expression in ("English", 'weigh(English, "train.conllu.gz")'):
        start = time.process_time()
        machine = fstlang.Machine.compile(f'import "english.fstl"\ndefine Tried = {expression}', folder=folder)
        seconds, tag_set = time.process_time() - start, TagSet(machine.transducer.long_symbols)
        right = possible = known = 0
        for (form, lemma), times in words.items():
            lemmas = [tag_set.analysis(text).lemma.casefold() for text in machine.parse(form)]
            right, possible = right + times * (lemmas[:1] == [lemma]), possible + times * (lemma in lemmas)
            known += times * bool(lemmas)
        shares = f"{right / known:.2%} of the {known:,} words with an analysis (some analysis: {possible / known:.2%})"
        print(f"{expression}: {shares}, {right / words.total():.2%} of all; {machine} in {seconds:.1f} s")


if __name__ == "__main__":
    main()

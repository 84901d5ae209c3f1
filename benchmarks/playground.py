"""The playground's time from an edit to the new picture and explanation: `python -m benchmarks.playground`."""

import os
import time
from statistics import median

from benchmarks.measure import data_folder
from fstlang.apps.playground.backend import PlaygroundBackend
from fstlang.apps.playground.files import ServedFiles
from fstlang.apps.playground.messages import PageQuery
from fstlang.workbench.drawing.graphviz import graphviz_of

EDITS = 3
KAZAKH = ["kazakh/apertium-kaz.kaz.lexc", "kazakh/apertium-kaz.kaz.twol"]
# The stages, the text after which an entry is put, that entry, and the word in the box.
CASES = {
    "nouns": (["shipped:nouns.fstl"], "lexicon RegularNoun {\n", "wug{}\n", "foxes"),
    "turkish": (["shipped:turkish.fstl"], "lexicon Noun {\n", "kek{}\n", "kitaplarımızdan"),
    "Kazakh": (KAZAKH, "LEXICON Common", "\nас{} N1 ;\n", "үйлер"),
}


def cpu_seconds() -> float:
    """Of this process and of Graphviz's."""
    worker = graphviz_of(os.getpid()).worker
    return (worker.call(time.process_time) if worker else 0) + time.process_time()


def seconds_for(backend: PlaygroundBackend, query: PageQuery, *jobs: str) -> float:
    began = cpu_seconds()
    replies = [backend.do(job, query) for job in jobs]
    answer, picture = replies[-1]["answer"], replies[-1]["picture"]
    assert isinstance(answer, dict) and answer["accepted"] and isinstance(picture, dict) and picture["svg"]
    return cpu_seconds() - began


def main() -> None:
    served = ServedFiles(data_folder() / "morphologies")
    print("| grammar | after a new entry | after a new word |\n|---|---|---|")
    for name, (stages, line, entry, word) in CASES.items():
        backend, (text, _) = PlaygroundBackend(served), served.read(stages[0])
        assert line in text
        seconds_for(backend, PageQuery(stages, text=word), "answer")
        edits, words = [], []
        for count in range(1, EDITS + 1):
            edited = PageQuery(
                stages, {stages[0]: text.replace(line, line + entry.format(word[0] * count), 1)}, text=word
            )
            edits.append(seconds_for(backend, edited, "compile", "answer"))
            words.append(seconds_for(backend, edited, "answer"))
        print(f"| {name} | {median(edits):.2g} s | {median(words):.2g} s |", flush=True)


if __name__ == "__main__":
    main()

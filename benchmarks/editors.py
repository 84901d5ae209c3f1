"""What the language server spends on Kazakh. No other tool has one, so there is no peer."""

import resource
import time
from collections.abc import Callable
from functools import partial

from benchmarks.measure import data_folder
from fstlang.apps.lsp.backend import EditorBackend, HoverTarget
from fstlang.apps.lsp.names import Cursor
from fstlang.apps.lsp.project import Project
from fstlang.base.settings import DEFAULT_SETTINGS


def main() -> None:
    lexc = (data_folder() / "morphologies" / "kazakh" / "apertium-kaz.kaz.lexc").resolve()
    text = lexc.read_text("utf-8")
    edited = text.replace(" N1 ;", " N5 ;", 1)
    offset = edited.index(" N1 ;") + 2
    line = edited.count("\n", 0, offset)
    project, backend = Project("utf-8"), EditorBackend(DEFAULT_SETTINGS)
    grammar = project.grammar_of(lexc)

    def complete() -> object:
        project.edit(lexc, edited)
        outline = project.outline(lexc)
        return outline and Cursor(project, outline, offset).completions()

    jobs: dict[str, Callable[[], object]] = {
        "errors, on opening": partial(backend.compile, grammar, {lexc: text}),
        "errors, after changing one entry": partial(backend.compile, grammar, {lexc: edited}),
        "then the findings of check": partial(backend.review, grammar, {lexc}),
        "the words of an entry": partial(backend.describe, grammar, HoverTarget(lexc, "", "", range(line, line + 1))),
        "completion, after an edit": complete,
    }
    print("| job | CPU time |\n|---|---|")
    for job, run in jobs.items():
        start = time.process_time()
        assert run(), job
        print(f"| {job} | {time.process_time() - start:.2g} s |")
    print(f"peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()

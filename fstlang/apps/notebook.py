"""What `%load_ext fstlang` adds to IPython: the magics %%fstlang, %explain and %steps, and pictures for every model."""

# IPython leaves these helpers untyped.
# mypy: allow-untyped-calls, allow-untyped-decorators
from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from IPython.core import magic_arguments
from IPython.display import display

from fstlang.api import public_face, steps
from fstlang.base.diagnostics import FstlangError, did_you_mean, render
from fstlang.base.model import Model
from fstlang.editing.scratchpad import Scratchpad
from fstlang.models.display import mime_bundle
from fstlang.models.grammar.chart import Parses
from fstlang.models.steps import GOALS
from fstlang.workbench.explain.explanation import Explanation
from fstlang.workbench.steps.construction import Construction

SOURCE_NAME = "<cell>"
MOST_TREES = 6


class Magics:
    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.pad = Scratchpad(SOURCE_NAME, newest_first=True)
        self.cell_id: str | None = None
        self.bound: dict[str, Any] = {}

    def note_cell(self, info: Any) -> None:
        self.cell_id = getattr(info, "cell_id", None)

    @magic_arguments.magic_arguments("fstlang")
    @magic_arguments.argument("--use", metavar="NAME", help="the definition to show, if not the cell's last")
    @magic_arguments.argument("--fresh", action="store_true", help="forget what earlier cells declared")
    @magic_arguments.argument("--quiet", action="store_true", help="show no picture")
    def fstlang(self, line: str, cell: str) -> None:
        """Compile the cell on top of the earlier ones, run its tests, and show its last definition.

        Each definition becomes a Python variable of the same name.
        """
        options = magic_arguments.parse_argstring(self.fstlang, line)
        if options.fresh:
            self.pad.pieces, self.pad.use = [], None
        with _without_traceback():
            names = self.pad.declare(cell, options.use, self.cell_id)
            assert self.pad.last_build
            if warnings := render(self.pad.last_build.warnings):
                print(warnings, file=sys.stderr)
            self._bind()
            outcomes = self.pad.newest_tests()
            if failures := [outcome.failure for outcome in outcomes if outcome.failure]:
                raise FstlangError.of(failures)
            if outcomes:
                print(f"{len(outcomes)} passed")
            if (names or options.use or not outcomes) and not options.quiet and self.pad.has_model:
                display(public_face(self.pad.model))

    def explain(self, line: str) -> Explanation:
        """%explain INPUT, or %explain ANALYSIS <-> WORD: why the model that was declared last answers as it does."""
        with _without_traceback():
            if self.pad.session.is_stale():
                self.pad.reload()
            return self.pad.explain(line)

    @magic_arguments.magic_arguments("steps")
    @magic_arguments.argument("name", nargs="?", help="a definition, if not the one that was declared last")
    @magic_arguments.argument("--to", required=True, choices=GOALS, help="what to construct")
    @magic_arguments.argument("--from", dest="start", default="nfa", choices=GOALS[:3], help="where regex starts")
    def steps(self, line: str) -> Construction:
        """A textbook's construction, step by step."""
        options = magic_arguments.parse_argstring(self.steps, line)
        with _without_traceback():
            name = options.name or self.pad.model.name
            if name not in self.bound:
                raise FstlangError(f"no cell has declared {name}", hint=did_you_mean(name, self.bound, ""))
            return steps(self.bound[name], options.to, start=options.start)

    def _bind(self) -> None:
        """All of them anew, since an earlier definition may be built on one that has changed."""
        build, namespace = self.pad.last_build, self.shell.user_ns
        for name, value in self.bound.items():
            if namespace.get(name) is value:
                del namespace[name]
        self.bound = {}
        if build and self.pad.has_model:
            for name, make in build.bundle.makers.items():
                try:
                    self.bound[name] = public_face(self.pad.noted(make()))
                except FstlangError as error:
                    print(f"{name} gets no variable: {error.diagnostics[0].message}", file=sys.stderr)
        namespace.update(self.bound)


@contextmanager
def _without_traceback() -> Iterator[None]:
    """The cell still fails, but shows only the message: IPython asks an exception how it is to be shown."""
    try:
        yield
    except FstlangError as error:
        error._render_traceback_ = str(error).splitlines  # type: ignore[attr-defined]
        raise


def _trees(parses: Parses) -> dict[str, str]:
    trees = list(islice(parses, MOST_TREES + 1))
    more = f"These are the first {MOST_TREES} trees." * (len(trees) > MOST_TREES)
    pictures = "".join(tree.svg() for tree in trees[:MOST_TREES]) or "no parse"
    return {"text/html": f'<div style="display:flex;flex-wrap:wrap;gap:1em;align-items:start">{pictures}</div>{more}'}


def register(shell: Any) -> None:
    magics = Magics(shell)
    shell.events.register("pre_run_cell", magics.note_cell)
    shell.register_magic_function(magics.fstlang, "cell", "fstlang")
    shell.register_magic_function(magics.explain, "line", "explain")
    shell.register_magic_function(magics.steps, "line", "steps")
    shell.display_formatter.mimebundle_formatter.for_type(Model, mime_bundle)
    shell.display_formatter.mimebundle_formatter.for_type(Parses, _trees)

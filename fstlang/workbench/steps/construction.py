"""A construction as its steps, and those as text and as HTML."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from fstlang.base.arguments import check_type
from fstlang.base.columns import aligned
from fstlang.base.diagnostics import FstlangError, printable
from fstlang.base.host import public
from fstlang.base.markup import html_text
from fstlang.workbench.steps.automaton import Automaton, Rows
from fstlang.workbench.steps.drawing import Drawing


@public
@dataclass(frozen=True)
class Step:
    """The first of its rows, if it has any, is their heading."""

    title: str
    text: str = ""
    rows: Rows = field(default_factory=list)
    drawing: Drawing | None = field(default=None, repr=False)

    def __str__(self) -> str:
        lines = [*map(printable, self.text.splitlines()), *aligned(self.rows).splitlines()]
        return "\n".join([printable(self.title), *(f"   {line}" for line in lines)])


def whole(title: str, machine: Automaton, text: str = "") -> Step:
    """A step that shows a machine, with its transition table."""
    origin = f"This is the machine {machine.origin}." if machine.origin else ""
    return Step(title, "\n".join(filter(None, [origin, text])), machine.rows(), Drawing(machine))


@public
@dataclass(frozen=True, repr=False)
class Construction:
    """`result` is what the steps build: a machine, the text of an expression, or a grammar. `str` gives the tables."""

    title: str
    steps: list[Step]
    result: Any
    first: int = 1  # the number of the first of its steps

    def only(self, number: int) -> Construction:
        """With the step of that number alone, as for one slide."""
        check_type("number", number, int, "a whole number")
        if not 0 <= number - self.first < len(self.steps):
            last = self.first + len(self.steps) - 1
            raise FstlangError(f"there is no step {number}", hint=f"they run from {self.first} to {last}")
        return replace(self, steps=[self.steps[number - self.first]], first=number)

    def __str__(self) -> str:
        return "\n\n".join(
            [printable(self.title), *(f"{at}. {step}" for at, step in enumerate(self.steps, self.first))]
        )

    def __repr__(self) -> str:
        return f"<Construction {self.title}: {len(self.steps)} steps>"

    def as_json(self) -> dict[str, object]:
        """What `--format json` prints."""
        steps = [
            {"number": at, "title": s.title, "text": s.text, "rows": s.rows}
            for at, s in enumerate(self.steps, self.first)
        ]
        return {"title": self.title, "steps": steps}

    def html(self) -> str:
        """Each step with its table and its picture."""

        def row(tag: str, cells: list[str]) -> str:
            look = 'dir="ltr" style="text-align:left;padding:.1em .6em"'
            return "<tr>" + "".join(f"<{tag} {look}>{html_text(cell)}</{tag}>" for cell in cells) + "</tr>"

        parts = [f"<h3>{html_text(self.title)}</h3>"]
        for number, step in enumerate(self.steps, self.first):
            parts.append(f"<h4>{number}. {html_text(step.title)}</h4>")
            parts += [f"<p>{html_text(line)}</p>" for line in step.text.splitlines()]
            if step.rows:
                body = "".join(row("td", cells) for cells in step.rows[1:])
                parts.append(f'<table class="results">{row("th", step.rows[0])}{body}</table>')
            if step.drawing:
                parts.append(f'<div style="overflow-x:auto">{step.drawing.svg()}</div>')
        return "\n".join(['<div class="construction">', *parts, "</div>"])

    def _repr_html_(self) -> str:
        return self.html()

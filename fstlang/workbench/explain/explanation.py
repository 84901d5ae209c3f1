"""An explanation, and how it is shown in a terminal, as HTML and as JSON."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from html import escape
from itertools import groupby
from typing import Literal, NamedTuple

from fstlang.base.columns import aligned
from fstlang.base.diagnostics import printable
from fstlang.base.host import public
from fstlang.base.model import Record

_CELL = "padding:2px 12px 2px 0;text-align:left;vertical-align:top"


@public
class DerivationStep(NamedTuple):
    """An entry maps its lexical form to an underlying one; a rule maps the form before it to the form after.

    A rule's sides are aligned as its path has them, with an empty text where it inserts or deletes a symbol.
    """

    kind: Literal["entry", "rule"]
    name: str
    place: str
    before: tuple[str, ...]
    after: tuple[str, ...]

    def shown(self, plain: Callable[[str], str], changed: Callable[[str], str]) -> str:
        before, after = "".join(self.before), "".join(self.after)
        if self.kind == "entry":
            return plain(before) if before == after else f"{plain(before or 'ε')} : {plain(after or 'ε')}"
        sides = ["", ""]
        for is_same, run in groupby(self._pairs(), lambda pair: pair[0] == pair[1]):
            for side, symbols in enumerate(zip(*run, strict=True)):
                sides[side] += (plain if is_same else changed)("".join(symbols))
        return " → ".join(sides)

    def _pairs(self) -> Iterator[tuple[str, str]]:
        """Where no path aligned the two sides, their likeness does."""
        if len(self.before) == len(self.after):
            yield from (pair for pair in zip(self.before, self.after, strict=True) if any(pair))
            return
        for _, *ends in SequenceMatcher(None, self.before, self.after, autojunk=False).get_opcodes():
            yield "".join(self.before[ends[0] : ends[1]]), "".join(self.after[ends[2] : ends[3]])


@public
class Derivation(NamedTuple):
    """One analysis or tree, with the steps that lead to it."""

    title: str
    steps: list[DerivationStep]


@public
@dataclass
class Explanation:
    """Whether the input is accepted, how it is derived, and if it is rejected, the cause."""

    input: str
    accepted: bool
    verdict: str
    cause: str = ""
    derivations: list[Derivation] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # each may have several lines

    def __str__(self) -> str:
        lines = [printable(self.verdict), *([f"because {printable(self.cause)}"] if self.cause else [])]
        for title, steps in self.derivations:
            rows = [[step.shown(str, "[{}]".format), step.name, step.place] for step in steps]
            lines += ["", printable(title), *(f"  {row}" for row in (aligned(rows).split("\n") if rows else []))]
        lines += [printable(line) for note in self.notes for line in ("", *note.split("\n"))]
        return "\n".join(lines)

    __repr__ = __str__

    def html(self) -> str:
        """A fragment for a page or a notebook."""

        def marked(text: str) -> str:
            return f'<mark style="background:#ffd8a8;padding:0 2px">{escape(text) or "&#8203;"}</mark>'

        colour = "#2b8a3e" if self.accepted else "#c92a2a"
        blocks = [f'<p style="color:{colour};font-weight:600;margin:4px 0">{escape(self.verdict)}</p>']
        blocks += [f'<p style="margin:4px 0">because {escape(self.cause)}</p>'] if self.cause else []
        for title, steps in self.derivations:
            rows = []
            for step in steps:
                separator = " → " if step.kind == "rule" else " : "
                form = separator.join(f"<bdi>{side}</bdi>" for side in step.shown(escape, marked).split(separator, 1))
                cells = [(form, "font-family:monospace"), (escape(step.name), ""), (escape(step.place), "opacity:.6")]
                rows.append("".join(f'<td style="{_CELL};{style}">{text}</td>' for text, style in cells))
            body = "".join(f"<tr>{row}</tr>" for row in rows)
            blocks.append(
                f'<p style="margin:10px 0 2px;font-weight:600">{escape(title)}</p>'
                f'<table style="margin-left:12px">{body}</table>'
            )
        blocks += [f'<pre style="white-space:pre-wrap;margin:10px 0 0">{escape(note)}</pre>' for note in self.notes]
        return f'<div class="fstlang-explanation" dir="ltr">{"".join(blocks)}</div>'

    _repr_html_ = html

    def as_json(self) -> Record:
        """The fields as plain values, as `fstlang explain --format json` prints them."""

        def plain(step: DerivationStep) -> Record:
            return {**step._asdict(), "before": "".join(step.before), "after": "".join(step.after)}

        derivations = [{"title": title, "steps": list(map(plain, steps))} for title, steps in self.derivations]
        return {**vars(self), "derivations": derivations}

"""Paradigms as a picture has them: arrows from the entries to each stem, and from the stems to the word."""

from collections.abc import Iterator

from fstlang.language.diagrams import EMPTY, START, WORD, label_text
from fstlang.language.morphology.forms import around_stems
from fstlang.language.morphology.inheritance import SURFACE, Inflection, stem_of, stems_in
from fstlang.language.morphology.nodes import BASE_STEM
from fstlang.language.operators import CONCAT, UNION
from fstlang.language.syntax import Node


def arrows_of(subject: Node, inflection: Inflection) -> Iterator[tuple[str, str, str]]:
    """Each as its source, its label and its target. The entries come first."""
    stems = {name: stem for name, stem in inflection.stems.items() if name.rstrip("'") in inflection.needed_stems}
    entries = next((name for name, stem in stems.items() if stem_of(stem.form) == SURFACE), BASE_STEM)

    def state(stem: str) -> str:
        return stem[: stem.find("'") + 1 or None]

    yield START, label_text(subject), state(entries)
    for name, stem in ((name, stem) for name, stem in stems.items() if name != entries):
        for source in dict.fromkeys(stems_in(stem.form)):
            yield state(source), "=" if stem_of(stem.form) else label_text(stem.form), state(name)
    for cell in inflection.cells.values():
        for form in UNION.parts(cell.form) if cell.form else ():
            before, middle, after = around_stems(form)
            is_ending = middle and stem_of(middle) and not before
            text = (label_text(CONCAT(form.span, *after)) or EMPTY) if is_ending else label_text(form)
            yield state(next(stems_in(form), entries)), f"{cell.tags.text}:{text}", WORD

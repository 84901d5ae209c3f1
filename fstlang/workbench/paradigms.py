"""All the forms of a lemma, as tables."""

from itertools import islice
from typing import NamedTuple

from fstlang.fst.algebra.paths import best_pairs
from fstlang.fst.algebra.rational import concat, optional, star
from fstlang.fst.algebra.relations import compose
from fstlang.fst.atoms import ANYTHING, one_of
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import TagSet

Tags = tuple[str, ...]


class Paradigm(NamedTuple):
    forms: dict[str, list[str]]  # by analysis
    tags: dict[str, Tags]
    is_complete: bool

    def tables(self) -> list[list[list[str]]]:
        """One table for each first tag: a grid with the last tag across, if its cells fill one, and else a list."""
        groups: dict[Tags, list[str]] = {}
        for analysis in sorted(self.forms):
            groups.setdefault(self.tags[analysis][:1], []).append(analysis)
        return [
            self._grid(group) or [[analysis, ", ".join(self.forms[analysis])] for analysis in group]
            for group in groups.values()
        ]

    def _grid(self, analyses: list[str]) -> list[list[str]] | None:
        cells = {(self.tags[a][:-1], self.tags[a][-1:]): ", ".join(self.forms[a]) for a in analyses}
        rows, columns = (list(dict.fromkeys(key[axis] for key in cells)) for axis in (0, 1))
        if min(len(rows), len(columns)) < 2 or not len(analyses) == len(cells) == len(rows) * len(columns):
            return None
        return [
            ["", *map("".join, columns)],
            *(["".join(row), *(cells[row, column] for column in columns)] for row in rows),
        ]


def paradigm_of(model: Transducer, lemma: str, most: int) -> Paradigm:
    """The analyses that have only tags before the lemma, and a tag or nothing after it. Compounds are left out."""
    tag_set = TagSet(model.long_symbols)
    declared = tag_set.declared
    tag = one_of(declared)
    ending = star(tag) if declared else optional(concat(one_of("+<["), ANYTHING))
    pairs = list(
        islice(best_pairs(compose(concat(star(tag), model.generator.acceptor(lemma), ending), model.table)), most + 1)
    )
    forms: dict[str, list[str]] = {}
    for upper, lower, _ in pairs[:most]:
        forms.setdefault(upper, []).append(lower)
    tags = {analysis: tag_set.analysis(analysis).tags for analysis in forms}
    return Paradigm(forms, tags, len(pairs) <= most)

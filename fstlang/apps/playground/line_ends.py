"""Giving an edited text the line ends of its file, which the editor does not see."""

import re
from collections import Counter
from collections.abc import Sequence


def with_line_ends_of(old: str, text: str) -> str:
    """Each line keeps its own end, edited or not. A new line gets that of the line before it."""
    parts = re.split(r"(\r\n|\r|\n)", old)
    old_lines, old_ends = parts[::2], parts[1::2]
    if len(set(old_ends)) <= 1:
        return text.replace("\n", old_ends[0]) if old_ends else text
    lines = text.split("\n")
    origins, end = _origins(old_lines, lines), old_ends[0]
    pieces: list[str] = []
    for at, line in enumerate(lines[:-1]):
        own = old_ends[origins[at]] if origins.get(at, len(old_ends)) < len(old_ends) else end
        # CR and then an empty line's LF would read as one line end.
        end = end if (end, line, own) == ("\r", "", "\n") else own
        pieces += line, end
    return "".join([*pieces, lines[-1]])


def _origins(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each new line the old one that it stems from, in linear time, by Heckel's method (CACM 21(4), 1978).

    Lines that occur once in each text are paired, and the pairs spread to equal neighbours, then to edited ones.
    """
    old_counts, new_counts = Counter(old), Counter(new)
    place_of = {line: at for at, line in enumerate(old) if old_counts[line] == new_counts[line] == 1}
    origins = {at: place_of[line] for at, line in enumerate(new) if line in place_of}
    origins |= {-1: -1, len(new): len(old)}
    taken = set(origins.values())
    for step, must_be_equal in (1, True), (-1, True), (1, False):
        for at in range(len(new))[::step]:
            if at in origins or at - step not in origins:
                continue
            origin = origins[at - step] + step
            if origin not in taken and (old[origin] == new[at] or not must_be_equal):
                origins[at] = origin
                taken.add(origin)
    return origins

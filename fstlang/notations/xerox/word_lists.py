"""The lists of words that scripts read: `read text` and `@txt`, `read spaced-text` and `@stxt`."""

import re

from fstlang.base.diagnostics import Source
from fstlang.base.symbols import GAP, Inventory, Separated
from fstlang.language import syntax
from fstlang.notations.xerox.environment import Environment

_LETTER_PAIR = re.compile(r"\\?(.)(?::\\?(.))?")
_SPACED_PAIR = re.compile(r"((?:\\.|[^\s\\])(?:\\.|[^\s:\\])*)(?::((?:\\.|[^\s\\])+))?")

Entry = tuple[int, list[str], list[str]]  # its line, and the symbols of each side


def read(source: Source, kind: str, environment: Environment) -> syntax.Entries:
    whole, is_spaced = source.span(0, len(source.text)), kind.startswith("s")
    lines = {index: line for index, line in enumerate(source.text.split("\n")) if line.strip()}
    if not is_spaced and (padded := [index for index, line in lines.items() if line != line.strip(" \t")]):
        message = f"the space around this word is read as part of it, as in {environment.dialect}"
        environment.report.warn(message, source.line_span(padded[0]), f"lines with such space: {len(padded):,}")
    # HFST's commands, unlike its operators, read `a:b` as a pair.
    has_pairs = environment.is_hfst and kind.endswith("text") and (":" in source.text or "\\" in source.text)
    if has_pairs:
        entries = [_pairs(index, line, is_spaced=is_spaced) for index, line in lines.items()]
    elif not is_spaced:
        return syntax.Entries(whole, list(lines.values()), None, [], list(lines), Inventory(attach_marks=False))
    elif environment.is_hfst:
        entries = [(index, line.split(), line.split()) for index, line in lines.items()]
    else:
        entries = _on_one_line_or_two(lines)
    for symbol in {symbol for _, upper, lower in entries for symbol in (*upper, *lower) if len(symbol) > 1}:
        environment.note_symbol(symbol, whole)
    uppers, lowers = [Separated.join(e[1]) for e in entries], [Separated.join(e[2]) for e in entries]
    return syntax.Entries(whole, uppers, None if lowers == uppers else lowers, [], [e[0] for e in entries], Separated())


def _pairs(index: int, line: str, *, is_spaced: bool) -> Entry:
    pairs = (_SPACED_PAIR if is_spaced else _LETTER_PAIR).findall(line)
    if is_spaced:
        pairs = [[re.sub(r"\\(.)", r"\1", side) for side in pair] for pair in pairs]
    return index, [upper for upper, _ in pairs], [lower or upper for upper, lower in pairs]


def _on_one_line_or_two(lines: dict[int, str]) -> list[Entry]:
    """Two lines in a row are an upper and a lower side."""
    groups: list[list[int]] = []
    for index in lines:
        if groups and groups[-1] == [index - 1]:
            groups[-1].append(index)
        else:
            groups.append([index])
    symbols = {index: [{"0": GAP, "%0": "0"}.get(word, word) for word in line.split()] for index, line in lines.items()}
    return [(group[0], symbols[group[0]], symbols[group[-1]]) for group in groups]

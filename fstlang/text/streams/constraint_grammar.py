"""Apertium's analysed stream as Constraint Grammar's, as `cg-conv -a` converts it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from fstlang.text.streams.syntax import BLANK, runs_in, unescaped

_REMEMBERED = 1 << 15
_BLANK_AND_UNIT = re.compile(rf"((?:[^\\\[^]++|\\.|{BLANK})*+)(?:\^((?:[^\\$]++|\\.)*+)\$)?", re.DOTALL)
_REST_OF_SUPERBLANK = re.compile(r"(?:[^\\\]]++|\\.)*+\]?", re.DOTALL)
_FIELD = re.compile(r"/((?:[^\\/]++|\\.)*+)", re.DOTALL)


def reading_lines(parts: Sequence[tuple[str, Sequence[str]]]) -> str:
    """Of lemmas with their tags. The last is the reading, and each earlier one a subreading below it."""
    return "".join(
        "\t" * depth + " ".join([f'"{one_line(lemma)}"', *("_".join(tag.split()) for tag in tags)]) + "\n"
        for depth, (lemma, tags) in enumerate(reversed(parts), 1)
    )


def one_line(text: str) -> str:
    """The stream has no escapes: a quote mark ends a lemma only before a space."""
    return text.replace("\n", " ").replace('" ', '"\u00a0')


def subreadings(reading: str) -> list[tuple[str, list[str]]]:
    """A + after a tag begins one. Tags that stand before a lemma come after the others, and mapping tags last."""
    parts: list[tuple[list[str], list[str], list[str]]] = [([], [], [])]
    for at, run in enumerate(runs_in(reading)):
        lemma, tags, prefixes = parts[-1]
        if at % 2:
            (tags if any(lemma) else prefixes).append(unescaped(run[1:-1]))
        elif (tags or (prefixes and len(parts) > 1)) and "+" in run:
            queue, _, following = unescaped(run).partition("+")
            lemma.append(queue)
            parts.append(([following], [], []))
        else:
            lemma.append(unescaped(run))
    return [
        ("".join(lemma), sorted(tags + prefixes, key=lambda tag: tag.startswith("@")))
        for lemma, tags, prefixes in parts
    ]


@lru_cache(_REMEMBERED)
def _cohort(unit: str) -> str:
    form, *readings = _FIELD.findall("/" + unit)
    lines = dict.fromkeys(reading_lines(subreadings(reading)) for reading in readings)
    return f'"<{one_line(unescaped(form))}>"\n{"".join(lines)}'


def converted(stream: Iterable[bytes]) -> Iterator[bytes]:
    """The pieces are the analyser's: none ends within a unit, and only a long superblank is in several."""
    spaces, is_in_line, is_in_superblank = "", False, False  # spaces alone between two units are left out
    for piece in map(bytes.decode, stream):
        if piece == "\0":
            yield ("\n" * is_in_line + "\n<STREAMCMD:FLUSH>\n").encode()
            spaces, is_in_line = "", False
            continue
        output, at = [], 0
        while at < len(piece):
            found = (_REST_OF_SUPERBLANK if is_in_superblank else _BLANK_AND_UNIT).match(piece, at)
            assert found
            blank, unit = (found[0], None) if is_in_superblank else found.groups()
            is_in_superblank = found.end() == at or (is_in_superblank and not _ends_superblank(blank))
            at = found.end()
            if is_in_line or blank.strip(" \t") or len(spaces) > _REMEMBERED:
                output.append(spaces + blank)
                spaces, is_in_line = "", not blank.endswith("\n") if blank else is_in_line
            else:
                spaces += blank
            if unit is not None:
                output.append("\n" + _cohort(unit) if is_in_line else _cohort(unit))
                spaces, is_in_line = "", False
        yield "".join(output).encode()
    yield b"\n" * is_in_line


def _ends_superblank(text: str) -> bool:
    return text.endswith("]") and (len(text) - len(text[:-1].rstrip("\\"))) % 2 == 1

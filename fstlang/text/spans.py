"""Labelled spans of words, and the BIO labels that spell them."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from fstlang.base.host import public

NO_TAG = "+?"  # for a word that a tagger cannot tag
OUTSIDE = "O"
_OPENING, _CLOSING = "BSU", "ELSU"  # of the schemes BIO, BIOES and BILOU


@public
class Chunk(NamedTuple):
    """The words from `start` up to `end`, counted from 0."""

    label: str
    start: int
    end: int
    parts: tuple["Chunk", ...] = ()


def marks_spans(tags: Collection[str]) -> bool:
    inside = [tag for tag in tags if tag != OUTSIDE]
    is_shaped = all(len(tag) > 2 and tag[0] in "BIESLU" and tag[1] == "-" for tag in inside)
    return (is_shaped and bool(inside)) or {"B", "I", OUTSIDE} == set(tags)


def chunks_of(labels: Sequence[str]) -> list[Chunk]:
    """An I that continues nothing opens a span, as in the IOB1 scheme. A sentence with an untagged word has none."""
    chunks: list[Chunk] = []
    unfinished = None
    for at, label in enumerate(() if NO_TAG in labels else labels):
        name = label[2:]
        if OUTSIDE in (label, name):
            unfinished = None
            continue
        if name == unfinished and label[0] not in _OPENING:
            chunks[-1] = Chunk(name, chunks[-1].start, at + 1)
        else:
            chunks.append(Chunk(name, at, at + 1))
        unfinished = None if label[0] in _CLOSING else name
    return chunks


def labels_of(chunks: Iterable[Chunk], length: int) -> list[str]:
    labels = [OUTSIDE] * length
    for name, start, end, _ in chunks:
        ending = f"-{name}" if name else ""
        labels[start:end] = ["B" + ending] + ["I" + ending] * (end - start - 1)
    return labels


def as_bio(labels: Sequence[str], ignored: Collection[str] = ()) -> list[str]:
    """The same spans in valid BIO, whatever scheme they came in."""
    return labels_of((chunk for chunk in chunks_of(labels) if chunk.label not in ignored), len(labels))


def as_bioes(labels: Sequence[str]) -> list[str]:
    """BIO labels with the last word of each span marked: E, or S if it is the only one."""
    return [
        label if label == OUTSIDE or following[0] == "I" else "ES"[label[0] == "B"] + label[1:]
        for label, following in zip(labels, [*labels[1:], OUTSIDE], strict=True)
    ]


def in_bio(label: str) -> str:
    return label if label == OUTSIDE else "IB"[label[0] in _OPENING] + label[1:]


def opens(label: str) -> bool:
    return label[0] in _OPENING


def valid_steps(tags: Sequence[str]) -> list[list[bool]]:
    """Which label may follow which. After the last comes the edge of the sentence."""
    marks_ends = any(tag[0] in _CLOSING for tag in tags)

    def may_follow(before: str, label: str) -> bool:
        is_unfinished = before != OUTSIDE and before[0] not in _CLOSING
        if label == OUTSIDE or opens(label):
            return not (marks_ends and is_unfinished)
        return is_unfinished and before[1:] == label[1:]

    return [[may_follow(before, label) for label in (*tags, OUTSIDE)] for before in (*tags, OUTSIDE)]


def bracketed(words: Sequence[str], chunks: Iterable[Chunk]) -> str:
    """As in `[PER Pierre Vinken] will join`. The text's own square brackets and backslashes are escaped."""
    shown = [word.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") for word in words]
    for chunk in reversed(flattened(chunks)):
        shown[chunk.start] = f"[{chunk.label} {shown[chunk.start]}"
        shown[chunk.end - 1] += "]"
    return " ".join(shown)


def flattened(chunks: Iterable[Chunk]) -> list[Chunk]:
    """Each chunk, followed by those inside it."""
    found, pending = [], list(chunks)[::-1]
    while pending:
        found.append(pending.pop())
        pending += found[-1].parts[::-1]
    return found

"""Glossed words and sentences, and how they are laid out: in columns, in HTML, and for LaTeX's gb4e."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from fstlang.base.diagnostics import display_width, printable
from fstlang.base.host import public
from fstlang.base.markup import html_text, latex_text

UNKNOWN_GLOSS = "???"
MOST_OTHERS = 5
_GAP = "  "
_LABEL = re.compile(r"(?<![^\W_])[0-9]*[A-Z][A-Z0-9]*(?![^\W_])")


@public
class Morph(NamedTuple):
    form: str
    gloss: str


@public
class Gloss(NamedTuple):
    """One analysis of a word: `kaloja`, `kala+N+PL+PAR`, `kalo-ja`, `fish-PL.PAR`."""

    word: str
    analysis: str
    segments: str
    gloss: str
    morphs: tuple[Morph, ...]
    weight: float = 0.0

    def __str__(self) -> str:
        return str(self._alone())

    def _repr_html_(self) -> str:
        return self._alone().html()

    def _alone(self) -> "Interlinear":
        return Interlinear(((GlossedWord(self.word, (self,)),),))


@public
class GlossedWord(NamedTuple):
    """A word of a text, with all its glosses, best first, and the punctuation that stands beside it."""

    text: str
    glosses: tuple[Gloss, ...]
    before: str = ""
    after: str = ""


Words = tuple[GlossedWord, ...]


def _column(word: GlossedWord) -> tuple[str, str]:
    best = word.glosses[0] if word.glosses else None
    if best and not (word.before or word.after):
        return best.segments, best.gloss
    before, text, after = (part.replace("-", "\u2010") for part in (word.before, word.text, word.after))
    return before + (best.segments if best else text) + after, best.gloss if best else UNKNOWN_GLOSS * bool(text)


def _other_readings(words: Words) -> Iterator[str]:
    for text, glosses in {word.text: word.glosses for word in words if len(word.glosses) > 1}.items():
        if others := list(dict.fromkeys(f"{gloss.segments} {gloss.gloss}" for gloss in glosses))[1:]:
            more = f"; and {len(others) - MOST_OTHERS} more" * (len(others) > MOST_OTHERS)
            yield printable(f"{text} may also be: {'; '.join(others[:MOST_OTHERS])}{more}")


@lru_cache(1 << 16)
def _padded(above: str, below: str) -> tuple[str, str, int]:
    above, below = printable(above), printable(below)
    up, down = display_width(above), display_width(below)
    width = max(up, down)
    return above + " " * (width - up), below + " " * (width - down), width + len(_GAP)


def aligned_sentence(words: Words, width: int | None = None) -> str:
    """By rule 1, word under word. A sentence wider than `width` goes on in further pairs of lines."""
    parts: list[list[tuple[str, str, int]]] = [[]]
    used = 0
    for column in (_padded(*_column(word)) for word in words):
        if width and parts[-1] and used + column[2] - len(_GAP) > width:
            parts.append([])
            used = 0
        parts[-1].append(column)
        used += column[2]
    lines = (
        "".join(_GAP.join([column[:2][line] for column in part]).rstrip() + "\n" for line in (0, 1)) for part in parts
    )
    return "\n".join(lines) + "".join(f"  ({other})\n" for other in _other_readings(words))


@lru_cache(1 << 16)
def _latex_gloss(gloss: str) -> str:
    """Labels in capitals are set in small capitals, but not a first word of one letter, such as I."""
    text = latex_text(gloss)
    return _one_word(_LABEL.sub(lambda label: rf"\textsc{{{label[0].lower()}}}" if label.end() > 1 else label[0], text))


def _one_word(text: str) -> str:
    """gb4e splits its lines at spaces."""
    return text if text and " " not in text else f"{{{text}}}"


def latex_sentence(words: Words) -> str:
    columns = [(_one_word(latex_text(above)), _latex_gloss(below)) for above, below in map(_column, words)]
    above, below = (" ".join([column[line] for column in columns]) for line in (0, 1))
    others = "".join(f"% {other}\n" for other in _other_readings(words))
    return f"\\begin{{exe}}\n\\ex\n\\gll {above} \\\\\n     {below} \\\\\n{others}\\end{{exe}}\n"


def html_sentence(words: Words) -> str:
    columns = "".join(
        '<span style="display:inline-flex;flex-direction:column;margin:0 1em .5em 0;text-align:start">'
        f"<i><bdi>{html_text(above)}</bdi></i><span><bdi>{html_text(below)}</bdi></span></span>"
        for above, below in map(_column, words)
    )
    others = "".join(f'<div dir="auto"><small>{html_text(other)}</small></div>' for other in _other_readings(words))
    return f'<div class="interlinear"><div>{columns}</div>{others}</div>'


@public
class Interlinear(NamedTuple):
    """Glossed sentences. Each word is shown with its best gloss, and the others are noted under its sentence."""

    sentences: tuple[Words, ...]

    def __str__(self) -> str:
        return "\n".join(map(aligned_sentence, self.sentences)).removesuffix("\n")

    def latex(self) -> str:
        """An example for each sentence, for the package gb4e."""
        return "\n".join(map(latex_sentence, self.sentences))

    def html(self) -> str:
        return "".join(map(html_sentence, self.sentences))

    def _repr_html_(self) -> str:
        return self.html()


class Glossing(Protocol):
    """What a `Machine` asks of `text.glossing`, which lies above it."""

    def glosses(self, word: str, analyses: Sequence[tuple[str, float]]) -> list[Gloss]: ...
    def interlinear(self, text: str, best: int | None) -> Interlinear: ...

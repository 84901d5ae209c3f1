"""ARPA files: n-gram models as SRILM, KenLM and others exchange them."""

import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fstlang.base.diagnostics import FstlangError, Source, Span, shortened
from fstlang.base.symbols import nfc
from fstlang.language.loader import Loader, module_of_models
from fstlang.language.syntax import Module
from fstlang.models.ngram import limits
from fstlang.models.ngram.model import NgramModel
from fstlang.models.ngram.trie import MARKERS, Trie, trie_of_listed

NEVER = -99  # how the format writes the logarithm of zero
FOLDS_CASE = "# fold_case = true\n"  # a comment to other readers

_SIZE = re.compile(r"ngram +([0-9]{1,9}) *= *([0-9]{1,18})", re.IGNORECASE)
_LINE_HINT = "a line holds a log10 probability, the words, and perhaps a log10 back-off weight"


def write(model: NgramModel) -> bytes:
    trie = model.trie
    if spaced := next((word for word in trie.vocabulary if not word or re.search("[ \t\n\r]", word)), None):
        raise FstlangError(f"ARPA cannot hold the token `{spaced}`", hint="join its parts, with _ for example")
    sizes = [f"ngram {length}={size}\n" for length, size in enumerate(np.diff(trie.bounds).tolist()) if length]
    parts = ["".join([FOLDS_CASE if model.folds_case else "", "\\data\\\n", *sizes]).encode()]
    for length, texts in enumerate(trie.texts(), 1):
        level = trie.level(length)
        scores = np.maximum(model.log_probabilities[level], NEVER).tolist()
        if length < trie.order:
            rows = zip(scores, texts, np.maximum(model.backoffs[level], NEVER).tolist(), strict=True)
            lines = map("%.8g\t%s\t%.8g\n".__mod__, rows)
        else:
            lines = map("%.8g\t%s\n".__mod__, zip(scores, texts, strict=True))
        parts.append("".join([f"\n\\{length}-grams:\n", *lines]).encode())
    return b"".join([*parts, b"\n\\end\\\n"])


class _ArpaReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = (
            (index, text) for index, line in enumerate(source.text.split("\n")) if (text := line.strip(" \t"))
        )
        self.number_of: defaultdict[str, int] = defaultdict(count().__next__)
        self.numbers, self.places = array("i"), array("i")
        self.scores, self.backoffs = array("f"), array("f")

    def _next(self, wanted: str) -> tuple[int, str]:
        for found in self.lines:
            return found
        end = len(self.source.text.rstrip())
        raise FstlangError(f"the file ends before {wanted}", self.source.span(end, end), "it may have been cut short")

    def _expect(self, wanted: str, index: int, text: str) -> None:
        if text.lower() != wanted:
            hint = "an ARPA file has \\data\\, lines such as `ngram 1=20`, a section for each order, and \\end\\"
            raise FstlangError(f"expected {wanted}, found `{shortened(text)}`", self.source.line_span(index), hint)

    def read(self) -> list[int]:
        """Returns how many n-grams there are of each length."""
        if not any(text.lower() == "\\data\\" for _, text in self.lines):  # anything may stand before it
            hint = "an ARPA file has \\data\\ on a line of its own, before its n-grams"
            raise FstlangError("this file has no \\data\\ line", self.source.line_span(0), hint)
        declared: list[tuple[int, int]] = []
        index, text = self._next("its n-grams")
        while (size := _SIZE.fullmatch(text)) and int(size[1]) == len(declared) + 1 <= limits.MAX_ORDER:
            declared.append((int(size[2]), index))
            index, text = self._next("its n-grams")
        if not declared:
            self._expect("ngram 1=…", index, text)
        for length, (expected, declared_at) in enumerate(declared, 1):
            self._expect(f"\\{length}-grams:", index, text)
            before = len(self.scores)
            index, text = self._section(length)
            if (found := len(self.scores) - before) != expected:
                message = f"this line promises {expected:,} n-grams, and their section has {found:,}"
                raise FstlangError(message, self.source.line_span(declared_at), "the file may have lost some lines")
        self._expect("\\end\\", index, text)
        return [size for size, _ in declared]

    def _section(self, length: int) -> tuple[int, str]:
        """Returns the line that ends it."""
        number = self.number_of.__getitem__ if length == 1 else dict(self.number_of).__getitem__
        for index, text in self.lines:
            if text[0] == "\\":
                return index, text
            cells = text.replace("\t", " ").split(" ")
            if "" in cells:
                cells = list(filter(None, cells))
            try:
                score, backoff = float(cells[0]), float(cells[-1]) if len(cells) > length + 1 else 0
                if not (length < len(cells) <= length + 2 and score <= 0 and backoff < limits.MAX_BACKOFF):
                    raise ValueError
                self.numbers.extend(map(number, cells[1 : length + 1]))
            except (ValueError, KeyError):
                raise self._fault(self.source.line_span(index), cells, length) from None
            self.scores.append(score)
            self.backoffs.append(backoff)
            self.places.append(index)
        return self._next("\\end\\")

    def _fault(self, line: Span, cells: list[str], length: int) -> FstlangError:
        if not length < len(cells) <= length + 2:
            return FstlangError(f"this line does not hold a {length}-gram and its numbers", line, _LINE_HINT)
        for cell, most in zip([cells[0], *cells[length + 1 :]], (0, limits.MAX_BACKOFF - 1), strict=False):
            try:
                is_sound = float(cell) <= most
            except ValueError:
                return FstlangError(f"`{shortened(cell)}` is not a number", line.narrowed_to(cell), _LINE_HINT)
            if not is_sound:
                hint = f"give a log10 of {most} or less"
                return FstlangError(f"{cell} is out of range", line.narrowed_to(cell), hint)
        word = next(word for word in cells[1 : length + 1] if word not in self.number_of)
        return FstlangError(f"`{shortened(word)}` is not among the 1-grams", line.narrowed_to(word), "add it there")


def read(source: Source, name: str) -> NgramModel:
    reader = _ArpaReader(source)
    sizes = reader.read()
    if not sizes[0]:
        raise FstlangError("this model has no words", source.name, "its 1-grams are its vocabulary")
    lengths = np.repeat(np.arange(1, len(sizes) + 1, dtype=np.int32), sizes)
    words, numbers = _spellings(list(reader.number_of)), np.frombuffer(reader.numbers, np.int32)
    trie, nodes = trie_of_listed(words, numbers, lengths, len(sizes))
    last_row = np.zeros(trie.bounds[-1], np.int64)
    last_row[nodes] = np.arange(len(nodes))
    for row in np.flatnonzero(last_row[nodes] != np.arange(len(nodes)))[:1]:
        first, second = sorted(reader.places[at] for at in (row, last_row[nodes[row]]))
        raise FstlangError("this n-gram is listed twice", source.line_span(second), f"the first is on line {first + 1}")
    scores, backoffs = np.full(trie.bounds[-1], np.nan, np.float32), np.zeros(trie.bounds[-1], np.float32)
    scores[nodes], backoffs[nodes] = reader.scores, reader.backoffs
    scores[scores <= NEVER] = backoffs[backoffs <= NEVER] = -inf
    _fill_gaps(trie, scores, backoffs)
    backoffs, folds_case = backoffs[: trie.bounds[-2]].copy(), source.text.startswith(FOLDS_CASE)
    return NgramModel(name, trie, scores, backoffs, folds_case=folds_case, is_split_elsewhere=True)


def _spellings(words: list[str]) -> list[str]:
    """In normal form, except where that would make one word of two."""
    taken, spellings = set(words), []
    for word in words:
        normal = word.lower() if word.isupper() and word.lower() in MARKERS else nfc(word)
        spellings.append(word if normal in taken else normal)
        taken.add(normal)
    return spellings


def _fill_gaps(trie: Trie, scores: NDArray[np.float32], backoffs: NDArray[np.float32]) -> None:
    """A pruned model may lack a context or a suffix of an n-gram. Each gets the score that backing off gives it."""
    scores[0] = 0
    for length in range(1, trie.order + 1):
        gaps = trie.bounds[length] + np.flatnonzero(np.isnan(scores[trie.level(length)]))
        scores[gaps] = np.minimum(backoffs[trie.parents[gaps]] + scores[trie.suffixes[gaps]], 0) if length > 1 else -inf


def read_module(paths: Sequence[Path], loader: Loader) -> Module:
    if loader.bytes_of(paths[0]).startswith(b"mmap lm "):
        hint = "give the ARPA file that it was built from"
        raise FstlangError("this is KenLM's binary format, not ARPA", str(paths[0]), hint)
    name = re.sub(r"^[\W\d_]+|\W", "", paths[0].name.partition(".")[0]) or "Main"
    return module_of_models(paths[0], [read(loader.text_of(paths[0]), name)])

"""A machine as the analyser or the generator of an Apertium pipeline."""

from functools import partial

from fstlang.fst.lookup.scanner import CaselessLookup
from fstlang.fst.table import Side
from fstlang.fst.transducer import Transducer
from fstlang.text.analysis import TagSet, tag_name
from fstlang.text.entries import Entries, Scanning, warn_of_long_match
from fstlang.text.streams._apertium import Analyser, Generator
from fstlang.text.streams.feeding import Stage
from fstlang.text.streams.syntax import escaped, runs_in, stream_reading, stream_tag, unescaped

FOLDED = b"\xff"  # marks a result that read a capital as a small letter; no UTF-8 holds it


class _Spelling:
    """The stream's spelling of a machine's symbols, and the reverse."""

    def __init__(self, transducer: Transducer, reads: Side) -> None:
        self.entries = Entries(transducer, reads, lenient=False)
        self._tag_set = TagSet(symbol for symbol in transducer.long_symbols if tag_name(symbol) != symbol)
        self._tags = {stream_tag(tag): tag for tag in sorted(self._tag_set.declared, key=lambda tag: tag[0] == "<")}
        has_whole_tags = self._tags or transducer.word_letters is not None  # lttoolbox never spells one out
        signs = set() if has_whole_tags or not self.entries.are_all else {"+", "<"} & transducer.table.label_of.keys()
        self.has_spelt_out_tags, self._begins_tags_with_plus = bool(signs), signs == {"+"}

    def of_symbol(self, symbol: str) -> str:
        return stream_tag(symbol) if symbol in self._tag_set.declared else escaped(symbol)

    def own_tag(self, tag: str) -> str:
        return self._tags.get(tag) or unescaped("+" + tag[1:-1] if self._begins_tags_with_plus else tag)

    def results(self, best: int | None, mark: bytes, text: str) -> list[tuple[bytes, int]]:
        """Of a word, or of a reading in the stream's spelling, as the kernel takes them."""
        if self.entries.reads == "upper":
            text = "".join(self.own_tag(run) if at % 2 else unescaped(run) for at, run in enumerate(runs_in(text)))
        found = self.entries.weighted(text, best)
        exact = set(self.entries.exact.texts(text, best)) if mark and found else set()
        return [((b"" if r in exact else mark) + self._written(r).encode(), round(w * 1e6)) for r, w in found]

    def _written(self, result: str) -> str:
        return escaped(result) if self.entries.reads == "upper" else stream_reading(self._tag_set.runs(result))


def analyser(
    transducer: Transducer, best: int | None = None, *, restore_case: bool = False, weights: bool = False
) -> Stage:
    spelling, is_lttoolbox = _Spelling(transducer, "lower"), transducer.word_letters is not None
    mark = FOLDED if restore_case and is_lttoolbox else b""

    def make(lookup: CaselessLookup, has_all_results: bool) -> Analyser:
        writes_paths = has_all_results and not spelling.has_spelt_out_tags
        scanner = lookup.scanner(spelling.of_symbol, mark)
        kernel = Analyser(scanner, partial(spelling.results, best, mark), writes_paths, best or 0, weights)
        kernel.restores_case, kernel.is_lttoolbox = restore_case, is_lttoolbox
        kernel.marks_folding, kernel.recases_all = bool(mark), not is_lttoolbox
        return kernel

    def feed(stream: bytes, is_last: bool, kernel: Analyser) -> tuple[bytes, int, int]:
        kernel.scanner.has_given_up = False
        answer = kernel.feed(stream, is_last)
        if kernel.scanner.has_given_up:
            warn_of_long_match()
        return answer

    scanning = Scanning(spelling.entries, make)
    return lambda stream, is_last: scanning(partial(feed, stream, is_last))


def generator(transducer: Transducer, best: int | None = None, *, marks: bool = True, keep_tags: bool = False) -> Stage:
    spelling = _Spelling(transducer, "upper")

    def make(lookup: CaselessLookup, has_all_results: bool) -> Generator:
        forms = partial(spelling.results, best, FOLDED)
        kernel = Generator(lookup.scanner(escaped, FOLDED), forms, has_all_results, best or 0, False)
        kernel.marks_folding = True
        kernel.spelling_of, kernel.shows_marks, kernel.keeps_tags = spelling.own_tag, marks, keep_tags
        return kernel

    scanning = Scanning(spelling.entries, make)
    return lambda stream, is_last: scanning(lambda kernel: kernel.feed(stream, is_last))

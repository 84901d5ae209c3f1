"""Post-generation: the contractions and elisions between words, such as `~de ~le` to `du`.

The leftmost longest entry is replaced, wherever it starts and ends. The end of a match that the entry leaves as it is
was only its context, and is read again. Each start is sought at most LOOKAHEAD characters on, so time is linear.
"""

import re
from functools import lru_cache
from itertools import takewhile

from fstlang.base.diagnostics import FstlangError
from fstlang.base.symbols import nfd
from fstlang.fst.table import Side
from fstlang.fst.transducer import Transducer
from fstlang.text.entries import Entries, Scanning
from fstlang.text.streams.syntax import BLANK, WORDBOUND_BLANK, escaped, unescaped

MARK = "~"
LOOKAHEAD = 200  # characters
_REMEMBERED = 1 << 15
_END = "\uffff"  # no entry goes on over it
_CLOSING = "[[/]]"
_WORD = r"(?:[^\s\\\[]++|\\.)*+"
_WORD_AND_GAP = re.compile(rf"({_WORD})((?:\s++|{BLANK})++)", re.DOTALL)
_WHOLE = re.compile(rf"(?:{_WORD}(?:\s++|{BLANK})++)*+({_WORD})", re.DOTALL)
_OPENING = re.compile(rf"(?:[^\[]|(?:{BLANK})(?!\Z))*+({WORDBOUND_BLANK})\Z", re.DOTALL)


def side_with_marks(transducer: Transducer) -> Side:
    """A dictionary has no tags by which to tell its sides apart, but it takes away more marks than it writes."""
    table = transducer.table
    if (mark := table.label_of.get(MARK)) is None:
        return "lower"
    arcs = [arc for state in range(table.states) for arc in table.leaving(state)]
    return "upper" if sum((arc[0] == mark) - (arc[1] == mark) for arc in arcs) > 0 else "lower"


class PostGenerator:
    def __init__(self, transducer: Transducer) -> None:
        self._entries = Entries(transducer, side_with_marks(transducer), lenient=False)
        if not self._entries.are_all:
            hint = 'list what it changes, with the letters that follow, as in "an":"~a" " " [aeiou]'
            raise FstlangError(f"{transducer.name} takes any letter, so it is no post-generator", hint=hint)
        self._scanning = Scanning(self._entries, lambda lookup, _: lookup.scanner())
        self._longest = lru_cache(_REMEMBERED)(self._longest_entry)
        self._replacement = lru_cache(_REMEMBERED)(self._replacement_of)
        firsts = {symbol[0] for symbol in self._entries.lookup.symbols_read() if self._longest(symbol)}
        firsts |= {MARK, *(nfd(first)[0] for first in firsts)}
        self._start = re.compile(f"[{re.escape(''.join(sorted(firsts)))}]", re.IGNORECASE)

    def _longest_entry(self, text: str) -> int:
        return self._scanning(lambda scanner: scanner.longest_prefix(text))

    def _replacement_of(self, match: str) -> tuple[str, int]:
        """What is written for a match, and how many of its characters that stands for."""
        output = self._entries.weighted(match, 1)[0][0]
        ends = zip(reversed(match[1:]), reversed(output), strict=False)
        context = len(list(takewhile(lambda pair: pair[0].lower() == pair[1].lower(), ends)))
        changed, kept = output[: len(output) - context], output[len(output) - context :]
        # Letters that join the end of a changed word take that word's case: `~de ~El` is `del`.
        joined = "".join(takewhile(str.isalpha, kept)) if changed[-1:].isalpha() else ""
        joining = len(joined)
        first, second, *_ = *filter(str.isalpha, match), "", ""
        if first.isupper() and second.isupper():
            changed, joined = changed.upper(), joined.upper()
        elif first.isupper():
            changed = re.sub(r"[^~]", lambda c: c[0].upper(), changed, count=1)
        if not match.startswith(joined, len(match) - context):
            changed, context = changed + joined, context - joining
        return changed, len(match) - context

    def feed(self, stream: bytes, is_last: bool) -> tuple[bytes, int, int]:
        text = stream.decode()
        whole = _WHOLE.match(text)
        assert whole
        pairs: list[tuple[str, str]] = _WORD_AND_GAP.findall(text, 0, whole.start(1))
        if is_last:
            pairs.append((whole[1], ""))
        elif pairs and not text.endswith("\n", 0, whole.start(1)):
            pairs.pop()  # its gap may go on
        pieces = [word + gap for word, gap in pairs]
        done, written = 0, pieces.copy()
        for index in [index for index, (word, _) in enumerate(pairs) if self._start.search(word)]:
            if index >= done and (done := self._rewrite(pairs, index, written, is_last)) < 0:
                del pieces[index:], written[index:]
                break
        if pieces and not is_last and (opening := _OPENING.match(pairs[len(pieces) - 1][1])):
            # It belongs to the next word, and may be merged with those of later ones.
            pieces[-1], written[-1] = pieces[-1].removesuffix(opening[1]), written[-1].removesuffix(opening[1])
        answered = len("".join(pieces).encode())
        return "".join(written).encode(), answered, answered if is_last and whole.end() < len(text) else -1

    def _rewrite(self, pairs: list[tuple[str, str]], first: int, written: list[str], is_last: bool) -> int:
        """Write a word and those that matches tie to it. Return the index after them, or -1 if more text must come."""
        text, last, at, output = unescaped(pairs[first][0]), first, 0, []
        while found := self._start.search(text, at):
            output.append(text[at : found.start()])
            at, following = found.start(), last
            ahead = text[at : at + LOOKAHEAD]
            while (length := self._longest(ahead)) < 0:
                following += 1
                if len(ahead) >= LOOKAHEAD or (following == len(pairs) and is_last):
                    ahead += _END
                elif following == len(pairs):
                    return -1
                else:
                    ahead += " " + unescaped(pairs[following][0][: 2 * LOOKAHEAD])
            replacement, length = self._replacement(ahead[:length]) if length else (ahead[0], 1)
            output.append(replacement)
            while at + length > len(text):
                last += 1
                text, length, at = unescaped(pairs[last][0]), at + length - len(text) - 1, 0
            at += length
        words = escaped("".join([*output, text[at:]]).replace(MARK, ""))
        if last == first:
            written[first] = words + pairs[first][1]
        else:
            _join(words, [gap for _, gap in pairs[first : last + 1]], first, written)
        return last + 1


def _join(words: str, gaps: list[str], first: int, written: list[str]) -> None:
    """The gaps fill the spaces that are left, and the others follow. All the wordbound blanks become one."""
    *inner, after = gaps
    bound = []
    for index, gap in enumerate(inner):
        inner[index] = gap = gap.removeprefix(_CLOSING)
        if opening := _OPENING.match(gap):
            bound.append(opening[1][2:-2])
            inner[index] = gap[: opening.start(1)]
    is_closed = any(gap.startswith(_CLOSING) for gap in gaps)
    before = ""
    if bound:
        earlier = re.search(rf"(?<!\\)({WORDBOUND_BLANK})\Z", written[first - 1]) if first else None
        if earlier and earlier[1] != _CLOSING:
            bound.insert(0, earlier[1][2:-2])
            written[first - 1] = written[first - 1][: earlier.start()]
        before = f"[[{'; '.join(bound)}]]"
    head, *others = words.split(" ")
    spaces = inner + [" "] * len(others)
    joined = head + "".join([space + word for space, word in zip(spaces, others, strict=False)])
    spare = "".join([gap for gap in inner[len(others) :] if gap != " "])
    written[first : first + len(gaps)] = [""] * len(gaps)
    written[first + len(inner)] = before + joined + _CLOSING * is_closed + spare + after.removeprefix(_CLOSING)

"""lttoolbox's binaries: the letters of words, the tags, a list of pairs of symbols, and a machine for each section.

All is numbers of one to four bytes. A letter is its code point, and a tag is a negative number.
"""

from typing import get_args

import numpy as np

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.algebra.rational import concat_unoptimized, union_unoptimized
from fstlang.fst.algebra.relations import invert
from fstlang.fst.atoms import NOTHING, numbered, string
from fstlang.fst.sections import Section, section_flag
from fstlang.fst.table import SIDES, ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.notations.machines._lttoolbox import Reader

MAGIC, _MACHINE_MAGIC = b"LTTB", b"LTTD"
_WEIGHTED = 1  # the one feature of a machine
_WILDCARDS = {"<ANY_CHAR>", "<ANY_TAG>"}
_TAGS_IN_TEXT = 0.1  # the share of its tags that an analyser may also read


def dictionary_in(data: bytes, name: str) -> Transducer:
    """The side that lt-proc reads is the upper one. Damage raises ValueError or LookupError."""
    reader = Reader(data)

    def features(magic: bytes, known: int) -> int:
        if not data.startswith(magic, reader.at):
            return 0
        reader.at += len(magic) + 8
        if reader.at > len(data):
            raise ValueError
        if (found := int.from_bytes(data[reader.at - 8 : reader.at])) > known:
            hint = "write it as a .att file with lt-print -H"
            raise FstlangError("this binary is damaged, or has features that lttoolbox 3.7 lacks", name, hint)
        return found

    def text() -> str:
        """Some versions write a character past U+FFFF as two surrogates."""
        characters = reader.numbers(reader.count()).decode("utf-32-le", "surrogatepass")
        if "\0" in characters:
            raise ValueError
        return characters.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")

    features(MAGIC, 0)
    letters = text()
    tags = [f"<{text()}>" for _ in range(_counted(reader, "tags", name))]
    codes, places = np.unique(np.frombuffer(reader.numbers(2 * reader.count()), np.int32), return_inverse=True)
    symbols = [tags[-code - 1] if code < 0 else _letter(code) for code in (codes - len(tags)).tolist()]
    alphabet, label_of = numbered(symbols)
    pairs = np.array([label_of[symbol] for symbol in symbols], np.int32)[places]
    sections: dict[Section, list[ArcTable]] = {}
    for _ in range(_counted(reader, "sections", name)):
        kind = text().rpartition("@")[2]
        table = ArcTable(alphabet, reader.machine(pairs, bool(features(_MACHINE_MAGIC, _WEIGHTED))))
        sections.setdefault(kind if kind in get_args(Section) else "standard", []).append(table)  # type: ignore[arg-type]
    if not data.startswith(MAGIC) and (reader.at < len(data) or not sections):
        raise ValueError
    if _WILDCARDS.intersection(alphabet):
        raise FstlangError("this is a dictionary for lsx-proc, whose wildcards cannot be read", name)
    parts = [
        table if section == "standard" else concat_unoptimized(string([section_flag(section)]), table)
        for section, tables in sections.items()
        for table in tables
    ]
    return Transducer(optimize(union_unoptimized(parts)) if parts else NOTHING, word_letters=letters)


def _counted(reader: Reader, what: str, name: str) -> int:
    if (count := reader.count()) > limits.MAX_LTTOOLBOX_NAMES:
        raise limits.LimitError(f"this binary has more than the limit of {limits.MAX_LTTOOLBOX_NAMES:,} {what}", name)
    return count


def _letter(code: int) -> str:
    return chr(code).encode().decode() if code else ""  # a surrogate is damage


def upright(table: ArcTable) -> ArcTable:
    """An analyser inverted. A generator, a post-generator and a bilingual dictionary stay as they are."""
    read, written = (
        sum(label >= table.flags_end and len(table.symbol(label)) > 1 for label in labels)
        for labels in map(table.labels_on, SIDES)
    )
    return invert(table) if read < _TAGS_IN_TEXT * written else table

"""Tables of pairs of words, and the symbols that their sides are made of."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fstlang.base.diagnostics import FstlangError, Report, Source, Span
from fstlang.base.symbols import nfd
from fstlang.io.sheets import SPACE, SheetDialect
from fstlang.io.table_numbers import is_number
from fstlang.io.tables import Schema, read_table
from fstlang.models.ngram.count_table import counts_in
from fstlang.models.transliterator.limits import MAX_SYMBOLS

PAIRS = Schema(
    {
        "upper": r"upper|source|input|word|native|spelling|orthography|graphemes?",
        "lower": r"lower|target|output|latin|roman(i[sz](ed|ation))?|translit(eration)?|pronunciation|phone(me)?s|ipa",
        "count": r"counts?|freq(uency)?|times",
        "note": r"note|comment",
    },
    header="upper, lower, count",
    hint="a row holds a word, a tab and what it becomes, and perhaps a tab and a count",
    dialect=SheetDialect(";, "),
    needs=("upper", "lower"),
)
_SAY_SPACED = "give the transliterator the setting spaced = true"
_SHORT_SYMBOLS = re.compile(r"\S{1,4}(?: +\S{1,4})+")
_HANGUL = re.compile("[가-힣]+")
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")


class WordPair(NamedTuple):
    upper: str
    lower: str
    times: float


def symbols_of(text: str, *, spaced: bool = False) -> list[str]:
    """A mark and a Korean jamo are symbols of their own, since most syllables are too rare to learn."""
    return text.split() if spaced else list(_HANGUL.sub(lambda syllables: nfd(syllables[0]), text))


def read_pairs(source: Source, *, spaced: bool) -> list[WordPair]:
    """With `spaced`, the file may be laid out as CMUdict is: `word(2) W ER D # note`."""
    table, report = read_table(source, PAIRS).without_title(), Report()
    filled = table.filled_columns()
    is_by_spaces = table.body.separator == SPACE
    rows = [list(filter(None, table.body.cells(row))) for row in range(len(table.body) if is_by_spaces else 0)]
    long_rows = [at for at, row in enumerate(rows) if row[2:] and not is_number(row[2])]
    if not (spaced or table.headings) and 2 * len(long_rows) > len(rows):
        message = "most rows are a word and several symbols, as in a pronouncing dictionary"
        raise FstlangError(message, table.body.place(long_rows[0]), _SAY_SPACED)
    if spaced and is_by_spaces:
        uppers, lowers = [row[0] for row in rows], [" ".join(row[1:]).partition(" #")[0] for row in rows]
        numbers = [""] * len(rows)
    else:
        if table.headings:
            table.refuse_cells_in(table.beyond_header(), report)
        else:
            table.refuse_cells_in(filled[3:], report)
        positions = (
            [*table.positions("upper", "lower"), table.find("count")] if table.headings else [*filled, None, None]
        )
        uppers, lowers, numbers = (table.column(at) or [""] * len(table.body) for at in positions[:3])
    if not any(uppers) or not any(lowers) or (not any(numbers) and len(lowers) > 1 and all(map(is_number, lowers))):
        raise FstlangError("this table has only one side of each pair", table.body.place(0), PAIRS.hint)
    pairs = []
    for row, (upper, lower, count) in enumerate(zip(uppers, lowers, counts_in(table, numbers, report), strict=True)):
        if spaced:
            upper, lower = _VARIANT.sub("", upper), " ".join(lower.split())
        if not (upper and lower):
            report.error("this row lacks one side of its pair", table.body.place(row), PAIRS.hint, "malformed row")
        elif max(len(upper), lower.count(" ") + 1 if spaced else len(lower)) > MAX_SYMBOLS:
            message = f"this pair is too long to align: the limit is {MAX_SYMBOLS} symbols on each side"
            report.error(message, table.body.place(row), "give words, not sentences", "malformed row")
        elif count or not numbers[row]:
            pairs.append(WordPair(upper, lower, count or 1))
    report.raise_errors()
    if not pairs:
        raise FstlangError("every count in this table is 0", source.name, PAIRS.hint)
    return pairs


def warn_of_spaces(pairs: Sequence[WordPair], place: Span | str | None, report: Report, *, spaced: bool) -> None:
    """A space that is learned as a letter may be left out or doubled, which gives symbols that do not exist."""
    sides = [("upper", [pair.upper for pair in pairs], f"swap the columns, and {_SAY_SPACED}")]
    sides += [("lower", [pair.lower for pair in pairs], _SAY_SPACED)]
    for side, forms, hint in () if spaced else sides:
        if sum(1 for form in forms if _SHORT_SYMBOLS.fullmatch(form)) >= 0.8 * len(forms):
            message = f"nearly every {side} form is short symbols between spaces, but they are learned letter by letter"
            report.warn(message, place, hint)

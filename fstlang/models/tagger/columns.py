"""Column files: one word a line, and an empty line after each sentence."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence

from fstlang.base.diagnostics import FstlangError, Source, did_you_mean
from fstlang.base.symbols import nfc
from fstlang.io.sheets import SheetRow
from fstlang.models.tagger.corpus import Columns, TaggedSentence
from fstlang.text.spans import OUTSIDE, marks_spans

WORD_HEADINGS = ("word", "token", "form", "words", "tokens")
TAG_HEADINGS = ("tag", "label", "pos", "upos", "xpos", "ner", "chunk", "entity", "bio", "iob", "tags", "labels")
MOST_TITLE_LINES = 5
LEAST_ROWS_TO_JUDGE = 20
MOST_FULL_STOPS = 10

_METADATA = re.compile(r'"?#\s*[\w.-]+( \w+)? ?[=:] |"?# new(doc|par)\b')
_SENTENCE_HEADING = re.compile(r"sent(ence)?[ _.-]?(#|id|idx|no|nr|num|number)?")
_SEPARATOR_LINE = re.compile(r'"?sep=[,;\t|]"?\n')
_QUOTED = re.compile(r'"(?:[^"]|"")+"')


def read_columns(source: Source, chosen: Columns, usual: Columns) -> list[TaggedSentence]:
    """`usual` stands in for what is not chosen, if the file has all of those columns."""
    headings, blocks = _table(source)
    if not blocks:
        return []
    rows = [row for block in blocks for row in block]
    width = len(rows[0].cells)
    names = {*headings, *(str(at + 1) for at in range(width))}
    if not all(name.lower() in names for name in (*usual.tags, usual.word) if name):
        usual = Columns()
    tag_columns, word_column = chosen.tags or usual.tags, chosen.word or usual.word
    is_numbered = width > 2 and all(block[0].cells[0] in ("0", "1") for block in blocks)
    is_numbered = is_numbered and all(row.cells[0].isdigit() for row in rows)
    word = next((at for at, name in enumerate(headings) if name in WORD_HEADINGS), int(is_numbered))
    word = _column(word_column, headings, width) if word_column else word
    if not chosen.tags and str(word + 1) in tag_columns:
        tag_columns = ()
    tags = [_column(name, headings, width) for name in tag_columns] or [_tag_column(rows, headings, word, is_numbered)]
    if word in tags:
        raise FstlangError(f"column {word + 1} holds the words", hint="name another, or set word_column too")
    for row in rows:
        if not row.cells[word] or not all(row.cells[at] for at in tags):
            missing = "tag" if row.cells[word] else "word"
            raise FstlangError(f"this line has no {missing}", source.line_span(row.line), "fill in the empty cell")
    _check_labels(source, rows, tags)
    if width == 2 and not headings and not word_column:
        _check_order(source, rows)
    lemma = headings.index("lemma") if "lemma" in headings else None
    sentences = [sentence for block in blocks for sentence in _sentences(block, headings, is_numbered)]
    if len(sentences) == 1:
        _check_is_one_sentence(source, rows, word)
    return [
        TaggedSentence(
            [row.cells[word] for row in sentence],
            [" ".join([row.cells[at] for at in tags]) for row in sentence],
            None if lemma is None else [row.cells[lemma] for row in sentence],
        )
        for sentence in sentences
    ]


def _check_is_one_sentence(source: Source, rows: list[SheetRow], word: int) -> None:
    """Sorting or filtering in a spreadsheet drops the empty rows."""
    ends = [row.line for row in rows if row.cells[word] in (".", "!", "?", "。")]
    if len(ends) > MOST_FULL_STOPS:
        message = f"this file is one sentence of {len(rows):,} words, with {len(ends):,} full stops"
        raise FstlangError(message, source.line_span(ends[0]), "leave an empty line after each sentence")


def _sentences(block: list[SheetRow], headings: list[str], is_numbered: bool) -> list[list[SheetRow]]:
    """A table without empty lines may name each sentence, in all its rows or the first, or number its words afresh."""
    column = next((at for at, name in enumerate(headings) if _SENTENCE_HEADING.fullmatch(name)), None)
    sentences = [block[:1]]
    for row in block[1:]:
        first = sentences[-1][0].cells
        if column is not None:
            is_new = row.cells[column] not in ("", first[column])
        else:
            is_new = is_numbered and row.cells[0] == first[0] != sentences[-1][-1].cells[0]
        if is_new:
            sentences.append([])
        sentences[-1].append(row)
    return sentences


def _check_order(source: Source, rows: list[SheetRow]) -> None:
    """Any text has more kinds of words than of tags."""
    words, tags = (len({row.cells[at] for row in rows}) for at in (0, 1))
    if len(rows) >= LEAST_ROWS_TO_JUDGE and tags > 2 * words:
        message = f"the tags seem to come first: column 1 has {words:,} different values, and column 2 has {tags:,}"
        raise FstlangError(message, source.name, "set word_column to 2, or to 1 if the words do come first")


def _column(name: str, headings: list[str], width: int) -> int:
    numbers = [str(at + 1) for at in range(width)]
    if name not in numbers and name.lower() not in headings:
        choices = f"give a number from 1 to {width}" + (f", or one of {', '.join(headings)}" if headings else "")
        raise FstlangError(f"this file has no column {name}", hint=did_you_mean(name, headings, choices))
    return numbers.index(name) if name in numbers else headings.index(name.lower())


def _tag_column(rows: list[SheetRow], headings: list[str], word: int, is_numbered: bool) -> int:
    others = [at for at in range(is_numbered, len(rows[0].cells)) if at != word]
    others = [at for at in others if headings and headings[at] in TAG_HEADINGS] or others
    if len(others) == 1 or [at for at in others if marks_spans({row.cells[at] for row in rows})] == [word + 1]:
        return others[0] if len(others) == 1 else word + 1
    choices = ", ".join(f"{at + 1} ({rows[0].cells[at]})" for at in others)
    raise FstlangError("cannot tell which column holds the tags", hint=f"set column to one of {choices}")


def _check_labels(source: Source, rows: list[SheetRow], columns: list[int]) -> None:
    """Among labels of spans, one of another shape is a slip, which would turn them all into plain tags."""
    counts = Counter(row.cells[columns[0]] for row in rows)
    strays = {tag for tag in counts if tag != OUTSIDE and not marks_spans([tag])}
    is_bio = OUTSIDE in counts and any(tag.startswith("B-") for tag in counts)
    if len(columns) == 1 and is_bio and strays and sum(counts[tag] for tag in strays) * 4 < counts.total():
        row = next(row for row in rows if row.cells[columns[0]] in strays)
        label, hint = row.cells[columns[0]], "the other labels are O, B-TYPE and I-TYPE"
        raise FstlangError(f"`{label}` is no BIO label", source.line_span(row.line), did_you_mean(label, counts, hint))


def _is_header(cells: list[str]) -> bool:
    names = {cell.lower() for cell in cells}
    return not names.isdisjoint(WORD_HEADINGS) and not names.isdisjoint(TAG_HEADINGS)


def _splitter(lines: Sequence[str]) -> Callable[[str], list[str]]:
    """By tabs if most lines have one; or else by the separator of a spreadsheet; or else by spaces."""
    filled = [line for line in lines if line.strip(" \t,;") and not line.startswith(("# ", '"# '))]
    # In `word Case=Nom|Number=Sing` the sign is inside a cell: a separator follows the first word, or stands in it.
    shapes = {"\t": r".*\S *\t", **{sign: rf"\s*\S+ *[{sign}] *\S" for sign in ";,|"}}
    counts = {sign: sum(bool(re.match(shape, line)) for line in filled) for sign, shape in shapes.items()}
    in_header = [sign for sign in shapes if filled and _is_header(filled[0].split(sign))]
    separator = next((sign for sign, count in counts.items() if count * 2 > len(filled) or sign in in_header), " ")
    if separator == " ":
        return lambda line: re.split(" +|\t", line.strip(" \t"))

    def split(line: str) -> list[str]:
        cells = [cell.strip(" ") for cell in line.split(separator)]
        if '"' not in line:
            return cells
        if separator != "\t":
            return [cell.strip(" ") for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        # Between tabs a quote mark is a word like any other, unless a spreadsheet has plainly put it there.
        are_all_quoted = all(_QUOTED.fullmatch(cell) for cell in cells if cell)
        is_quoted = [_QUOTED.fullmatch(cell) and (are_all_quoted or '""' in cell[1:-1]) for cell in cells]
        return [
            cell[1:-1].replace('""', '"') if quoted else cell for cell, quoted in zip(cells, is_quoted, strict=True)
        ]

    return split


def _table(source: Source) -> tuple[list[str], list[list[SheetRow]]]:
    """The headings in lower case, if there are any, and the rows of each sentence, all of one width."""
    lines = nfc(source.text).split("\n")
    first = 1 if _SEPARATOR_LINE.match(source.text) else 0
    split = _splitter(lines[first : first + 1000])
    rows = []
    for index, line in enumerate(lines[first:], first):
        if not _METADATA.match(line):
            try:
                cells = split(line)
            except csv.Error as error:
                raise FstlangError(f"cannot read this line: {error}", source.line_span(index)) from None
            while cells and not cells[-1]:
                cells.pop()
            rows.append(SheetRow(index, [] if cells[:1] == ["-DOCSTART-"] else cells))
    headings: list[str] = []
    for at, row in enumerate(rows[: 2 * MOST_TITLE_LINES]):
        if _is_header(row.cells) and not headings:
            headings, rows = [cell.lower() for cell in row.cells], rows[at + 1 :]
    widths = Counter(len(row.cells) for row in rows if row.cells and not row.cells[0].startswith("#"))
    width = len(headings) or max(2, *(common for common, _ in widths.most_common(1)), 0)
    blocks: list[list[SheetRow]] = [[]]
    for row in rows:
        # Between tabs, cells cannot slip into the wrong column, so further ones such as notes may come and go.
        is_ragged = min(len(row.cells), width) > 2 and "\t" in lines[row.line]
        if len(row.cells) == width or is_ragged or (headings and 1 < len(row.cells) < width):
            blocks[-1].append(row)
        elif not row.cells:
            blocks += [[]] * bool(blocks[-1])
        elif blocks[-1] or not re.match(r'"?#( |$)', lines[row.line]):
            message = f"this line has {len(row.cells)} column{'s' * (len(row.cells) > 1)}, and should have {width}"
            hint = "give each word its tag, and leave an empty line between sentences; a comment starts with `# `"
            raise FstlangError(message, source.line_span(row.line), hint)
    widest = max([width, *(len(row.cells) for block in blocks for row in block)])
    for block in blocks:
        for row in block:
            row.cells.extend([""] * (widest - len(row.cells)))
    return headings + [""] * (widest - len(headings)) * bool(headings), [block for block in blocks if block]

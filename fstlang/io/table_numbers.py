"""Numbers in a column, with the marks for decimals and thousands that spreadsheets of any country write."""

import re
from collections.abc import Collection

from fstlang.base.diagnostics import FstlangError, Report, shortened
from fstlang.io.sheets import Sheet

_PLAIN = re.compile(r"[-+−]?(?:[0-9]+(?:([.,])[0-9]*)?|([.,])[0-9]+)(?:[eE][-+]?[0-9]+)?")
_GROUPED = re.compile(r"[-+−]?[1-9][0-9]{0,2}([,. '’\xa0\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?")
_WHOLE_NUMBER = re.compile(r"[0-9]{1,15}(?:\.0|(?:\.[0-9]+)?[eE]\+0[0-9])")


def as_whole_numbers(cells: list[str]) -> list[str]:
    """A column of nothing but 1.0, 9.0 or 1E+01, as programs write classes, reads 1, 9 and 10. Any other stays."""
    if not _WHOLE_NUMBER.fullmatch(next(filter(None, cells), "")):
        return cells
    written = set(cells) - {""}
    if not all(_WHOLE_NUMBER.fullmatch(cell) and float(cell).is_integer() for cell in written):
        return cells
    return list(map({"": "", **{cell: str(int(float(cell))) for cell in written}}.__getitem__, cells))


def is_number(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell) or _GROUPED.fullmatch(cell))


def is_decimal(cell: str) -> bool:
    return bool(_PLAIN.fullmatch(cell)) and not cell.lstrip("-+−").isdigit()


def _meanings(cells: Collection[str], *, are_counts: bool) -> dict[str, bool]:
    """Whether the mark in 1,234 or 1.234 is for decimals, as far as the other cells tell."""
    meanings = {} if are_counts else {".": True}
    has_decimals = has_whole = False
    for cell in cells:
        plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
        if plain and not grouped and (mark := plain[1] or plain[2]):
            has_decimals = True
            # Among counts a stray half says little, but 0.125 is written just as 1.234 is.
            if not are_counts or len(cell.partition(mark)[2]) >= 3:
                meanings[mark] = True
        elif bool(plain) != bool(grouped):
            has_whole = True
    return {".": False, ",": False} if are_counts and has_whole and not has_decimals else meanings


def _value(cell: str, meanings: dict[str, bool]) -> float:
    plain, grouped = _PLAIN.fullmatch(cell), _GROUPED.fullmatch(cell)
    if plain and grouped:
        if grouped[1] not in meanings:
            name, hint = {",": "comma", ".": "point"}[grouped[1]], f"write {cell.replace(grouped[1], '')}"
            message = f"cannot tell whether the {name} in {cell} is for thousands or for decimals"
            raise FstlangError(message, hint=f"{hint}, or {cell.replace(',', '.')}0")
        grouped = None if meanings[grouped[1]] else grouped
    elif not plain and not grouped:
        raise ValueError
    return float((cell.replace(grouped[1], "") if grouped else cell).replace(",", ".").replace("−", "-"))


def read_numbers(
    sheet: Sheet, cells: list[str], report: Report, *, shown: str, least: float, most: float, hint: str
) -> list[float]:
    """There is a cell for each row of the sheet. An empty one gives 0, and so does one that is reported.

    `shown` is how a message names a cell, which goes in its braces. Numbers from 0 up are taken for counts.
    """
    values, faults = {"": 0.0}, {}
    others = []
    for cell in set(cells) - {""}:
        if cell.isascii() and cell.isdigit() and float(cell) <= most:
            values[cell] = float(cell)
        else:
            others.append(cell)
    meanings = _meanings({*values, *others}, are_counts=least == 0) if any(map(_GROUPED.fullmatch, others)) else {}
    for cell in others:
        try:
            if least <= (value := _value(cell, meanings)) <= most:
                values[cell] = value
            else:
                faults[cell] = (
                    f"{shown.format(shortened(cell))} is not a number from {least:g} to the limit of {most:g}",
                    hint,
                )
        except ValueError:
            faults[cell] = f"{shown.format(shortened(cell))} is not a number", hint
        except FstlangError as error:
            faults[cell] = error.diagnostics[0].message, error.diagnostics[0].hint
    for row, cell in enumerate(cells) if faults else ():
        if cell in faults:
            report.error(faults[cell][0], sheet.place(row, cell), faults[cell][1], "malformed row")
    return [values.get(cell, 0.0) for cell in cells]

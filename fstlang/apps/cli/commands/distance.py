"""`fstlang distance`."""

import sys

import click

from fstlang.apps.cli.options import Command, format_option, input_encoding_option
from fstlang.apps.cli.reports import table_text
from fstlang.apps.cli.streams import answer_each_line, checked_arguments, json_line, numbered_blocks, tsv_line
from fstlang.base.diagnostics import FstlangError
from fstlang.base.limits import MAX_WEIGHT
from fstlang.models.distance import alignment as edits
from fstlang.models.distance.tables import alignment_rows, cost_text, table_rows


def _cost(_context: click.Context, _parameter: click.Parameter, cost: float | None) -> float | None:
    if cost is not None and not 0 <= cost <= MAX_WEIGHT:
        raise click.BadParameter(f"give a number from 0 to {MAX_WEIGHT:g}")
    return cost


def _cost_options(command: Command) -> Command:
    for name, default, purpose in (
        ("transpose", None, "Allow swapping two neighbours, at this cost."),
        ("substitute", 1.0, "The cost of replacing a letter.  [default: 1]"),
        ("delete", 1.0, "The cost of leaving out a letter of SOURCE.  [default: 1]"),
        ("insert", 1.0, "The cost of adding a letter of TARGET.  [default: 1]"),
    ):
        command = click.option(f"--{name}", type=float, default=default, metavar="COST", callback=_cost, help=purpose)(
            command
        )
    return command


@click.command()
@click.argument("pair", nargs=-1, metavar="[SOURCE TARGET]")
@_cost_options
@click.option("--words", is_flag=True, help="Edit whole words, not letters.")
@click.option("--table", is_flag=True, help="Show the table and the alignment, as a terminal does anyway.")
@format_option()
@input_encoding_option
def distance(
    pair: tuple[str, ...], words: bool, table: bool, output_format: str, input_encoding: str, **costs: float | None
) -> None:
    """Find the minimum edit distance. With no arguments, read pairs from standard input, with a tab between the two.

    \b
      fstlang distance intention execution --substitute 2 --table
      fstlang distance mlik milk --transpose 1
    """
    if len(pair) not in (0, 2):
        raise click.UsageError("give two strings, or none to read pairs from standard input")

    def answer(source: str, target: str) -> str:
        first, second = (source.split(), target.split()) if words else (source, target)
        if output_format == "tsv" and not table:
            return tsv_line(source, target, cost_text(edits.distance(first, second, **costs)))
        if output_format == "json":
            return _json(source, target, edits.align(first, second, **costs), table)
        return _text(edits.align(first, second, **costs))

    if pair:
        sys.stdout.write(answer(*checked_arguments(pair)))
    else:
        for block in numbered_blocks(input_encoding):
            answer_each_line(block, lambda line: answer(*_pair_in(line)) if line.strip() else "")


def _pair_in(line: str) -> list[str]:
    cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split()
    if len(cells) < 2 or any(cells[2:]):
        raise FstlangError("this line is not a pair", hint="put one tab between two strings")
    return cells[:2]


def _json(source: str, target: str, alignment: edits.Alignment, with_table: bool) -> str:
    steps = [step._asdict() for step in alignment.steps]
    found = {"source": source, "target": target, "distance": alignment.distance, "alignment": steps}
    return json_line({**found, "table": alignment.table.tolist()} if with_table else found)


def _text(alignment: edits.Alignment) -> str:
    parts = [table_text(rows(alignment), "text").rstrip("\n") for rows in (table_rows, alignment_rows)]
    return "\n\n".join([*filter(None, parts), f"distance {cost_text(alignment.distance)}\n"])

"""Models that are written out: the tables of an HMM, and the weights of features."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from fstlang.base.diagnostics import FstlangError, Report, Span, did_you_mean
from fstlang.models.tagger import limits
from fstlang.models.tagger.hmm.model import ANY_WORD, TOLERANCE, HiddenMarkovModel
from fstlang.models.tagger.linear.features import BEYOND_THE_EDGE, AttributeSources, Features, Template
from fstlang.models.tagger.linear.model import LinearTagger
from fstlang.models.tagger.profile import Profile
from fstlang.models.tagger.sources.lines import LineCell, LineItem, Lines
from fstlang.models.tagger.sparse import EDGE, Sparse, transition_matrix

Rows = dict[str, tuple[Span, dict[str, LineCell]]]


def _state(item: LineItem) -> str:
    return EDGE if item.is_sign("#") else item.text


def _word(item: LineItem) -> str:
    return ANY_WORD if item.is_sign("*") else item.text


def _add_cells(
    row: dict[str, LineCell], cells: Iterable[LineCell], key: Callable[[LineItem], str], report: Report
) -> None:
    for cell in cells:
        if row.setdefault(key(cell.item), cell) is not cell:
            report.error(f"{cell.item.span.text} is in this row twice", cell.item.span, "keep one")


def _rows(lines: Lines, section: str, key: Callable[[LineItem], str], report: Report) -> Rows:
    """A row may go on in another line that starts with the same name."""
    rows: Rows = {}
    for cells, span in lines.get("start", []) if section == "transitions" else []:
        _add_cells(rows.setdefault(EDGE, (span, {}))[1], cells, key, report)
    for (name, cells), _ in lines.get(section, []):
        _add_cells(rows.setdefault(_state(name), (name.span, {}))[1], cells, key, report)
    return rows


def _probabilities(rows: Rows, section: str, report: Report, unnormalized: bool) -> dict[str, dict[str, float]]:
    for name, (span, cells) in rows.items():
        for cell in cells.values():
            if not 0 <= cell.number <= 1:
                report.error(f"{cell.span.text} is no probability", cell.span, "give a number from 0 to 1")
                break
        else:
            if abs((total := math.fsum(cell.number for cell in cells.values())) - 1) > TOLERANCE and not unnormalized:
                what = f"the row {name} of the {section}" if name else "the row start"
                hint = "the probabilities of a row sum to 1; a third can be written 1/3"
                if section == "emissions" and total < 1:
                    hint = f"give the rest to all other words, with: * {1 - total:.6g}"
                hint += "; to take the rows as they are, write unnormalized after the tagger's name"
                report.error(f"{what} sums to {total:.6g}, not 1", span, hint)
    return {name: {key: cell.number for key, cell in cells.items()} for name, (_, cells) in rows.items()}


def _check_known(rows: Rows, states: Collection[str], report: Report, *, cells_too: bool) -> None:
    named = [(name, span) for name, (span, _) in rows.items()]
    named += [(name, cell.item.span) for _, cells in rows.values() for name, cell in cells.items() if cells_too]
    for name, span in named:
        if name not in states and (name != EDGE or not cells_too):
            hint = did_you_mean(name, states, "each state has a row in transitions")
            report.error(f"there is no state {name or '#'}", span, hint)


def written_hmm(
    profile: Profile, lines: Lines, owner: Span, symbols: tuple[str, ...], *, unnormalized: bool
) -> HiddenMarkovModel:
    report = Report()
    transitions, emissions = _rows(lines, "transitions", _state, report), _rows(lines, "emissions", _word, report)
    if not (states := tuple(name for name in transitions if name != EDGE)):
        hint = "add a section such as: transitions { Healthy: Healthy 0.7  Fever 0.3 }, or name a corpus"
        raise FstlangError(f"{profile.name} has no transitions", owner, hint)
    check_tag_count(states, owner)
    report.raise_errors()
    _check_known(transitions, states, report, cells_too=True)
    _check_known(emissions, states, report, cells_too=False)
    steps = _probabilities(transitions, "transitions", report, unnormalized)
    emitted = _probabilities(emissions, "emissions", report, unnormalized)
    if profile.method == "markov":
        emitted = {state: {state: 1} for state in states}
        steps.setdefault(EDGE, dict.fromkeys(states, 1 / len(states)))
    elif EDGE not in steps:
        report.error(f"{profile.name} has no start", owner, f"add a section such as: start {{ {states[0]} 1 }}")
    for state in states:
        if state not in emitted:
            report.error(f"the state {state} emits nothing", transitions[state][0], "give it a row in emissions")
    report.raise_errors()
    return HiddenMarkovModel.from_tables(replace(profile, tags=states), steps, emitted, symbols)


def written_linear(
    profile: Profile, lines: Lines, sources: AttributeSources, owner: Span, *, greedy: bool
) -> LinearTagger:
    report = Report()
    templates: dict[Template, int] = {}
    rows: dict[tuple[int, Sequence[str]], dict[str, LineCell]] = {}
    for (template, items, cells), _ in lines["weights"]:
        values = tuple("" if not item else BEYOND_THE_EDGE if item.is_sign("#") else item.text for item in items)
        row = rows.setdefault((templates.setdefault(template, len(templates)), values), {})
        _add_cells(row, cells, lambda item: item.text, report)
    transitions = _rows(lines, "transitions", _state, report)
    tags = tuple(dict.fromkeys([*profile.tags, *(tag for row in rows.values() for tag in row)]))
    if not rows:
        raise FstlangError(f"{profile.name} has no weights", owner, 'add a line such as: word = "race": NN 0.8')
    check_tag_count(tags, owner)
    _check_known(transitions, tags, report, cells_too=True)
    for row in (*rows.values(), *(cells for _, cells in transitions.values())):
        for cell in row.values():
            if not abs(cell.number) <= limits.MAX_FEATURE_WEIGHT:
                message = f"a weight must lie within the limit of ±{limits.MAX_FEATURE_WEIGHT}"
                report.error(message, cell.span, "weights are logarithms, so 20 already settles the matter")
    report.raise_errors()
    number_of = {tag: number for number, tag in enumerate(tags)}
    steps = transition_matrix(tags, {b: {t: c.number for t, c in row.items()} for b, (_, row) in transitions.items()})
    listed = [(at, number_of[tag], cell.number) for at, row in enumerate(rows.values()) for tag, cell in row.items()]
    features, weights = Features.of(list(templates), sources, rows), Sparse.of(len(rows), *zip(*listed, strict=True))
    return LinearTagger.of(replace(profile, tags=tags), features, weights, steps, greedy=greedy)


def check_tag_count(tags: Collection[str], place: Span, most: int = limits.MAX_TAGS) -> None:
    if len(tags) > most:
        hint = "is this the right column? An HMM takes the most tags"
        raise FstlangError(f"there are {len(tags):,} tags, and the limit for this method is {most:,}", place, hint)

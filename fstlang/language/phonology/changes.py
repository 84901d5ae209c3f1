"""A bundle on the right of a change: each segment becomes the one that differs from it in just those features."""

from collections.abc import Iterable, Mapping

from fstlang.base.diagnostics import FstlangError, Report, listed
from fstlang.language.phonology.nodes import Bundle
from fstlang.language.phonology.variables import Setting, value_of


def changed_segments(olds: Iterable[str], bundle: Bundle, setting: Setting) -> list[tuple[str, str]]:
    for item in (item for item in bundle.items if item.is_denied):
        raise FstlangError("a change must say which value a feature gets", item.span, "write = in place of !=")
    values = {item.feature: value_of(item, setting) for item in bundle.items}
    results = {old: bundle.system.changed(old, values) for old in olds}
    if faulty := [old for old, found in results.items() if len(found) != 1]:
        report = Report()
        for several in (False, True):
            if alike := [old for old in faulty if bool(results[old]) == several]:
                report.add(_no_single_result(alike, results[alike[0]], bundle, values))
        report.raise_errors()
    return [(old, new) for old, [new] in results.items()]


def _no_single_result(olds: list[str], found: list[str], bundle: Bundle, values: Mapping[str, str]) -> FstlangError:
    """Of the first of some segments that have the same trouble."""
    system, old = bundle.system, olds[0]
    names = {key: system.features[key].name for key in values}
    items = (f"{value}{names[k]}" if system.is_binary(k) else f"{names[k]} = {value}" for k, value in values.items())
    change = f"[{', '.join(items)}]"
    others = f" (and so it is with {listed(olds[1:])})" if olds[1:] else ""
    if not system.is_segment(old):
        fault = f"{listed(found)} all are" if found else "no segment is"
        hint = "name features enough for one segment; for every one of them, write: apply A:B"
        return FstlangError(f'"{old}" has no features to keep, and {fault} {change}{others}', bundle.span, hint)
    if found:
        hint = "add a feature that tells them apart; `only` keeps a chart to the segments of one language"
        return FstlangError(f"{change} makes several segments of {old}: {listed(found)}{others}", bundle.span, hint)
    hint = f"leave {old} out of the left side, or declare the segment that it becomes"
    if nearest := system.nearest(old, values):
        hint = f"the nearest is {nearest[0]}, which also differs in {listed(nearest[1])}; change that too, or {hint}"
    return FstlangError(f"{change} makes no segment of {old}{others}", bundle.span, hint)

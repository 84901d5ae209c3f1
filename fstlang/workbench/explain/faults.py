"""What a candidate derivation asks of the grammar and does not get, in words, and how likely each is as a cause."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from fstlang.base.symbols import Flag
from fstlang.fst.algebra.directions import ONE_WAY
from fstlang.fst.algebra.flags import Setting, after_flag
from fstlang.fst.table import Side
from fstlang.workbench.explain.explanation import DerivationStep
from fstlang.workbench.explain.neighbours import with_spaces_shown
from fstlang.workbench.explain.pair_rules import broken_rules
from fstlang.workbench.explain.stems import is_letter, listings
from fstlang.workbench.paths import Form, SymbolPath, between, spelt, text_of, unreserved
from fstlang.workbench.structure import Component

# How far from a word of the grammar each kind of fault leaves the input.
REMOVED, FLAG, RULE, ORDER, STEM = 0.5, 1, 2, 4, 8
CONDITION = 1.25
FURTHER_FAULT = 4

_SIDES: tuple[tuple[Side, str], ...] = (("upper", "lemma"), ("lower", "form"))


class Fault(NamedTuple):
    distance: float
    text: str
    # For a rule that gives another form: what to put before and after "X comes out as Y", where that is so.
    around_outcome: tuple[str, str] | None = None
    mends: int = 1  # how many things it names
    is_of_cell: bool = False  # an ending is on the wrong stem, so the true derivation must say what the cell gives


class PlacedFlag(NamedTuple):
    flag: Flag
    name: str
    place: str
    reads: Side = "upper"


def distance_of(faults: Sequence[Fault]) -> float:
    return sum(fault.distance + FURTHER_FAULT for fault in faults) - FURTHER_FAULT if faults else 0


def _shown(form: Form) -> str:
    """With plain flags, since the rules of a script see them."""
    return "".join(unreserved(form)) or "ε"


def _pair(upper: Form, lower: Form) -> str:
    above, below = (text_of(form) or "ε" for form in (upper, lower))
    return above if above == below else f"{above} : {below}"


def preferred(preference: Component, others: Iterable[str], upper: Form, lower: Form) -> Fault:
    rivals = ", ".join(other or "ε" for other in others)
    return Fault(REMOVED, f"{preference.name} ({preference.place}) prefers {rivals} to {_pair(upper, lower)}")


def left_out(part: Component, upper: Form, lower: Form, objections: int) -> Fault:
    """An intersection picks a class out of many words, so that to be outside one says less than to be subtracted."""
    distance = 1.5 + RULE * objections if part.details["keeps"] and objections else REMOVED
    return Fault(distance, f"{part.title} ({part.place}) leaves out {_pair(upper, lower)}")


def _edits(first: Form, second: Form) -> int:
    blocks = SequenceMatcher(None, first, second, autojunk=False).get_matching_blocks()
    return len(first) + len(second) - 2 * sum(block.size for block in blocks)


def line_at_work(rule: Component, before: Form) -> Component | None:
    """The line with a condition that changes this form, if there is one."""
    lines = (line for line in rule.variants if line.details["holds"])
    return next((line for line in lines if not between(unreserved(before), line.table, None).is_acceptor), None)


def _by_a_condition(rule: Component, before: Form, wanted: Form, results: Sequence[Form]) -> Fault | None:
    if list(results) == [before]:
        lines = (line for line in rule.variants if not line.details["holds"])
        line = next((line for line in lines if not between(unreserved(before), line.table, wanted).is_empty), None)
        how = line and line.details["limit"].replace("if ", "only if ", line.details["limit"].startswith("if "))
    else:
        line = line_at_work(rule, before) if wanted == before else None
        how = line and line.details["limit"]
    if not line:
        return None
    text = f"the rule {rule.name} ({line.place}) applies {how}"
    return Fault(CONDITION, text, (f"{text}, so ", ""))


def wrong_result(stage: Component, before: Form, wanted: Form, results: Sequence[Form]) -> Fault:
    """`results` are some of what the stage truly makes of `before`."""
    kind = "" if stage.kind != "rule" else "the rule " if stage.details["has_own_name"] else "a rule of "
    who = f"{kind}{stage.title} ({stage.place})"
    if stage.kind == "twolevel":
        return _broken_pair_rules(stage, before, wanted, has_result=bool(results))
    if not results:
        keeps_letters = list(filter(is_letter, before)) == list(filter(is_letter, wanted))
        distance = REMOVED if before == wanted else RULE - 0.5 if keeps_letters else STEM + 1
        return Fault(distance, f"{who} does not let through {_shown(before)}")
    if fault := _by_a_condition(stage, before, wanted, results):
        return fault
    result = min(results, key=lambda form: _edits(form, wanted))
    if list(results) == [before]:
        text = f"{who} does not apply to {_shown(before)}"
        return Fault(RULE + 0.5, text, (f"{text}, so ", ""))
    text = f"{who} turns {_shown(before)} into {_shown(result)}" + (
        f", not {_shown(wanted)}" if wanted != before else ""
    )
    if result != before and _edits(before, wanted) + _edits(wanted, result) == _edits(before, result):
        return Fault(RULE, text, (f"{who} applies, so ", ""))
    return Fault(RULE + 0.25, text, (f"{text}, so ", ""))


def _broken_pair_rules(block: Component, before: Form, wanted: Form, *, has_result: bool) -> Fault:
    if not (broken := broken_rules(block, before, wanted)):
        pair = f"{text_of(before)} to {text_of(wanted)}"
        text = f"the rules of {block.name} ({block.place}) have no pairs that take {pair}"
        return Fault(STEM if has_result else RULE + 2, text)
    rules = f"the rule{'s' if len(broken) > 1 else ''} {' and '.join(broken)}"
    distance = RULE + FURTHER_FAULT * (len(broken) - 1)
    if not has_result:
        text = f"no surface form of {text_of(before)} satisfies all two-level rules: {text_of(wanted)} breaks {rules}"
        return Fault(distance - 0.5, text, mends=len(broken))
    text = f"{text_of(before)} : {text_of(wanted)} would break {rules}"
    return Fault(distance, text, ("", f"; {text_of(wanted)} would break {rules}"), len(broken))


def _written(use: PlacedFlag) -> str:
    flag = use.flag._replace(feature=use.flag.feature.rstrip("'"))
    if not use.place.rpartition(":")[0].lower().endswith((".fstl", ">")):
        return flag.symbol[1:]
    function = {"P": "set", "N": "set", "R": "require", "D": "forbid", "C": "clear", "U": "unify"}.get(flag.operator)
    return f"{function}({flag.feature}{f' = {flag.value}' if flag.value else ''})" if function else flag.symbol[1:]


def failing_flags(uses: Iterable[PlacedFlag]) -> Iterator[Fault]:
    """After one that fails, the others are judged as if it were not there."""
    settings: dict[str, Setting] = {}
    set_at: dict[str, str] = {}
    for use in uses:
        feature = use.flag.feature
        if (following := after_flag(use.flag, settings)) is not None:
            if following.get(feature) != settings.get(feature):
                set_at[feature] = use.place
            settings = following
        elif (feature, use.flag.value) == (ONE_WAY, "only"):
            way, never = ("parse", "generated") if use.reads == "upper" else ("generate", "parsed")
            yield Fault(FLAG, f"the entry at {use.place} has only = {way}, so it is never {never}")
        elif feature == ONE_WAY:
            does, omits = ("writes", "reads") if use.flag.value == "RL" else ("reads", "writes")
            yield Fault(FLAG, f"{use.name} ({use.place}) {does} this spelling, but never {omits} it")
        else:
            now = settings.get(feature)
            state = f"is {'' if now[1] else 'not '}{now[0]}, from {set_at[feature]}" if now else "is not set"
            name = feature.rstrip("'")
            yield Fault(FLAG, f"the flag {_written(use)} in {use.name} ({use.place}) fails: {name} {state}")


def _morpheme(step: DerivationStep, side: Side) -> str:
    read, other = (step.before, step.after) if side == "upper" else (step.after, step.before)
    return f"{text_of(read) or text_of(other)} ({step.name}, {step.place})"


def misplaced(earlier: Sequence[DerivationStep], later: Sequence[DerivationStep], side: Side) -> Fault | None:
    """The entries before and after a jump. What may follow an entry can depend on all that came before it."""
    distance = ORDER + 0.1 * (len(earlier) + len(later))
    if not earlier:
        return Fault(distance + 5, f"no word begins with {_morpheme(later[0], side)}") if later else None
    beginning = "".join(text_of(step.before if side == "upper" else step.after) for step in earlier[:-1])
    last = _morpheme(earlier[-1], side) + (f", which follows {beginning}" if beginning else "")
    if not later:
        return Fault(distance, f"the word cannot end after {last}")
    # A second stem is a less likely reading than a misplaced ending.
    is_stem = any(sum(map(is_letter, step.before)) > 2 for step in later)
    return Fault(distance + 5 if is_stem else distance, f"{_morpheme(later[0], side)} cannot follow {last}")


def missing_entry(lexicon: Component, entry: SymbolPath, noun: str, lexicons: Sequence[Component]) -> Fault | None:
    """A stem is said to be missing only if no lexicon at all has it. None if only its attributes keep it out."""
    if lexicon.source and any(text_of(entry.form(side)) in lexicon.source.values[name] for side, name in _SIDES):
        return None
    stem = "".join(symbol for symbol in spelt(entry.upper) if is_letter(symbol) or symbol.isdigit())
    needed, shown = (text_of(entry.upper), text_of(entry.lower)), with_spaces_shown(stem)
    distance = STEM + 0.01 * len(stem)
    found = sorted(listings(stem, lexicons), key=lambda it: (it.lexicon.name != lexicon.name, it[1:3] != needed))
    if not found:
        return Fault(distance, f"there is no {noun} {shown} in {lexicon.name} ({lexicon.heading})")
    other, upper, lower, line = found[0]
    listed, place = _pair((with_spaces_shown(upper),), (with_spaces_shown(lower),)), f"{other.file}:{line}"
    if other.name != lexicon.name:
        text = f"{listed} is listed in {other.name} ({place}), but not in {lexicon.name} ({lexicon.heading})"
    elif (upper, lower) != needed:
        text = f"{lexicon.name} lists {listed} ({place}), but not {_pair(entry.upper, entry.lower)}"
    else:
        text = f"{lexicon.name} lists {listed} ({place}), but not with the flags and continuation of {lexicon.place}"
    return Fault(distance - 3 if len(stem) > 2 else distance, text)  # a short stem may be listed by chance

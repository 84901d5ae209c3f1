"""Random machines, and their relations worked out the slow and obvious way."""

from itertools import product

from hypothesis import strategies as st

from fstlang.base.symbols import EPSILON, FIRST_SYMBOL, IDENTITY, UNKNOWN, Flag
from fstlang.fst.algebra.optimization import trim
from fstlang.fst.atoms import numbered
from fstlang.fst.table import NOT_FINAL, ArcTable

UNIVERSE = "abxyz"  # machines name a and b at most; three strangers are enough to tell "same" from "different"
FLAGS = [
    Flag(*parts).symbol for parts in ("PFu", "PFv", "NFu", "RFu", "RF", "DFu", "DF", "CF", "UFu", "UFv", "PGu", "EFG")
]


@st.composite
def machines(draw, *, cyclic=False, acceptor=False, weighted=True, is_open=True, flags=False, most_states=4):
    symbols = draw(st.sets(st.sampled_from("ab"), min_size=0 if is_open else 1))
    alphabet, label_of = numbered([*symbols, *(FLAGS if flags else ())])
    labels = [EPSILON, *(label_of[symbol] for symbol in sorted(symbols))]
    pairs = [(label, label) for label in labels] if acceptor else list(product(labels + [UNKNOWN] * is_open, repeat=2))
    pair = st.sampled_from([*pairs, *[(IDENTITY, IDENTITY)] * is_open])
    if flags:
        pair |= st.sampled_from([(label_of[flag], label_of[flag]) for flag in FLAGS])
    weight = st.sampled_from([0, 0, 0.5, 1, 2] if weighted else [0])
    states = draw(st.integers(1, most_states))
    rows = []
    for state in range(states):
        targets = range(0 if cyclic else state + 1, states)
        arcs = (
            st.lists(st.tuples(pair, st.sampled_from(targets), weight), min_size=1, max_size=3)
            if targets
            else st.just([])
        )
        rows.append([(*sides, target, cost) for sides, target, cost in draw(arcs)])
    finals = {states - 1: draw(weight), **draw(st.dictionaries(st.integers(0, states - 1), weight, max_size=2))}
    return trim(ArcTable.from_rows(alphabet, rows, finals))


def passes(flag, settings):
    """The settings after a flag, or None. A setting is "+v", "-v" or absent."""
    operator, feature, value = flag
    now = settings.get(feature)
    if operator in "PNC":
        return {**settings, feature: {"P": "+" + value, "N": "-" + value, "C": None}[operator]}
    if operator == "U":
        clashes = now == "-" + value or (now is not None and now[0] == "+" and now != "+" + value)
        return None if clashes else {**settings, feature: "+" + value}
    if operator == "E":
        return settings if now == settings.get(value) else None
    is_so = now == "+" + value if value else now is not None
    return settings if is_so == (operator == "R") else None


def relation(table, longest=8, universe=UNIVERSE):
    """Each (upper, lower) over the universe, with neither side longer than `longest`, and its least weight."""
    strangers = [symbol for symbol in universe if symbol not in table.alphabet]

    def texts(label):
        return [""] if label == EPSILON else strangers if label < FIRST_SYMBOL else [table.symbol(label)]

    best = {(0, "", "", ()): 0.0}
    pending = list(best)
    for here in pending:
        state, upper, lower, settings = here
        for up, down, target, weight in table.leaving(state):
            after = dict(settings)
            if FIRST_SYMBOL <= up < table.flags_end:
                after = passes(Flag.parse(table.symbol(up)), after)
                steps = [] if after is None else [("", "")]
            elif up == down != EPSILON and up < FIRST_SYMBOL:
                steps = [(a, b) for a, b in product(strangers, repeat=2) if (a == b) == (up == IDENTITY)]
            else:
                steps = product(texts(up), texts(down))
            for a, b in steps:
                there = target, upper + a, lower + b, tuple(sorted(after.items()))
                if max(len(there[1]), len(there[2])) <= longest and best[here] + weight < best.get(there, NOT_FINAL):
                    best[there] = best[here] + weight
                    pending.append(there)
    return lightest(
        ((upper, lower), cost + float(table.finals[state])) for (state, upper, lower, _), cost in best.items()
    )


def lightest(weighted_keys):
    found = {}
    for key, weight in weighted_keys:
        if weight < found.get(key, NOT_FINAL):
            found[key] = weight
    return found


def words(letters, longest):
    return ["".join(word) for length in range(longest + 1) for word in product(letters, repeat=length)]

"""Token patterns with their twins for Python's re, over sentences whose words have one-letter tags."""

import re

from hypothesis import strategies as st

# Ours, and the same for re.
ATOMS = [("A", "A"), ("B", "B"), ("C", "C"), (".", "[ABC]"), ("~A", "[BC]"), ('"b"', "B"), ("(~A & ~B)", "C")]
ATOMS += [("in(Pair)", "(?:AB|C)"), ('re"[ab]"', "[AB]")]
PAIR = 'define Pair = "a b" | "c"\n'


def grown(inner):
    joined = st.tuples(inner, st.sampled_from([" ", "|"]), inner)
    repeated = st.tuples(inner, st.sampled_from(["*", "+", "?", "{2}", "{1,2}", "{2,}"]))
    return joined.map(
        lambda t: (f"({t[0][0]}{t[1]}{t[2][0]})", f"(?:{t[0][1]}{t[1].strip()}{t[2][1]})")
    ) | repeated.map(lambda t: (f"({t[0][0]}){t[1]}", f"(?:{t[0][1]}){t[1]}"))


patterns = st.recursive(st.sampled_from(ATOMS), grown, max_leaves=3)
sides = st.just(("", "")) | patterns
contexts = st.lists(
    st.tuples(st.sampled_from(["", "#"]), sides, sides, st.sampled_from(["", "#"])), min_size=1, max_size=2
)
texts = st.lists(st.text("ABC", min_size=1, max_size=7), min_size=1, max_size=4)


def written(places):
    return ", ".join(f"{start} {left[0]} _ {right[0]} {end}" for start, left, right, end in places)


def holds(places, text, first, last):
    return any(
        re.search(f"{start}{left[1]}$", "#" + text[:first]) and re.match(right[1] + end, text[last:] + "#")
        for start, left, right, end in places
    )

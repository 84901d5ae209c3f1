"""Whatever `explain` says of a random grammar is tried: mend just what it names, and the word must get through."""

import re
from itertools import islice
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from workbench.generated import STEMS, Grammar

from fstlang.fst.algebra.paths import best_pairs
from fstlang.models.explaining import explain
from fstlang.workbench.explain.words import NO_CAUSE

PLACE = r"\(g\.fstl:(\d+)\)"
seeds = st.integers(0, 10**9)


def model_of(build):
    return build.compiler.model(build.chosen)


def results(build, text, side):
    return (model_of(build).parser if side == "lower" else model_of(build).generator).texts(text, 1000)


def pairs_of(build):
    return [pair[:2] for pair in islice(best_pairs(model_of(build).table), 2000)]


def with_stem(line, stem):
    mark = "{1}" * ("{1}" in line.text)
    return f'{line.text} | "{stem}":"{stem}{mark}"'


def mends_for(fault, grammar, build):
    """New texts by line, after checking what the fault says besides."""
    lines = grammar.numbered
    if said := re.search(r"(\S+) comes out as ([^\s;]+)", fault):
        assert model_of(build).generates(*said.groups()) or said[2] in results(build, said[1], "lower")
    if said := re.fullmatch(rf"there is no (?:stem|entry) (\S+) in (\w+) {PLACE}", fault):
        assert not any(said[1] in line.entries for line in grammar.lines)
        assert lines[int(said[3])].name == said[2]
        return {int(said[3]): with_stem(lines[int(said[3])], said[1])}
    if said := re.fullmatch(rf"(\w+)(?: : \S+)? is listed in \w+ {PLACE}, but not in \w+ {PLACE}", fault):
        assert said[1] in lines[int(said[2])].entries
        assert said[1] not in lines[int(said[3])].entries
        return {int(said[3]): with_stem(lines[int(said[3])], said[1])}
    if re.search("cannot follow|cannot end after|no word begins with", fault):
        return {number: line.relaxed for number, line in lines.items() if line.kind in ("concat", "prefer", "sets")}
    number = int(re.search(PLACE, fault)[1])
    kinds = {"prefers": "prefer", "leaves out": "sets", "the flag": "flag", "the rule": "rule", "let through": "filter"}
    assert lines[number].kind == next(kind for words, kind in kinds.items() if words in fault)
    return {number: lines[number].relaxed}


def mended(grammar, build, cause):
    texts = {}
    for fault in cause.split("; and "):
        for number, text in mends_for(fault, grammar, build).items():
            is_again = number in texts and grammar.numbered[number].kind == "stems"
            texts[number] = f"{texts[number]} | {text.partition('=')[2]}" if is_again else text
    return grammar.build(texts)


def check_what_is_known(cause, text, strings):
    if said := re.fullmatch(r"nothing begins with (.+)", cause):
        assert text.startswith(said[1])
        assert not any(string.startswith(said[1]) for string in strings)
    elif said := re.fullmatch(r"(?:(.+) cannot follow|it cannot end after) (.+); what can follow is (.+)", cause):
        assert text.startswith(said[2] + (said[1] or ""))
        following = {re.match(r"\+.|.|", s.removeprefix(said[2]))[0] for s in strings if s.startswith(said[2])} - {""}
        assert following == set(said[3].split(", ")) - {"nothing"}
        assert said[1] not in following
    elif not text:
        assert cause == "the grammar has no empty word"
    else:
        assert (cause, strings) == ("the grammar has no words at all", [])


def near_misses(grammar, random):
    """Pairs of the grammar with one demand taken away, or with one more stem; and a few with a piece doubled."""
    for number, line in random.sample(list(grammar.numbered.items()), min(4, len(grammar.lines))):
        text = with_stem(line, random.choice([*STEMS, "zuz"])) if line.kind == "stems" else line.relaxed
        pairs = pairs_of(grammar.build({number: text}))[:60]
        for upper, lower in random.sample(pairs, min(2, len(pairs))):
            yield line.kind, upper, lower
            if random.random() < 0.2:
                yield "", upper + upper[-2:], lower + lower[-1:]


@given(seeds)
def test_every_cause_is_true(seed):
    grammar = Grammar(random := Random(seed), depth=random.randint(1, 3))
    build = grammar.build()
    pairs = pairs_of(build)
    for kind, upper, lower in near_misses(grammar, random):
        side, text = random.choice([("lower", lower), ("lower", lower), ("upper", upper)])
        explanation, found = explain(build, text, side=side), results(build, text, side)
        context = f"{grammar}\n{explanation}"
        assert explanation.accepted == bool(found), context
        if found:
            titles = {derivation.title.split(" <-> ")[side == "upper"] for derivation in explanation.derivations}
            assert titles == set(found) or len(found) > 10, context
            assert all(derivation.steps for derivation in explanation.derivations), context
        elif NO_CAUSE in explanation.notes:
            assert kind not in ("prefer", "flag", "filter", "stems", "rule"), context
            check_what_is_known(explanation.cause, text, [pair[side == "lower"] for pair in pairs])
        elif said := re.match(r"the grammar has no tag (\S+);", explanation.cause):
            assert not any(said[1] in upper for upper, _ in pairs), context
        else:
            assert results(mended(grammar, build, explanation.cause), text, side), context


@given(seeds)
def test_every_cause_for_a_pair_is_true(seed):
    grammar = Grammar(random := Random(seed), depth=random.randint(1, 2))
    build = grammar.build()
    for _, upper, lower in islice(near_misses(grammar, random), 4):
        explanation = explain(build, upper, lower, side="upper")
        context = f"{grammar}\n{explanation}"
        assert explanation.accepted == (lower in results(build, upper, "upper")), context
        if not explanation.accepted and NO_CAUSE not in explanation.notes and "has no tag" not in explanation.cause:
            forms = results(mended(grammar, build, explanation.cause), upper, "upper")
            assert lower in forms or (forms and "no form at all" in str(explanation)), context

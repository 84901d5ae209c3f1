"""Whatever `explain` says of a random grammar is tried: mend just what it names, and the word must get through."""

import re
from itertools import islice
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from workbench.generated import STEMS, Grammar, Inflecting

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


def mended_rows(grammar, build, cause):
    """The grammars with just that mended which the cause names, after checking what it says besides."""
    lines = grammar.text().split("\n")
    for analysis, forms in re.findall(r"(\S+) comes out as ((?:\w+, )*\w+)(?=$|;|, by)", cause):
        assert set(forms.split(", ")) <= set(results(build, analysis, "upper"))
    for analysis in re.findall(r"(\S+) has no form", cause):
        assert not results(build, analysis, "upper")
    for stem, line, paradigm in re.findall(rf"(\w+) {PLACE}, with [^,]+, follows (\w+)", cause):
        assert (stem, paradigm) == (grammar.stem_at(line), {"1": "One", "2": "Two"}[grammar.rows[stem]["class"]])
    if said := re.match(rf"(\w+) {PLACE} has (a gap|\w+) in the column (\S+), so", cause):
        assert grammar.rows[grammar.stem_at(said[2])][said[4]] == said[3].replace("a gap", "-")
        return [grammar.build({said[1]: {said[4]: ""}})]
    if said := re.fullmatch(rf"(no paradigm takes )?(\w+) {PLACE}.*would need ([^,]+)(, as in .*)?", cause):
        assert (grammar.rows[grammar.stem_at(said[3])]["class"] == "3") == bool(said[1])
        needs = (need.removeprefix("no ").partition(" = ") for need in said[4].split(" and "))
        return [grammar.build({said[2]: {name: value for name, _, value in needs}})]
    if said := re.fullmatch(r"the entry at g.fstl:(\d+) has only = (\w+), so it is never \w+", cause):
        assert grammar.rows[grammar.stem_at(said[1])]["only"] == said[2]
        return [grammar.build({grammar.stem_at(said[1]): {"only": ""}})]
    if said := re.match(rf"the rule weaken {PLACE} (?:applies (?:only )?((?:if|unless) [^,]+))?", cause):
        assert said[2] in (None, grammar.limit)
        return [grammar.build(rule=grammar.RULE.format("optional ", ""))]
    if said := re.fullmatch(rf"there is no stem (\w+) in Noun {PLACE}", cause):
        assert said[1] not in grammar.rows
        return [grammar.build({said[1]: {"class": c, "grade": grade}}) for c in "12" for grade in ("", "A")]
    if said := re.search(rf"has a gap at (\S+) {PLACE}", cause):
        assert lines[int(said[2]) - 1] == f"{said[1]} : -"
    elif said := re.fullmatch(r"(\w+)\+.*by the cell (\S+) \((\w+), .*g.fstl:(\d+)\)", cause):
        assert said[3] == {"1": "One", "2": "Two"}[grammar.rows[said[1]]["class"]]
        assert lines[int(said[4]) - 1].startswith(said[2])
    else:
        assert "; and " in cause or re.search("cannot follow|cannot end after|no word begins with", cause)
    return []


@given(seeds)
def test_every_cause_in_a_row_is_true(seed):
    grammar = Inflecting(random := Random(seed))
    build = grammar.build()
    stem, name = random.choice(list(grammar.rows)[:-2]), random.choice(list(grammar.VALUES))
    value = {"class": random.choice("12"), "grade": "" if grammar.rows[stem]["grade"] else "A"}.get(name, "")
    other = grammar.build({stem: {name: value}})
    for tag in ("+A", "+B", "+C"):
        for word in results(other, stem + tag, "upper")[:1]:
            side, text = random.choice([("lower", word), ("lower", word), ("upper", stem + tag)])
            explanation = explain(build, text, side=side)
            context = f"{grammar.text()}\n{explanation}"
            assert explanation.accepted == bool(results(build, text, side)), context
            if not explanation.accepted and results(other, text, side):
                assert NO_CAUSE not in explanation.notes or name == "class", context
                if NO_CAUSE not in explanation.notes and (mends := mended_rows(grammar, build, explanation.cause)):
                    assert any(results(mend, text, side) for mend in mends), context

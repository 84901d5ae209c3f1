"""`rewrite` against a brute-force reference, its offsets and its time; the best path; and `numbers`."""

import json
import random
import time

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fstlang
from fstlang import Machine
from fstlang.base import limits
from tests.support import run

SIDES = st.sampled_from(["", "a", "b", "é"])
STATES = st.integers(0, 3)
ARCS = st.lists(st.tuples(STATES, STATES, SIDES, SIDES, st.sampled_from([0, 0, 0.5, 2])), max_size=9)


def machine_of(arcs, finals):
    graph = nx.MultiDiGraph()
    graph.add_nodes_from(range(4))
    for source, target, upper, lower, weight in arcs:
        graph.add_edge(source, target, upper=upper, lower=lower, weight=weight)
    return Machine.from_networkx(graph, start=0, finals=finals)


def by_brute_force(machine, text):
    at, written, total = 0, "", 0
    while at < len(text):
        ends = (end for end in range(len(text), at, -1) if machine.accepts(text[at:end]))
        end = next(ends, None)
        result, weight = machine.generate_weighted(text[at:end], 2)[0] if end else (text[at], 0)
        at, written, total = end or at + 1, written + result, total + weight
    return written, total


def check_spans(found):
    here = there = 0
    for start, end, output_start, output_end in found.spans:
        assert here <= start <= end
        assert found.input[here:start] == found.text[there:output_start]
        assert found.input[start:end] != found.text[output_start:output_end]
        here, there = end, output_end
    assert found.input[here:] == found.text[there:]


@settings(max_examples=300, deadline=None)
@given(ARCS, st.sets(STATES, min_size=1), st.text("abé ", max_size=8))
def test_it_is_leftmost_longest_and_best(arcs, finals, text):
    machine = machine_of(arcs, finals)
    found = machine.rewrite(text)
    assert (found.text, found.weight) == by_brute_force(machine, text)
    assert machine.invert().rewrite(text, inverse=True).text == found.text
    assert machine.generate_weighted(text, 1) == machine.generate_weighted(text, 2)[:1]
    check_spans(found)


def test_what_is_not_matched_is_kept_as_it_is():
    found = Machine.of({"é": "e", "x": ""}).rewrite("\to\u0308 e\u0301\r\n😀x\té")
    assert found.text == "\to\u0308 e\r\n😀\te"
    assert found.spans == [(4, 6, 4, 5), (9, 10, 8, 8), (11, 12, 9, 10)]
    with pytest.raises(fstlang.FstlangError, match="NUL character at offset 1"):
        Machine.of("a").rewrite("a\0")


def test_stretches_are_carried_across():
    found = Machine.of({"2": "two", "-": ""}).rewrite("a 2-b 2")
    assert found.text == "a twob two"
    assert [found.to_input(*stretch) for stretch in [(0, 2), (3, 4), (2, 6), (5, 6), (0, 10), (10, 10)]] == [
        *[(0, 2), (2, 3), (2, 5), (4, 5), (0, 7), (7, 7)]
    ]
    assert [found.to_output(*stretch) for stretch in [(2, 3), (3, 4), (4, 7)]] == [(2, 5), (5, 5), (5, 10)]
    with pytest.raises(IndexError):
        found.to_output(0, 8)


def test_the_spans_of_rules_are_their_changes():
    rules = Machine.compile('rules R {\n a: "" -> "e" / "x" _ "s"\n b: "2" -> "two"\n c: "h" -> "" }')
    found = rules.rewrite("foxs, 2 oh!")
    assert (found.text, found.spans) == ("foxes, two o!", [(3, 3, 3, 4), (6, 7, 7, 10), (9, 10, 12, 12)])


def test_whole_words():
    machine = Machine.of({"one": "1", "one ten": "110", "一": "1"})
    assert machine.rewrite("someone, one tenant 第一个", words=True).text == "someone, 1 tenant 第1个"
    assert machine.rewrite("someone, one tenant").text == "some1, 110ant"


@pytest.mark.parametrize(
    ("source", "unit", "result"),
    [
        ('define A = "a"+ "b":"c"', "a", "a"),
        ('rules R { r: "a" -> "b" / _ "c" }', "ac a", "bc a"),
        ('define A = ("a":"x" | "a":"y" | "a":"z"<1>)*', "a", "x"),
        ('define A = ("a":"x")* | ("a":"x" | "b")* "c"?', "a", "x"),
    ],
)
def test_time_is_linear(source, unit, result):
    machine, start = Machine.compile(source), time.process_time()
    assert machine.rewrite(unit * 400_000).text == result * 400_000
    assert time.process_time() - start < 5


def test_a_text_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_REWRITTEN_CHARACTERS", 3)
    with pytest.raises(fstlang.LimitError, match="limit of 3 characters"):
        Machine.of("a").rewrite("aaaa")


def test_the_command_answers_the_good_lines():
    done = run("rewrite", "numbers", "--format", "json", stdin=b"\xef\xbb\xbfa\t2\r\n\xff\n\n3rd", status=1)
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["a\ttwo", "", "third"]
    assert "<stdin>:2" in done.stderr


def said(number):
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
    tens = "twenty thirty forty fifty sixty seventy eighty ninety"
    scales = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
    for scale, name in scales.items():
        if number >= scale:
            return f"{said(number // scale)} {name}" + (f" {said(number % scale)}" if number % scale else "")
    if number < 20:
        return [*small.split(), "seventeen", "eighteen", "nineteen"][number]
    return tens.split()[number // 10 - 2] + (f"-{said(number % 10)}" if number % 10 else "")


def test_numbers_go_both_ways():
    numbers, chance = Machine.load("numbers"), random.Random(1)
    large = [int("".join(chance.choices("00001234567", k=chance.randint(4, 15)))) for _ in range(2000)]
    for number in [*range(1200), *large]:
        assert numbers.rewrite(f"({number:,})").text == f"({said(number)})"
        assert numbers.rewrite(said(number), inverse=True).text == f"{number:,}"
        suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        (ordinal,) = numbers.generate(f"{number:,}{suffix}", 1)
        assert numbers.parse(ordinal, 1) == [f"{number:,}{suffix}"]
    for text in ("$0.50", "$1.01", "€12", "£2.5 million", "11:30", "9:05 p.m.", "May 1, 2024", "4 July 1905", "15%"):
        spoken = numbers.rewrite(text).text
        assert not any(map(str.isdigit, spoken))
        assert numbers.rewrite(spoken, inverse=True).text == text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Cardinal", "52"),
        ("Decimal", "5.2"),
        ("Code", "007"),
        ("Ordinal", "2nd"),
        ("Date", "May 1"),
        ("Decade", "1980s"),
        ("Time", "9:05"),
        ("Money", "$5"),
        ("Percentage", "5%"),
    ],
)
def test_each_kind_of_number_keeps_to_whole_words(name, text):
    machine, inside = Machine.load("numbers", name=name), f"B{text}x"
    assert machine.rewrite(text).text != text
    assert machine.rewrite(inside).text == inside != machine.rewrite(inside, words=False).text


def test_whole_words_can_be_turned_off():
    both = Machine.load("numbers") | Machine.of({"ab": "x"})
    assert [both.rewrite("cab B2", words=words).text for words in (None, True, False)] == ["cab B2"] * 2 + ["cx Btwo"]
    assert [run("rewrite", "numbers", *given, "B2").stdout for given in ([], ["--no-words"])] == ["B2\n", "Btwo\n"]

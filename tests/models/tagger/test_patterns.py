"""Rules and chunkers against Python's re, over sentences whose words have one-letter tags."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import need_module

import fstlang
from fstlang.fst.transducer import Transducer
from fstlang.models.tagger.exports import write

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


@given(contexts, texts)
def test_a_rule_changes_just_the_words_in_its_contexts(places, sentences):
    tagger = fstlang.compile(
        f"{PAIR}tagger T {{ lexicon {{ a: A\n b: B\n c: C }} rules {{ A -> C / {written(places)} }} }}"
    )
    expected = [["C" if t == "A" and holds(places, s, at, at + 1) else t for at, t in enumerate(s)] for s in sentences]
    assert tagger.labels_many([list(text.lower()) for text in sentences]) == expected
    if not tagger.gazetteers.keys() & {"in(Pair)"}:
        again = fstlang.compile(write(tagger).decode())
        assert again.labels_many([list(text.lower()) for text in sentences]) == expected


def chunker_of(pattern, places):
    assume(not re.fullmatch(pattern[1], ""))
    return fstlang.compile(f"{PAIR}chunker T {{ tags = A, B, C  chunks {{ X: {pattern[0]} / {written(places)} }} }}")


def longest_from_the_left(pattern, places, text):
    found, start = [], 0
    while start < len(text):
        ends = range(len(text), start, -1)
        end = next((e for e in ends if re.fullmatch(pattern[1], text[start:e]) and holds(places, text, start, e)), None)
        found += [(start, end)] * bool(end)
        start = end or start + 1
    return found


@given(patterns, contexts, texts)
def test_chunks_are_the_longest_matches_from_the_left(pattern, places, sentences):
    found = chunker_of(pattern, places).chunk_many([list(zip(text.lower(), text, strict=True)) for text in sentences])
    expected = [longest_from_the_left(pattern, places, text) for text in sentences]
    assert [[(chunk.start, chunk.end) for chunk in each.chunks] for each in found] == expected


@settings(max_examples=max(20, settings().max_examples // 10))
@given(patterns, contexts, texts)
def test_the_transducer_over_letters_agrees(pattern, places, sentences):
    machine = Transducer(chunker_of(pattern, places).as_table())
    for text in sentences:
        words = [f"{tag.lower()}/{tag}" for tag in text]
        given_text = " ".join(words)
        for start, end in longest_from_the_left(pattern, places, text):
            words[start] = "[X " + words[start]
            words[end - 1] += "]"
        assert machine.parser.texts(given_text) == [" ".join(words)]


def test_a_cascade_against_nltk(example):
    peer = need_module("nltk").RegexpParser(
        "NP: {<DT|PRP\\$>?<JJ.*>*<NN.*>+|<PRP>}\nPP: {<IN><NP>}\nVP: {<MD>?<VB.*>+<NP|PP>*}"
    )

    def shown(tree):
        return tree[0] if isinstance(tree, tuple) else f"[{tree.label()} {' '.join(map(shown, tree))}]"

    text = "she/PRP will/MD see/VB her/PRP$ older/JJR cats/NNS in/IN town/NN and/CC the/DT old/JJ go/VBP"
    pairs = [tuple(word.split("/")) for word in text.split()]
    assert str(example("chunks").chunk(pairs)) == " ".join(map(shown, peer.parse(pairs)))
    [marked] = Transducer(example("chunks").as_table()).parser.texts(text)
    assert re.sub(r"/[A-Z$]+", "", marked) == str(example("chunks").chunk(pairs))


def test_a_long_sentence_takes_linear_time():
    chunker = fstlang.compile('chunker T { chunks { X: "a" | "a"* "b" / # .* _ } }')
    assert len(chunker.chunk(["a"] * 20_000).chunks) == 20_000


@pytest.mark.parametrize(
    ("rules", "left"),
    [
        ("remove A | B", "AB B AB"),
        ("remove A\n remove B", "B B B"),
        ("select C", "AB B AB"),
        ("select A / B _", "AB B A"),
        ("remove B / _ only(B)", "A B AB"),
        ("remove B / ~A _", "AB B A"),
        ("A -> B / # _", "B B AB"),
        ('remove B & "x" / _ #', "AB B A"),
    ],
)
def test_rules_narrow_readings_and_never_take_the_last(rules, left):
    tagger = fstlang.compile(f"tagger T {{ tags = C  lexicon {{ x: A B\n y: B }} rules {{ {rules} }} }}")
    assert " ".join("".join(r.tag for r in readings) for readings in tagger.readings(["x", "y", "x"])) == left


def test_rules_repeat_only_if_asked():
    source = "tagger T {{ repeat = {}  lexicon {{ x: A B\n y: B }} rules {{ select B / only(B) _ }} }}"
    assert fstlang.compile(source.format("false")).labels_many([list("yxxx")]) == [list("BBAA")]
    assert fstlang.compile(source.format("true")).labels_many([list("yxxx")]) == [list("BBBB")]


def test_rules_choose_among_analyses():
    tagger = fstlang.compile("""
        symbols <n> <v> <past>
        define M = "saw" "<n>":"" | "see<v><past>":"saw" | "saw" "<v>":"" | "i" "<n>":""
        tagger T { morphology = M  default = X  rules {
            select has("<v>") / # . _
            select lemma("see") / "i" _
        } }""")
    assert tagger.analyse(["i", "saw", "it"])[1:] == [("<v><past>", "see", "see<v><past>"), ("X", "it", "")]


def test_relations_over_a_learned_taggers_names(train, here):
    train("", [[("Ada", "B-PER"), ("is", "O"), ("in", "O"), ("Paris", "B-LOC"), ("in", "O"), ("France", "B-LOC")]] * 3)
    chunker = fstlang.compile("""
        tagger Ner { corpus = "train.tsv" }
        chunker C { entities = Ner  relations { In: what=(PER | LOC) "is"? "in" where=LOC } }""")
    assert chunker.chunk("Ada is in Paris in France").statements == ["In(Ada, Paris)", "In(Paris, France)"]


def test_a_gazetteer_entry_matches_however_it_was_split():
    chunker = fstlang.compile('define G = capitals("macy\'s" | "new york")\nchunker C { chunks { X: in(G) } }')
    assert (
        str(chunker.chunk(["Macy", "'s", "[", "NEW", "YORK", "ne", "w", "york"]))
        == r"[X Macy 's] \[ [X NEW YORK] ne w york"
    )


def test_a_rule_may_bring_in_one_more_tag_of_a_standard_set():
    source = "tagger T {{\n lexicon {{ to: TO }}\n default = NN\n rules {{ NN -> {} / TO _ }}\n}}"
    assert fstlang.compile(source.format("VB")).tag(["to", "race"]) == [("to", "TO"), ("race", "VB")]
    with pytest.raises(fstlang.FstlangError, match="tags = VERB"):
        fstlang.compile(source.format("VERB"))

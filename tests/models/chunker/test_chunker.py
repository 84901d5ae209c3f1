"""Chunkers against Python's re, over sentences whose words have one-letter tags."""

import re

from hypothesis import assume, given, settings
from random_patterns import PAIR, contexts, holds, patterns, texts, written
from support import need_module

import fstlang
from fstlang.fst.transducer import Transducer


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

"""A slip in a declaration is an error at its place, and a crafted compiled file is refused."""

import copy

import numpy as np
import pytest
from support import errors_of

import fstlang
from fstlang.io import compiled
from fstlang.models.registry import model_class

RULES = "tagger T {{ lexicon {{ a: NN VB }} rules {{ {} }} }}"
HMM = "tagger T {{ start {{ A 1 }} transitions {{ {} }} emissions {{ {} }} }}"
LEARNED = 'tagger T {{ corpus = "c.txt"  {} }}'


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        (RULES.format("remove VBB"), "VBB", "there is no tag VBB"),
        (RULES.format("NN -> VV / VB _"), "VV", "there is no tag VV"),
        (RULES.format("remove <X*>"), "<X*>", "there is no tag"),
        (RULES.format("remove <N.*>"), "<N.*>", "no regular expression"),
        (RULES.format("remove NN VB"), "remove NN VB", "must stand for one word"),
        (RULES.format("remove NN / VB"), "remove NN / VB", "unfinished"),
        (RULES.format("remove +N"), "+N", "tests an analysis"),
        (RULES.format('remove sufix("s")'), "sufix", "there is no test"),
        (RULES.format("remove in(Cities)"), "Cities", "is not defined"),
        (RULES.format('remove re"("'), 're"("', "malformed"),
        (RULES.format("remove NN / _ .{9999}{9999}"), "remove NN / _ .{9999}{9999}", "limit"),
        (RULES.format("remove " + "~" * 99 + "NN"), "remove " + "~" * 99 + "NN", "levels of nesting"),
        ('tags +N\ndefine M = "a+N":"a"\ntagger T { morphology = M rules { remove +V } }', "+V", "M has no tag +V"),
        ("tagger T { lexicon { a: X\n a: Y } }", "a", "listed twice"),
        ("tagger T { lexicom { a: X } }", "lexicom", "there is no section"),
        ("tagger T { }", "T", "nothing offers"),
        ("tagger T", "T", "must be followed by its settings"),
        ("tagger T { method = crf }", "T", "corpus is missing"),
        (HMM.format("A: B 1", "A: x 1"), "B", "there is no state B"),
        (HMM.format("A: A 1", "A: x 0.5"), "A", "the row A of the emissions sums to 0.5"),
        (HMM.format("A: A 1", "A: x 1.5  y -0.5"), "1.5", "no probability"),
        (HMM.format("A: A 1/2  A 1/2", "A: x 1"), "A", "in this row twice"),
        (HMM.format("A: A 1/0", "A: x 1"), "1/0", "divides by zero"),
        (HMM.format("A: A 1\n B: A 1", "A: x 1"), "B", "emits nothing"),
        (LEARNED.format("method = cfr"), "cfr", "method cannot be"),
        (LEARNED.format("method = crf  order = 2"), "order", "does not go with method = crf"),
        (LEARNED.format("method = hmm  start { A 1 }"), "start", "does not go with a corpus"),
        (LEARNED.format("method = hmm  iterations = 3"), "iterations", "is for Baum-Welch"),
        (LEARNED.format("ignore = MSIC"), "MSIC", "no spans of the type"),
        (LEARNED.format("column = 2"), "2", "has no columns"),
        (LEARNED.format("features { lowr[-1] }"), "lowr", "there is no attribute"),
        (LEARNED.format("features { word[99] }"), "99", "out of range"),
        (LEARNED.format("features { analysis }"), "analysis", "comes from a morphology"),
        ('define D = "a"\n' + LEARNED.format("tagger = D"), "D", "D is a machine"),
        ('tagger T { weights { word = "a": X 1e9 } }', "1e9", "limit"),
        ("chunker C { chunks { NP: <DT>* } }", "NP: <DT>*", "could match no words"),
        ("chunker C { chunks { NP: DT } }", "DT", "no earlier rule makes"),
        ("chunker C { chunks { PP: <IN> NP\n NP: <NN> } }", "NP", "no earlier rule makes"),
        ("chunker C { tags = DT  chunks { NP: <DD> } }", "<DD>", "there is no tag"),
        ('chunker C { relations { R: "a" } }', 'R: "a"', "has no roles"),
    ],
)
def test_slips(here, source, place, message):
    here("c.txt", "a/X b/Y\n")
    [error] = errors_of(source)
    assert (error.place.text, message in error.message) == (place, True), error


def places_in(value, path=()):
    if isinstance(value, dict | list | tuple):
        for key, item in list(value.items() if isinstance(value, dict) else enumerate(value))[
            : 12 if isinstance(value, dict) else 6
        ]:
            yield (*path, key), item
            if len(path) < 4:
                yield from places_in(item, (*path, key))


def replaced(value, path, new):
    if not path:
        return new
    changed = dict(value) if isinstance(value, dict) else list(value)
    changed[path[0]] = replaced(value[path[0]], path[1:], new)
    return changed


def spoilt(value):
    if not isinstance(value, np.ndarray):
        return [None, -7, "?", []]
    extreme = 2**31 - 1 if value.dtype == np.int32 else np.nan
    return [value[:-1], np.full_like(value, extreme), np.full_like(value, -5), value[::-1].copy()]


@pytest.mark.parametrize("settings", ["method = hmm", "features { word[-1] & trigram }", "method = brill", "chunker"])
def test_a_crafted_file_is_refused_or_harmless(train, toy_sentences, example, settings):
    model = example("chunks") if settings == "chunker" else train(settings, toy_sentences[:25])
    record, refused = model.to_record(), 0
    for path, value in places_in(record):
        for new in spoilt(value):
            crafted = copy.copy(model)
            crafted.to_record = lambda path=path, new=new: replaced(record, path, new)
            try:
                data = b"".join(compiled.encode(compiled.Bundle("T", {"T": lambda crafted=crafted: crafted})))
                loaded = compiled.decode(memoryview(data), "x", model_class).model()
            except fstlang.FstlangError:
                refused += 1
                continue
            if settings == "chunker":
                loaded.chunk(toy_sentences[0])
            else:
                loaded.analyse(["the", "odd", "race"])
    assert refused > 20


@pytest.mark.parametrize(
    ("tag", "hint"),
    [
        ("<NN.*>", "write <NN*>,"),
        (r"<DT|PRP\$>", "write (<DT> | <PRP$>),"),
        (r"<PRP\$>", "write <PRP$>,"),
        ("<PRP$|DT>", "write (<PRP$> | <DT>),"),
        ("<NNS?>", "for a choice"),
        ("<VB[DZ]>", "for a choice"),
    ],
)
def test_a_tag_in_nltks_notation_is_refused_with_its_translation(tag, hint):
    with pytest.raises(fstlang.FstlangError) as error:
        fstlang.compile(f"chunker C {{ chunks {{ NP: {tag} }} }}")
    assert hint in error.value.diagnostics[0].hint


def test_a_tag_that_looks_like_a_regex_is_written_so_that_it_reads_back():
    [rule] = fstlang.compile('chunker C { chunks { NP: <"NN|SIN"> <$.> <?> } }').rules
    assert fstlang.compile(f"chunker C {{ chunks {{ {rule} }} }}").rules[0] == rule

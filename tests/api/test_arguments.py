"""What docs/python.md promises of everything in it, such as that a wrong argument is refused in one of three ways."""

import inspect
import pydoc
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import networkx as nx
import pytest
from support import ROOT

import fstlang

EXAMPLES = ROOT / "examples"
PAGE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
WRONG = [None, -1, 0, 10**30, 1.5, float("nan"), "", "no such", "\ud800\0", b"a", [], [1], [None], [b"a"], [[1]]]
WRONG += [[("a", 1)], [[("a",)]], [[(1, 2)]], [["a"], None], {"a": 1}, object(), len]
# So many are asked for, and given.
ENDLESS = {("sample", "count"), ("reestimate", "iterations")}
GRAMMAR = 'grammar G {\n S -> head:"a" [0.5] { a } | head:S "b" [0.5]\n}'


@cache
def subjects():
    """By class: an object, and a text that it takes."""
    grammar, hmm = fstlang.compile(GRAMMAR), fstlang.load(EXAMPLES / "tagging/fever.fstl")
    chunker = fstlang.compile("tagger T { default = N }\nchunker C { tagger = T\n chunks { NP: N N } }")
    ngrams = fstlang.load(EXAMPLES / "ngrams/henry.fstl")
    return {
        "fstlang": (fstlang, "a"),
        "Machine": (fstlang.compile('define A = "a":"b"'), "a"),
        "Grammar": (grammar, "a b"),
        "Tokenizer": (fstlang.load("tokens"), "a b"),
        "NgramModel": (ngrams, "Henry"),
        "Speller": (fstlang.load(EXAMPLES / "spelling/context.fstl"), "teh"),
        "RuleTagger": (fstlang.load(EXAMPLES / "tagging/rules.fstl"), "the bill"),
        "HiddenMarkovModel": (hmm, "normal cold"),
        "DecodingTagger": (fstlang.load(EXAMPLES / "tagging/maxent.fstl"), "to race"),
        "Chunker": (chunker, "a b"),
        "Parse": (grammar.best("a b"), ""),
        "Chart": (grammar.chart("a b"), ""),
        "Counts": (ngrams.counts, "Henry"),
        "Chunked": (chunker.chunk("a b"), ""),
    }


def right_value(method, name, text):
    graph = nx.DiGraph([(0, 1, {"label": "a"})])
    special = {
        **{("model", function): EXAMPLES / "sheep.fstl" for function in ("load", "explain", "check")},
        ("text", "compile"): 'define A = "a"',
        ("data", "from_bytes"): fstlang.to_bytes(subjects()["Machine"][0]),
        ("path", "save"): "a.fstc",
        ("path", "export"): "a.att",
        ("pattern", "from_regex"): "a+",
        ("listed", "of"): ["a"],
        ("weight", "weighted"): 1,
        ("sentences", "evaluate"): [[("normal", "Healthy")]],
        ("sentences", "count_ngrams"): [["a", "b"]],
        ("start", "from_networkx"): 0,
        ("finals", "from_networkx"): [1],
    }
    values = dict.fromkeys(["word", "text", "sentence", "analysis", "upper", "source", "target"], text)
    values |= dict.fromkeys(["typed", "intended", "lemma", "ngram"], text)
    values |= {key: [text] for key in ("words", "analyses", "sentences", "texts", "lines")}
    values |= dict.fromkeys(["model", "machine", "other", "pattern"], subjects()["Machine"][0])
    values |= {"count": 1, "order": 2, "least": 1, "path": "a.dot", "side": "upper", "nonterminal": "S", "graph": graph}
    values |= {"combine": lambda *_: 0, "leaf": lambda *_: 0, "grammar": subjects()["Grammar"][0]}
    values |= {"to": "dfa", "number": 1, "stream": "a", "items": [1, 2, 3], "columns": ["xpos"]}
    values |= {"parts": [subjects()["Counts"][0]], "chunk": subjects()["Chunked"][0].chunks[0]}
    return special.get((name, method), values.get(name, inspect.Parameter.empty))


def methods_of(subject):
    for name in dir(subject):
        is_listed = f"`{name}(" in PAGE and not any(
            isinstance(subject, base) and hasattr(base, name) for base in (nx.MultiDiGraph, tuple)
        )
        is_listed &= name != "of" or isinstance(subject, fstlang.Machine)  # the page lists only that one
        is_operator = name in ("__contains__", "__getitem__", "__add__") and not isinstance(subject, nx.Graph | tuple)
        if (is_listed or is_operator) and inspect.isroutine(method := getattr(subject, name)):
            yield name, method


def call(method, arguments):
    if isinstance(result := method(**arguments), Iterator | fstlang.models.grammar.chart.Parses):
        list(islice(result, 2))


@pytest.mark.parametrize(
    "kind",
    [
        "fstlang",
        *re.findall(r"^## (?!Functions|Results|Tagger)(\w+)", PAGE, re.M),
        "Parse",
        "Chart",
        "Counts",
        "Chunked",
    ],
)
def test_a_wrong_argument_is_refused_as_such(here, kind):
    subject, text = subjects()[kind]
    faults, tried = [], 0
    warnings.simplefilter("ignore", fstlang.FstlangWarning)
    warnings.simplefilter("error", RuntimeWarning)  # of numpy, on the way to a result that is no number
    for name, method in methods_of(subject):
        parameters = [
            p for p in inspect.signature(method).parameters.values() if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ]
        needed = [p.name for p in parameters if p.default is p.empty or name == "from_networkx"]
        right = {key: right_value(name, key, text) for key in needed}
        if name in ("distance", "align"):
            parameters += [inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY) for key in ("insert", "transpose")]
        if not name.startswith("_"):
            with suppress(fstlang.FstlangError):  # such as chunks, of a tagger that marks none
                call(method, right)
        for key in [p.name for p in parameters]:
            for value in WRONG:
                if value == 10**30 and (name, key) in ENDLESS:
                    continue
                tried += 1
                try:
                    call(method, right | {key: value})
                except (TypeError, ValueError, fstlang.FstlangError):
                    pass
                except Exception as error:
                    faults.append(f"{name}({key}={value!a}): {error!a}")
    assert tried and not faults, "\n".join(faults)


def test_trees_charts_and_trellises_are_drawn(here):
    (tree, _), (chart, _), (hmm, words) = (subjects()[kind] for kind in ("Parse", "Chart", "HiddenMarkovModel"))
    for result, options, shown in [
        (tree, {}, ">b<"),
        (fstlang.Tree("X", ["<y>"]), {}, ">&lt;y&gt;<"),
        (chart, {}, ">2 b<"),
        (chart, {"forest": True}, ">S 1–2<"),
        (hmm.trellis(words), {}, ">cold<"),
    ]:
        fstlang.draw(result, "a.svg", **options)
        assert shown in Path("a.svg").read_text(encoding="utf-8")
    for result, options in (tree, {"word": "a"}), (tree, {"forest": True}), (subjects()["Grammar"][0], {"chart": True}):
        with pytest.raises(ValueError, match=next(iter(options))):
            fstlang.draw(result, "a.svg", **options)


def test_star_import_and_help_show_everything():
    names, text = {}, pydoc.render_doc(fstlang, renderer=pydoc.plaintext)
    exec("from fstlang import *", names)
    for name in (name for name in dir(fstlang) if not name.startswith("_")):
        assert names[name] is getattr(fstlang, name) and names[name].__doc__, name
        assert f"{name}(" in text or f"class {name}" in text, name

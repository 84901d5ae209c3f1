"""Which arrows a word lights up, and what is written on them."""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, run

import fstlang
from fstlang.base.diagnostics import Source
from fstlang.loading.building import build_files, build_text
from fstlang.models.grammar.chart_entries import brief_chart, whole_chart
from fstlang.models.grammar.drawing import rules_picture
from fstlang.models.kind import View
from fstlang.models.pictures import picture_of
from fstlang.workbench.drawing import graphviz, pictures
from fstlang.workbench.drawing.lexicons import lexicon_diagram_of
from fstlang.workbench.drawing.machines import word_picture


def steps(build, word):
    outline = lexicon_diagram_of(build.chosen, build.compiler.evaluator)
    table, names, _ = outline.diagram
    taken = outline.steps_of(build.bundle.model(), word)
    return {
        (names[state] if names else table.symbol(arc[0]), entry)
        for (state, arc), read in taken.items()
        for entry in read
    }


def lines_of(picture):
    root = ElementTree.fromstring(pictures.render(picture, "svg"))
    return [(text.text, text.get("fill")) for text in root.iter("{http://www.w3.org/2000/svg}text")]


entries = st.sets(
    st.tuples(st.text("ab", min_size=1, max_size=2), st.text("ab", min_size=1, max_size=2)), min_size=1, max_size=3
)


@given(entries, entries, entries, st.data())
def test_the_lit_entries_are_those_that_spell_the_word(first, second, third, data):
    lexicons = {"A": first, "B": second, "C": third}
    source = "".join(
        f"lexicon {name} {{\n" + "".join(f"{u} : {v}\n" for u, v in sorted(pairs)) + "}\n"
        for name, pairs in lexicons.items()
    )
    source += 'morphotactics M {\n(A | B) C\n}\nrules R {\nr: "a" -> "b" / _ #\n}\ndefine W = M @ R'
    expected = {}
    for name in "AB":
        for stem in lexicons[name]:
            for ending in third:
                used = {(lexicon, u if u == v else f"{u}:{v}") for lexicon, (u, v) in ((name, stem), ("C", ending))}
                expected.setdefault((stem[1] + ending[1])[:-1] + "b", set()).update(used)
    word = data.draw(st.sampled_from(sorted(expected)))
    assert steps(build_text(Source("a.fstl", source)), word) == expected[word]


def test_a_path_that_fails_a_flag_stays_dark(here, tmp_path):
    lexc = """Multichar_Symbols @P.F.x@ @R.F@ @D.F@
        LEXICON Root
        @P.F.x@a Ending ;
        LEXICON Ending
        @R.F@ Allowed ;
        @D.F@ Barred ;
        LEXICON Allowed
        b # ;
        LEXICON Barred
        b # ;
    """
    build = build_files([tmp_path / here("a.lexc", lexc)])
    assert steps(build, "ab") == {("Root", "a"), ("Ending", "ε"), ("Allowed", "b")}
    assert steps(build, "a") == set()


def test_an_analysis_lights_up_too():
    build = build_text(Source("a.fstl", 'import "nouns.fstl"'))
    assert steps(build, "fox+N+PL") == steps(build, "foxes") == {("q0", "fox"), ("q1", "+N:ε"), ("q4", "+PL:^s")}


def test_a_state_has_one_loop_however_many_of_its_labels_are_lit():
    picture = picture_of(build_text(Source("a.fstl", "define A = [ax]*")).bundle.model(), View(word="a"))
    assert len(picture.get_edge("s0", "s0")) == 1
    assert {("a", pictures.ACCENT.strip('"')), ("x", pictures.INK.strip('"'))} <= set(lines_of(picture))


@pytest.mark.parametrize("text", ["<b>x</b>", "&amp;", "&#65;", "a&b", "\\N", "\\", "\\n", '"', "'", "]]>"])
def test_a_partly_lit_label_shows_its_text_as_it_is(text):
    picture = pictures.new_picture()
    picture.set("label", pictures.partly_lit_label([text], [text]))
    assert [line for line, _ in lines_of(picture)] == [text, text]


def test_of_many_dead_ends_the_furthest_are_drawn():
    source = "define A = " + " | ".join(f'("{tag}":"") "ab{tag}"' for tag in "cdefghijklmnopqrstuvwxyz")
    picture = word_picture(build_text(Source("a.fstl", source)).bundle.model(), "abkk")
    assert [line for line, _ in lines_of(picture) if not line.startswith("q")] == [
        "the furthest dead ends of abkk, in a machine of 74 states",
        *("k:ε", "a", "b", "k"),
    ]
    assert [edge.get("label") for edge in picture.get_edges() if edge.get("class") == "end"] == ['"k"']


@pytest.mark.filterwarnings("ignore::fstlang.FstlangWarning")
def test_a_brief_chart_hides_no_label_of_any_parse():
    unused = "".join(f'A{n} -> "a" | S S\n' for n in range(10))
    chart = fstlang.compile(f'grammar G {{\nS -> S S | Y | Z\nY -> "a"\nZ -> "a"\n{unused}}}').chart("a a")
    trees = list(chart.trees())
    for tree in trees:
        texts = brief_chart(chart.forest, chart.words, tree, trees).texts
        shown = Counter(label for *_, text, _ in texts for label in text.split())
        assert [shown[label] for label in ("S", "Y", "Z", "+10", "A0")] == [3, 2, 2, 3, 0]
    assert sum(text == "A9" for *_, text, _ in whole_chart(chart.forest, chart.words, None).texts) == 3


def test_the_rules_of_a_tree_are_lit_however_many_others_share_their_arrow():
    words = " | ".join(f'"w{n:02}"' for n in range(60))
    for nouns in '"w00" | "w59"', words:
        grammar = fstlang.compile(f'grammar G {{\nS -> N "x"? V+ | V\nN -> {nouns}\nV -> "v"\n}}')
        lines = lines_of(rules_picture(grammar, grammar.parse("w59 v v")[0]))
        assert sorted(text for text, fill in lines if fill == pictures.ACCENT.strip('"')) == ['"v"', '"w59"', *"NVV"]


def test_drawing_prints_nothing(here):
    assert run("draw", here("a.fstl", 'define A = "a"'), "-o", "a.png").stderr == ""


@pytest.fixture
def graphviz_worker():
    """Gives the running worker. The test gets a new one, with the environment that it sets."""
    process = graphviz.graphviz_of(os.getpid())
    process.stop()
    yield lambda: process.worker
    process.stop()


def test_a_caption_that_begins_with_an_empty_line_crashes_nothing(graphviz_worker, monkeypatch):
    # glibc then fills new memory with rubbish, so that reading what was never written crashes each time.
    monkeypatch.setenv("MALLOC_PERTURB_", "77")
    monkeypatch.setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0")
    build = build_text(Source("a.fstl", 'import "nouns.fstl"'))
    model, diagram = build.bundle.model(), lexicon_diagram_of(build.chosen, build.compiler.evaluator)
    for picture in picture_of(model), diagram.picture(model, "foxes"):
        assert any("then Spelling" in line for line, _ in lines_of(picture))


def test_a_crash_of_graphviz_is_an_error_and_the_next_picture_is_drawn(graphviz_worker, here, monkeypatch):
    here("crashing.py", "import os\ndef crash(*_): os.abort()")
    monkeypatch.syspath_prepend(".")
    from crashing import crash

    machine = fstlang.compile('define A = "a"')
    with monkeypatch.context() as patch:
        patch.setattr(graphviz, "_draw", crash)
        with pytest.raises(fstlang.FstlangError, match="Graphviz broke off"):
            fstlang.draw(machine, "a.svg")
        assert "Graphviz broke off" in machine._repr_mimebundle_()["text/html"]
    assert not Path("a.svg").exists()
    fstlang.draw(machine, "a.svg")
    first = graphviz_worker()
    fstlang.draw(machine, "a.png")
    assert graphviz_worker() is first
    first.process.kill()
    first.process.wait()
    assert "<svg" in machine._repr_mimebundle_()["image/svg+xml"]


def test_each_thread_gets_its_own_picture():
    def drawn(number):
        return lines_of(pictures.new_picture(label=f"n{number}"))[0][0]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(drawn, range(40))) == [f"n{number}" for number in range(40)]


FORKING = """
import multiprocessing
from fstlang.workbench.drawing import graphviz

def is_right(number):
    return f">n{number}<".encode() in graphviz.draw(f"digraph {{ n{number} }}", "svg")

assert is_right(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert all(pool.map(is_right, range(40), 1))
assert is_right(1)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks safely")
def test_a_forked_process_gets_its_own_pictures_and_nothing_is_left_open():
    done = subprocess.run([sys.executable, "-X", "dev", "-c", FORKING], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", ["Unsmoothed", "AddOne"])
@pytest.mark.parametrize(
    "text", ["I like college", "DO I LIKE  Henry", "like college", "I like wugs", "<s> I am Henry </s>", "I am Henry."]
)
def test_the_picture_of_a_text_agrees_with_its_score(name, text):
    model = fstlang.load(ROOT / "examples/ngrams/henry.fstl", name=name)
    assert ("class=lit" in picture_of(model, View(word=text)).to_string()) == (model.score(text) > -float("inf"))

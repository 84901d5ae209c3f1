"""What the page shows for the text in the word box: a picture, and an explanation in HTML."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from html import escape
from itertools import islice
from typing import cast

import pydot

from fstlang.apps.playground import limits
from fstlang.apps.playground.messages import PageQuery, Reply, refusal
from fstlang.base.diagnostics import FstlangError
from fstlang.base.model import Model
from fstlang.fst.transducer import Diagram, Transducer
from fstlang.io.treebanks import unescaped
from fstlang.language.build import Build
from fstlang.language.diagrams import paradigm_diagram
from fstlang.models.explaining import explain
from fstlang.models.grammar.answering import ParsedSentence, ParseOptions
from fstlang.models.grammar.chart import Chart, Parse, list_trees
from fstlang.models.grammar.chart_entries import BRIEF_LINES, brief_chart, whole_chart
from fstlang.models.grammar.drawing import rules_picture, sentence_picture
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.limits import MAX_DRAWN_WORDS
from fstlang.models.kind import View
from fstlang.models.pictures import picture_of
from fstlang.models.registry import kind_of
from fstlang.models.steps import construction_of, goals_of, is_small
from fstlang.output.table import PAGE, Formatter, html_table
from fstlang.text.analysis import TagSet
from fstlang.text.glossing import Glosser
from fstlang.workbench.drawing import pictures
from fstlang.workbench.drawing.lexicons import LexiconDiagram, lexicon_diagram_of
from fstlang.workbench.drawing.machines import TooLargeToDraw, is_drawable, word_picture
from fstlang.workbench.drawing.paradigms import paradigm_picture
from fstlang.workbench.paradigms import paradigm_of
from fstlang.workbench.steps.slides import construction_picture

PAIR = re.compile(r"(.+?)\s+(<?->|<-)\s+(.+)")  # as in a test block
CHART_LINES = 15  # that can be read at once, in a window 720 pixels high
STEP_VIEWS = {"nfa": "NFA", "dfa": "DFA", "minimal": "Minimal", "regex": "Regex", "product": "Product", "cnf": "CNF"}


class InputAnswerer:
    def __init__(self, build: Build) -> None:
        self.build = build
        self.model = build.compiler.model(build.chosen)
        self._parsed: ParsedSentence | None = None  # the last sentence

    @cached_property
    def diagram(self) -> LexiconDiagram | None:
        return lexicon_diagram_of(self.build.chosen, self.build.compiler.evaluator)

    @cached_property
    def sketch(self) -> Diagram | None:
        return paradigm_diagram(self.build.chosen)

    def _glosses(self, model: Transducer, word: str, analyses: list[tuple[str, float]]) -> str:
        """Only of a grammar with glosses or paradigms, since its morphs are compiled for this."""
        if not model.morph_source.is_wanted:
            return ""
        try:
            model.morph_source.held = self.build.compiler.morphs(self.build.chosen)
        except FstlangError as error:
            return f'<p class="hint">No gloss: {escape(error.diagnostics[0].message)}</p>'
        rows = [[found.analysis, found.segments, found.gloss] for found in Glosser(model).glosses(word, analyses)]
        return html_table([["analysis", "morphs", "gloss"], *rows])

    def to(self, query: PageQuery) -> Reply:
        if isinstance(self.model, Transducer):
            return self._with_steps(query, partial(self._word, self.model))
        if isinstance(self.model, Grammar):
            return self._with_steps(query, partial(self._sentence, self.model))

        def picture() -> Reply | None:
            """Of the text if it has one, or else of the model."""
            views = kind_of(self.model).views
            for text in dict.fromkeys([query.text or None, None]):
                view = View(word=text if "word" in views else None, sentence=text if "sentence" in views else None)
                try:
                    found = picture_of(self.model, view)
                except FstlangError:
                    continue
                return _drawn(found)
            return None

        return _reply(query, [], picture, lambda: _html(self.model, query.text))

    @cached_property
    def goals(self) -> dict[str, str]:
        """The constructions that may be small enough to show, by the names of their views."""
        return {STEP_VIEWS[goal]: goal for goal in goals_of(self.model, self.build)} if is_small(self.model) else {}

    def _with_steps(self, query: PageQuery, usual: Callable[[PageQuery], Reply]) -> Reply:
        """The view Steps opens into one view for each construction."""
        view = next(iter(self.goals), "") if query.view == "Steps" else query.view
        goal = self.goals.get(view)
        reply = usual(replace(query, only="answer") if goal else query)
        reply["views"] = [*cast(list[str], reply["views"]), *(self.goals if goal else ["Steps"] * bool(self.goals))]
        if not goal:
            return reply

        def picture() -> Reply:
            return _drawn(construction_picture(construction_of(self.model, self.build, goal)))

        hint = "the command `fstlang steps` says what can be shown"
        return reply | {"view": view} | ({} if query.only == "answer" else {"picture": _attempt(picture, hint)})

    def _word(self, model: Transducer, query: PageQuery) -> Reply:
        pair = PAIR.fullmatch(query.text)
        text, expected = (pair[1], pair[3]) if pair else (query.text, None)
        analyses = model.parser.weighted(text, limits.SHOWN_RESULTS) if text else []
        has_result = bool(analyses or (text and model.generator.texts(text, 1)))
        lemma = _lemma_of(model, analyses[0][0] if analyses else text) if model.categories else ""
        table = cache(lambda: paradigm_of(model, lemma, limits.SHOWN_FORMS))
        has_table, sketch = bool(lemma and table().forms), None if self.diagram else self.sketch
        there = {"Diagram": self.diagram, "Paradigm": has_table, "Machine": True, "Path": text}
        views = [name for name, is_there in there.items() if is_there]
        if sketch:  # which says less of a word than its table does
            views.insert(has_table, "Diagram")
        view = _view_among(views, query)

        def picture() -> Reply:
            if view == "Paradigm":
                more = "" if table().is_complete else f"<p>These are the first {limits.SHOWN_FORMS} forms.</p>"
                return {"html": Formatter(PAGE)(table()) + more}
            if view == "Diagram" and sketch and is_drawable(sketch.table):
                derivations = explain(self.build, text, expected).derivations if has_result else []
                steps = [step for found in derivations for step in found.steps]
                if picture := paradigm_picture(sketch, steps, text):
                    return _drawn(picture)
            if view == "Diagram" and self.diagram and (picture := self.diagram.picture(model, text)):
                return _drawn(picture)
            try:
                return _drawn(
                    word_picture(model, text, alone=view == "Path") if text else picture_of(model, View(expand=True))
                )
            except TooLargeToDraw as error:
                return refusal(error) | ({} if text else {"hint": "try a word, to see the part that it touches"})

        def answer() -> Reply:
            explanation = explain(self.build, text, expected)
            glosses = self._glosses(model, text, analyses) if analyses and not pair else ""
            return {"html": glosses + explanation.html(), "accepted": explanation.accepted}

        return _reply(query, views, picture, answer)

    def _sentence(self, grammar: Grammar, query: PageQuery) -> Reply:
        if not query.text:
            return _reply(query, ["Rules"], lambda: _drawn(rules_picture(grammar, None)), dict, "try a sentence")
        if not (self._parsed and self._parsed.text == query.text):
            self._parsed = ParsedSentence(ParseOptions(grammar), query.text)
        parsed, chart = self._parsed, self._parsed.chart
        trees = list(islice(list_trees(chart, None), limits.SHOWN_RESULTS))
        chosen = query.tree if query.tree < len(trees) else 0
        tree = trees[chosen] if trees else None
        is_drawn = len(chart.words) <= MAX_DRAWN_WORDS
        is_crowded = is_drawn and _is_crowded(chart)
        there = {"Tree": trees, "Chart": True, "Full chart": is_crowded, "Forest": trees, "Rules": True}
        views = [name for name, is_there in there.items() if is_there]
        view = _view_among(views, query)

        def picture() -> Reply:
            if view == "Tree":
                return {"svg": trees[chosen].svg(features=trees[chosen].shows_features)}
            if view == "Chart" and is_crowded:
                return {"svg": brief_chart(chart.forest, chart.words, tree, trees).svg()}
            if view in ("Chart", "Full chart") and is_drawn:
                return {"svg": whole_chart(chart.forest, chart.words, tree).svg()}
            if view == "Rules":
                return _drawn(rules_picture(grammar, tree))
            return _drawn(sentence_picture(chart, View(chart=view == "Chart", forest=view == "Forest")))

        def answer() -> Reply:
            if parsed.failure:
                return {"accepted": False, "verdict": "no parse", "reasons": str(parsed.failure).split("\n")}
            rows = [{"text": unescaped(tree.brackets()), "notes": notes_on(tree)} for tree in trees]
            return {"accepted": True, "verdict": parsed.tally(len(trees)), "trees": rows, "tree": chosen}

        def notes_on(tree: Parse) -> list[str]:
            meanings = tree.meanings() if grammar.rules.has_meanings else []
            return [*(f"probability {text}" for text in parsed.probability_of(tree)), *meanings]

        return _reply(query, views, picture, answer, "try a shorter sentence")


def _is_crowded(chart: Chart) -> bool:
    """Whether it is too high for the page, and would be lower in brief."""
    heights = [0] * len(chart.words)
    for (row, _), labels in chart.cells().items():
        heights[row] = max(heights[row], len(labels))
    return sum(heights) > CHART_LINES and max(heights) > BRIEF_LINES


def _lemma_of(model: Transducer, analysis: str) -> str:
    return TagSet(model.long_symbols).analysis(analysis).lemma


def _view_among(views: Sequence[str], query: PageQuery) -> str:
    return query.view if query.view in views else next(iter(views), "")


def _reply(
    query: PageQuery,
    views: list[str],
    picture: Callable[[], Reply | None],
    answer: Callable[[], Reply],
    hint: str = "",
) -> Reply:
    """The picture and the explanation fail apart, so that one past its limit leaves the other."""
    reply: Reply = {"views": views, "view": _view_among(views, query)}
    if query.only != "picture":
        reply["answer"] = _attempt(answer) if query.text else None
    if query.only != "answer":
        reply["picture"] = _attempt(picture, hint)
    return reply


def _html(model: Model, text: str) -> Reply:
    """A result that has no writer for the page is shown as a terminal would show it."""
    page, plain = Formatter(PAGE), Formatter("text")
    results = kind_of(model).answer(model, text)
    return {"html": "".join(page(r) if page.takes(type(r)) else f"<pre>{escape(plain(r))}</pre>" for r in results)}


def _drawn(picture: pydot.Dot) -> Reply:
    return {"svg": pictures.render(picture, "svg").decode()}


def _attempt(work: Callable[[], Reply | None], hint: str = "") -> Reply | None:
    """`hint` replaces one that speaks of the command line's options."""
    try:
        return work()
    except FstlangError as error:
        reply = refusal(error)
        return reply | {"hint": hint} if "--" in error.diagnostics[0].hint else reply

"""What the page shows for the text in the word box: a picture, and an explanation in HTML."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from html import escape
from itertools import islice
from math import inf

import pydot

from fstlang.apps.playground import limits
from fstlang.apps.playground.messages import PageQuery, Reply, refusal
from fstlang.base.diagnostics import FstlangError, printable
from fstlang.base.model import Model
from fstlang.fst.transducer import Transducer
from fstlang.io.treebanks import unescaped
from fstlang.language.build import Build
from fstlang.models.explaining import explain
from fstlang.models.grammar.drawing import sentence_picture
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.limits import MAX_DRAWN_WORDS
from fstlang.models.grammar.parses import probability_text
from fstlang.models.grammar.parsing.chart import Chart, list_trees
from fstlang.models.grammar.parsing.failure import failure_of
from fstlang.models.kind import View
from fstlang.models.pictures import picture_of
from fstlang.models.registry import kind_of
from fstlang.workbench.drawing import pictures
from fstlang.workbench.drawing.lexicons import LexiconDiagram, lexicon_diagram_of
from fstlang.workbench.drawing.machines import TooLargeToDraw, word_picture

PAIR = re.compile(r"(.+?)\s+(<?->|<-)\s+(.+)")  # as in a test block


class InputAnswerer:
    def __init__(self, build: Build) -> None:
        self.build = build
        self.model = build.compiler.model(build.chosen)
        self._parsed: tuple[str, Chart] | None = None  # the last sentence

    @cached_property
    def diagram(self) -> LexiconDiagram | None:
        return lexicon_diagram_of(self.build.chosen, self.build.compiler.evaluator)

    def to(self, query: PageQuery) -> Reply:
        if isinstance(self.model, Transducer):
            return self._word(self.model, query)
        if isinstance(self.model, Grammar):
            return self._sentence(self.model, query)

        def picture() -> Reply | None:
            """Of the text if it has one, or else of the model."""
            for text in dict.fromkeys([query.text or None, None]):
                try:
                    views = kind_of(self.model).views
                    found = picture_of(
                        self.model,
                        View(word=text if "word" in views else None, sentence=text if "sentence" in views else None),
                    )
                except FstlangError:
                    continue
                return _drawn(found)
            return None

        return _reply(query, [], picture, lambda: {"html": _table(_results(self.model, query.text))})

    def _word(self, model: Transducer, query: PageQuery) -> Reply:
        pair = PAIR.fullmatch(query.text)
        text, expected = (pair[1], pair[3]) if pair else (query.text, None)
        views = ["Diagram"] * bool(self.diagram) + ["Machine"] + ["Path"] * bool(text)
        view = _view_among(views, query)

        def picture() -> Reply:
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
            return {"html": explanation.html(), "accepted": explanation.accepted}

        return _reply(query, views, picture, answer)

    def _sentence(self, grammar: Grammar, query: PageQuery) -> Reply:
        if not query.text:
            return _reply(query, ["Rules"], lambda: _drawn(picture_of(grammar)), dict, "try a sentence")
        if not (self._parsed and self._parsed[0] == query.text):
            self._parsed = query.text, grammar.chart(query.text)
        chart = self._parsed[1]
        trees = list(islice(list_trees(chart, None), limits.SHOWN_RESULTS))
        views = ["Tree", "Chart", "Forest", "Rules"] if trees else ["Chart", "Rules"]
        view = _view_among(views, query)
        chosen = query.tree if query.tree < len(trees) else 0

        def picture() -> Reply:
            if view == "Tree":
                return {"svg": trees[chosen].svg(features=trees[chosen].shows_features)}
            if view == "Chart" and len(chart.words) <= MAX_DRAWN_WORDS:
                return {"svg": chart.svg()}
            return _drawn(picture_of(grammar) if view == "Rules" else sentence_picture(chart, view.lower()))

        def answer() -> Reply:
            if failure := failure_of(chart):
                return {"accepted": False, "verdict": "no parse", "reasons": str(failure).split("\n")}
            count = chart.count()
            verdict = "infinitely many parses" if count == inf else f"{count:,} parse{'s' * (count != 1)}"
            rows = [
                {
                    "text": unescaped(tree.brackets()),
                    "notes": [
                        *(
                            []
                            if tree.log_probability is None
                            else [f"probability {probability_text(tree.log_probability)}"]
                        ),
                        *(tree.meanings() if grammar.rules.has_meanings else []),
                    ],
                }
                for tree in trees
            ]
            verdict += f"; these are the first {len(trees)}" * (len(trees) < count)
            return {"accepted": True, "verdict": verdict, "trees": rows, "tree": chosen}

        return _reply(query, views, picture, answer, "try a shorter sentence")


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


def _results(model: Model, text: str) -> Sequence[Sequence[str]]:
    """For the kinds of model that have no derivation to explain. The first row is the header."""
    from fstlang.models.chunker.chunker import Chunker
    from fstlang.models.chunker.testing import chunked_line
    from fstlang.models.ngram.model import NgramModel
    from fstlang.models.speller.speller import Speller
    from fstlang.models.tagger.rules.model import RuleTagger
    from fstlang.models.tagger.tables import explanation
    from fstlang.models.tagger.tagger import Tagger, words_of
    from fstlang.text.tokenizer import Tokenizer

    match model:
        case Tokenizer():
            return [["sentence", "tokens"], *([str(n), *words] for n, words in enumerate(model.words(text), 1))]
        case RuleTagger() if model.rules:
            [rows] = explanation(model, words_of(text))
            tags = iter(["tag", *model.labels_many([text])[0]])
            return [[word, next(tags) if word else "", *steps] for word, *steps in rows]
        case Tagger():
            return [["word", "tag"], *model.tag(text)]
        case Chunker():
            found = chunked_line(model, text, is_split=False)
            return [["chunks"], [str(found)], *([statement] for statement in found.statements)]
        case NgramModel():
            scores = [[score.word, probability_text(score.log_probability)] for score in model.word_scores(text)]
            return [["word", "probability"], *scores, ["in all", probability_text(model.score(text))]]
        case Speller() if model.is_lone_word(text):
            return [["suggestion", "probability"], *([c.word, f"{c.probability:.3g}"] for c in model.answers(text))]
        case Speller():
            return [["corrected"], [model.correct(text)]]
    raise FstlangError(f"{model.noun} takes no input here")


def _table(rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f'<{tag} dir="auto">{escape(printable(cell))}</{tag}>' for cell in cells) + "</tr>"

    return f'<table class="results">{row("th", rows[0])}{"".join(row("td", cells) for cells in rows[1:])}</table>'


def _drawn(picture: pydot.Dot) -> Reply:
    return {"svg": pictures.render(picture, "svg").decode()}


def _attempt(work: Callable[[], Reply | None], hint: str = "") -> Reply | None:
    """`hint` replaces one that speaks of the command line's options."""
    try:
        return work()
    except FstlangError as error:
        reply = refusal(error)
        return reply | {"hint": hint} if "--" in reply["hint"] else reply

"""The `tagger` declaration, as far as it can be checked without its data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from fstlang.base.diagnostics import FstlangError, Report
from fstlang.language.block_settings import Settings
from fstlang.language.blocks import body_of
from fstlang.language.compiler import Compiler, ModelNode
from fstlang.language.syntax import Block, Name
from fstlang.models.tagger.methods import METHODS
from fstlang.models.tagger.rules.mapping import MAPPED_COLUMNS
from fstlang.models.tagger.sources.compiling import TaggerBuilder
from fstlang.models.tagger.sources.lines import Uses, read_lines
from fstlang.models.tagger.tagger import Tagger

_SECTIONS = {
    "sets": "named_set",
    "lexicon": "entry",
    "patterns": "guess",
    "rules": "rule",
    **dict.fromkeys(MAPPED_COLUMNS, "mapped"),
    "start": "cells",
    "transitions": "row",
    "emissions": "row",
    "features": "templates",
    "weights": "weights",
}
_OF_A_CORPUS = ("corpus", "input_format", "encoding", "column", "word_column", "ignore")
_UNTAGGED = ("untagged", "iterations", "encoding")
_FEATURES = ("tagger", "gazetteers")
_TRAINED = (*_FEATURES, "features", "l1", "l2", "iterations", "min_count", "recall")
_RULES = ("lexicon", "patterns", "rules", "default", "backoff", "tags", "repeat", "sets")
_WRITTEN_CHAIN = (*_FEATURES, "weights", "transitions", "tags", "decoding")

# What each method takes when it learns from a corpus, and when it is written out; None where it cannot be.
_TAKES: dict[str, tuple[tuple[str, ...] | None, tuple[str, ...] | None]] = {
    "default": (("default",), ("default",)),
    "patterns": (None, ("patterns", "default", "backoff")),
    "rules": (_RULES, (*_RULES, "column", *MAPPED_COLUMNS)),
    "brill": (("default", "most_rules", "least_gain"), None),
    **dict.fromkeys(("unigram", "bigram", "trigram"), (("default", "backoff"), None)),
    "hmm": (("order", "smoothing", *_UNTAGGED), ("start", "transitions", "emissions", "states", "seed", *_UNTAGGED)),
    "markov": (("order", "smoothing"), ("start", "transitions")),
    "naive_bayes": ((*_FEATURES, "features", "min_count", "recall"), None),
    "svm": ((*_FEATURES, "features", "c", "iterations", "min_count", "recall"), None),
    "maxent": (_TRAINED, (*_FEATURES, "weights", "tags")),
    "memm": ((*_TRAINED, "decoding", "order"), _WRITTEN_CHAIN),
    "crf": ((*_TRAINED, "decoding"), _WRITTEN_CHAIN),
}
_ALWAYS = ("method", "morphology", "guesser")
_ALL = dict.fromkeys(
    [*_ALWAYS, *_OF_A_CORPUS, *(name for ways in _TAKES.values() for way in ways for name in way or ())]
)


@dataclass(eq=False)
class TaggerNode(ModelNode):
    names: tuple[Name, ...]
    builder: Callable[[Compiler, str], TaggerBuilder]

    def compile(self, compiler: Compiler, name: str) -> Tagger:
        return self.builder(compiler, name).tagger()


def read_tagger(block: Block) -> TaggerNode:
    header = block.header
    if unnormalized := header.text.strip() == "unnormalized":
        block = replace(block, header=header.source.span(header.end, header.end))
    body = body_of(block, 'corpus = "train.conllu"')
    settings = Settings(body, [name for name in _ALL if name not in _SECTIONS], block.span, _SECTIONS)
    method = settings.choice("method", METHODS, _implied_method(settings))
    _check_fit(settings, method)
    if unnormalized and not (method in ("hmm", "markov") and "transitions" in settings.sections):
        message = "only the written tables of an HMM or a Markov chain can be unnormalized"
        raise FstlangError(message, header.narrowed_to("unnormalized"), "remove the word")
    uses, report = Uses(), Report()
    sections = sorted(settings.sections.items(), key=lambda section: section[0] != "sets")
    lines = {name: list(read_lines(span, _SECTIONS[name], uses, report)) for name, span in sections}
    report.raise_errors()
    uses.names.update({f"in({name.name})": name for name in settings.names("gazetteers")})
    models = {
        setting: name for setting in ("morphology", "guesser", "backoff", "tagger") if (name := settings.name(setting))
    }
    builder = partial(TaggerBuilder, method, settings, lines, uses, models, unnormalized=unnormalized)
    return TaggerNode(block.span, (*models.values(), *uses.names.values()), builder)


def _implied_method(settings: Settings) -> str:
    given = settings.names_at.keys()
    if "weights" in given:
        return "crf" if "transitions" in given else "maxent"
    if given & {"emissions", "untagged", "order"}:
        return "hmm"
    if "transitions" in given:
        return "markov"
    return "crf" if "corpus" in given and not given & set(_RULES) else "rules"


def _check_fit(settings: Settings, method: str) -> None:
    """A setting that would have no effect is an error."""
    learned, written = _TAKES[method]
    if written is None:
        settings.require("corpus", '"train.conllu"')
    with_corpus = (*_OF_A_CORPUS, *learned) if learned is not None else ()
    taken = with_corpus if "corpus" in settings and learned is not None else written or ()
    report = Report()
    for name, span in settings.names_at.items():
        if name not in (*_ALWAYS, *taken):
            if name in with_corpus:
                report.error(f"{name} needs a corpus", span, 'add: corpus = "train.conllu"')
            elif name in (written or ()):
                report.error(f"{name} does not go with a corpus", span, "a model is either written out or learned")
            else:
                report.error(f"{name} does not go with method = {method}", span, f"it takes {', '.join(taken)}")
    if method == "hmm" and "untagged" not in settings:
        for name in {"iterations", "states"} & settings.names_at.keys():
            report.error(f"{name} is for Baum-Welch", settings.names_at[name], 'add: untagged = "text.txt"')
    if "states" in settings and settings.sections:
        report.error("states starts from random tables", settings.names_at["states"], "remove it, or the tables")
    if "seed" in settings and "states" not in settings:
        report.error("only states = N draws anything at random", settings.names_at["seed"], "remove the seed")
    report.raise_errors()
    if method == "rules" and not settings.names_at.keys() & {"corpus", "morphology", *_RULES[:2], "default", "backoff"}:
        hint = "give it a corpus, a morphology, a default tag, or a section such as: lexicon { can: MD NN }"
        raise FstlangError("nothing offers this tagger any tags", settings.owner, hint)

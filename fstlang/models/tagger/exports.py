"""Writing a tagger as a source that compiles to the same tagger, lemmas aside."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from fstlang.base.diagnostics import FstlangError
from fstlang.models.tagger.hmm.model import TOLERANCE, HiddenMarkovModel
from fstlang.models.tagger.linear.features import BEYOND_THE_EDGE, OF_MORPHOLOGY, Template
from fstlang.models.tagger.linear.model import LinearTagger
from fstlang.models.tagger.rules.model import RuleTagger
from fstlang.models.tagger.sparse import EDGE
from fstlang.models.tagger.tagger import Tagger
from fstlang.text.spans import NO_TAG
from fstlang.text.token_patterns import quoted

CELLS_IN_A_LINE = 4
RULE_WIDTH = 60


def write(tagger: Tagger) -> bytes:
    header = tagger.name
    if isinstance(tagger, RuleTagger):
        lines = _rules(tagger)
    elif isinstance(tagger, HiddenMarkovModel):
        lines = _tables(tagger)
        rows = (*tagger.transitions.values(), *tagger.emissions.values())
        header += " unnormalized" * any(abs(math.fsum(row.values()) - 1) > TOLERANCE for row in rows)
    elif isinstance(tagger, LinearTagger):
        lines = _weights(tagger)
    else:
        raise _not_writable(tagger, "it is a table of contexts")
    return "".join([f"tagger {header} {{\n", *(f"    {line}\n" for line in lines), "}\n"]).encode()


def _not_writable(tagger: Tagger, why: str) -> FstlangError:
    return FstlangError(f"{tagger.name} cannot be written as a source: {why}", hint="keep it with `fstlang compile`")


def _item(text: str) -> str:
    return text if re.fullmatch(r"[\w'’+.$-]+", text) else quoted(text)


def _section(name: str, lines: Iterable[str]) -> list[str]:
    inside = [f"    {line}" for line in lines]
    return [f"{name} {{", *inside, "}"] if inside else []


def _rows(rows: Iterable[tuple[str, Mapping[str, float]]], nameless: str) -> Iterator[str]:
    """The names of the rows are written already."""
    for name, row in rows:
        cells = (f"{_item(key) if key else nameless} {number:.12g}" for key, number in row.items())
        while some := list(islice(cells, CELLS_IN_A_LINE)):
            yield f"{name}: {'  '.join(some)}"


def _transitions(table: Mapping[str, Mapping[str, float]]) -> list[str]:
    return _section("transitions", _rows(((_item(state) if state else "#", row) for state, row in table.items()), "#"))


def _rules(tagger: RuleTagger) -> list[str]:
    sources, columns, lexicon = tagger.sources, tagger.profile.columns, sorted(tagger.sources.lexicon.items())
    if tagger.morphology or sources.backoff or any(text.startswith("in(") for text in tagger.gazetteers):
        raise _not_writable(tagger, "it is built on other definitions")
    spelt_out = (rule._replace(written="") for rule in tagger.rules)
    rules = (f"{rule!s:{RULE_WIDTH}} // mends {rule.gain}" if rule.gain else str(rule) for rule in spelt_out)
    mapped: dict[str, list[str]] = {}
    for rule in tagger.column_map.rules:
        mapped.setdefault(rule.column, []).append(str(rule._replace(values=tuple(map(_item, rule.values)), written="")))
    tags = [rule.new_tag for rule in tagger.rules if rule.new_tag] if mapped else tagger.tags
    return [
        "method = rules",
        *([f"column = {', '.join(columns)}"] if columns else []),
        *([f"tags = {', '.join(map(quoted, dict.fromkeys(tags)))}"] if tags else []),
        *([f"default = {quoted(sources.default)}"] if sources.default != NO_TAG else []),
        *(["repeat = true"] if tagger.repeats else []),
        *_section("patterns", (f"{test}: {' '.join(map(_item, tags))}" for test, tags in sources.guesses)),
        *_section("rules", rules),
        *(line for column, lines in mapped.items() for line in _section(column, lines)),
        *_section("lexicon", (f"{_item(word)}: {' '.join(map(_item, tags))}" for word, tags in lexicon)),
    ]


def _tables(model: HiddenMarkovModel) -> list[str]:
    if model.order > 2 or len(model.guesser.classes) > 1:
        raise _not_writable(model, "tables hold neither trigrams nor suffixes; set order = 2 and smoothing = none")
    emitted = ((_item(state), row) for state, row in model.emissions.items() if model.method == "hmm")
    return [f"method = {model.method}", *_transitions(model.transitions), *_section("emissions", _rows(emitted, "*"))]


def feature_text(template: Template, values: Iterable[str]) -> str:
    shown = ("#" if value == BEYOND_THE_EDGE else quoted(value) for value in values)
    pairs = zip(template, shown, strict=True)
    return " & ".join(str(part) if part.attribute == "bias" else f"{part} = {value}" for part, value in pairs)


def _weights(tagger: LinearTagger) -> list[str]:
    features, scores, tags = tagger.features, tagger.scores, tagger.states
    if scores.contexts:
        raise _not_writable(tagger, "`transitions` holds one previous tag, and it has two")
    for name in features.attributes:
        if name in (*OF_MORPHOLOGY, "tag", "usual_case", *features.sources.gazetteers):
            raise _not_writable(tagger, f"its attribute {name} needs more than the word; `tag --explain` shows weights")
    weights = (
        (feature_text(features.templates[template], values), {tags[tag]: w for tag, w in scores.rows.row(number)})
        for number, (template, values) in enumerate(features.described(slice(None)))
    )
    steps = {
        before: {tag: weight for tag, weight in zip((*tags, EDGE), row, strict=True) if weight not in (0, -math.inf)}
        for before, row in zip((*tags, EDGE), scores.transitions.tolist(), strict=True)
    }
    method = tagger.method if tagger.method in ("memm", "crf") else "memm" if any(steps.values()) else "maxent"
    return [
        f"method = {method}",
        *(["decoding = greedy"] if scores.greedy else []),
        f"tags = {', '.join(map(quoted, tags))}",
        *_transitions(steps),
        *_section("weights", _rows(weights, "")),
    ]

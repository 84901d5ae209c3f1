"""`weigh(a, "file")`: the pairs of `a`, each heavier by -ln of the probability of its analysis.

That is (count + p) / (total + 1), where p is the add-one probability of its lemma times those of its tags. So counted
analyses come in the order of their counts, the others follow by their lemmas and tags, and none is lost.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import dropwhile, takewhile
from math import exp, log

from fstlang.base.diagnostics import FstlangError, Report, Source, shortened
from fstlang.base.symbols import Inventory, is_reserved, is_tag
from fstlang.fst.algebra.rational import concat, star, union, weighted
from fstlang.fst.algebra.relations import compose
from fstlang.fst.alphabet import used_symbols
from fstlang.fst.atoms import NOTHING, none_of, split_word_list, symbol_strings
from fstlang.fst.table import ArcTable
from fstlang.fst.transducer import Transducer
from fstlang.language.analysis_counts import counts_in

Spelt = tuple[str, ...]


def weigh(table: ArcTable, source: Source, inventory: Inventory, report: Report | None) -> ArcTable:
    morphology = Transducer(table, declared=tuple(sorted(inventory.symbols)))
    tags = {symbol for symbol in used_symbols(table, ["upper"]) if is_tag(symbol) and not is_reserved(symbol)}
    analyses: dict[Spelt, float] = {}
    lemmas: defaultdict[Spelt, float] = defaultdict(float)
    tag_counts = dict.fromkeys(sorted(tags), 1.0)

    def lemma_of(symbols: Spelt) -> Spelt:
        return tuple(takewhile(lambda symbol: symbol not in tags, dropwhile(tags.__contains__, symbols)))

    (counts, place_of), lost = counts_in(source, morphology), {}
    for text, count in counts.items():
        symbols = tuple(inventory.split(text))
        if morphology.generator.texts(text, 1):
            analyses[symbols] = count
            for tag in filter(tags.__contains__, symbols):
                tag_counts[tag] += count
        elif not (tags.isdisjoint(symbols) and morphology.generator.may_begin(text)):  # or it is a bare lemma
            lost[text] = count
            continue
        lemmas[lemma_of(symbols)] += count
    if not lemmas:
        hint = "give CoNLL-U with lemmas, or a table of the machine's analyses and their counts"
        raise FstlangError(f"{source.name} holds no analysis of this machine", hint=hint)
    if lost and place_of and report:
        worst, share = max(lost, key=lost.__getitem__), 100 * sum(lost.values()) / sum(counts.values())
        which = f"and {len(lost) - 1:,} more are no analyses" if len(lost) > 1 else "is no analysis"
        message = f"`{shortened(worst)}` {which} of this machine, so {share:.3g}% of the counts are passed over"
        report.warn(message, place_of(worst), "spell each analysis as parse gives it")

    base, new_lemma = log(sum(analyses.values()) + 1), log(sum(lemmas.values()) + len(lemmas) + 1)
    lemma_costs = {lemma: new_lemma - log(count + 1) for lemma, count in lemmas.items()}
    tag_costs = {tag: log(sum(tag_counts.values()) / count) for tag, count in tag_counts.items()}
    costs = {
        symbols: base - log(count + exp(-lemma_costs[lemma_of(symbols)] - sum(tag_costs.get(s, 0) for s in symbols)))
        for symbols, count in analyses.items()
    }
    a_tag = _listed({(tag,): cost for tag, cost in tag_costs.items()})
    anything = star(union(a_tag, none_of(tags)))
    tiers = [
        _listed(costs),
        concat(star(a_tag), _listed({lemma: base + cost for lemma, cost in lemma_costs.items()}), a_tag, anything),
        weighted(anything, base + new_lemma),
    ]
    return union(*(compose(tier, table) for tier in tiers))


def _listed(costs: Mapping[Spelt, float]) -> ArcTable:
    """Rounded, so that rare words have equal weights and share their endings again."""
    rounded = [max(round(cost, 4), 0) for cost in costs.values()]
    return split_word_list(symbol_strings(list(costs)), len(costs), rounded) if costs else NOTHING

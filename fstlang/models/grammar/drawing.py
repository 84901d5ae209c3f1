"""Pictures of grammars, trees, charts and forests."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from textwrap import wrap

import pydot

from fstlang.base import limits
from fstlang.base.diagnostics import FstlangError, FstlangWarning, shortened
from fstlang.base.limits import MAX_DRAWN_LABELS
from fstlang.fst.algebra.optimization import optimize
from fstlang.fst.atoms import numbered
from fstlang.fst.table import NOT_FINAL, Arc, ArcTable
from fstlang.models.grammar import figures
from fstlang.models.grammar.chart import Chart
from fstlang.models.grammar.chart_entries import Details
from fstlang.models.grammar.dependencies import Dependencies, figure_of
from fstlang.models.grammar.failure import Failure, failure_of, unknown_words_of
from fstlang.models.grammar.grammar import Grammar
from fstlang.models.grammar.graphs import forest_graph
from fstlang.models.grammar.limits import MAX_DRAWN_WORDS
from fstlang.models.grammar.parsing.matching import RuleMatch
from fstlang.models.grammar.rules.networks import TransitionNetwork
from fstlang.models.grammar.rules.printing import part_text, symbol_text
from fstlang.models.grammar.rules.ruleset import GrammarRule, Terminal
from fstlang.models.grammar.trees import Tree, layout_of
from fstlang.models.kind import View
from fstlang.workbench.drawing import pictures
from fstlang.workbench.drawing.machines import Labels, labelled_edge

POINTS_AN_INCH = 72
LABEL_WIDTH = 22
LEGIBLE_RULES = 25  # those of a tree get lost among more


def grammar_picture(grammar: Grammar, view: View) -> pydot.Dot:
    """The rules as a recursive transition network; or of a sentence the best tree, or another view."""
    if view.sentence is None and view.given:
        raise ValueError(f"{view.given[0]} needs a sentence")
    if view.sentence is None:
        return _network_picture(grammar.rules.rules)
    picture = sentence_picture(chart := grammar.chart(view.sentence), view)
    if not chart.accepted and (unknown := unknown_words_of(chart)):
        warnings.warn(_no_parse(Failure(chart.words, unknown, None, [])), FstlangWarning, stacklevel=1)
    return picture


def _no_parse(failure: Failure) -> str:
    return "the sentence has no parse: " + str(failure).replace("\n", "; ")


def sentence_picture(chart: Chart, view: View) -> pydot.Dot:
    details = Details(view.splits, view.pointers, view.probabilities)
    if not view.chart and (asked := [name for name in view.given if name in Details._fields]):
        raise ValueError(f"{asked[0]} is only for a chart")
    if view.forest and view.tree is not None:
        raise ValueError("a forest holds every tree")
    if view.dependencies:
        return dependencies_picture((chart if view.tree is None else chart.tree(view.tree)).dependencies())
    if view.chart:
        if len(chart.words) > MAX_DRAWN_WORDS:
            raise limits.too_large("words in the picture of a chart", MAX_DRAWN_WORDS, "try a shorter sentence")
        return figure_picture(chart.figure(view.tree, details))
    if failure := failure_of(chart):
        raise FstlangError(_no_parse(failure), hint="--chart draws what was found")
    return _forest_picture(chart) if view.forest else tree_picture(chart.tree(1 if view.tree is None else view.tree))


def tree_picture(tree: Tree) -> pydot.Dot:
    return figure_picture(figures.tree_figure(layout_of(tree)))


def dependencies_picture(words: Dependencies) -> pydot.Dot:
    return figure_picture(figure_of(words))


def figure_picture(figure: figures.Figure) -> pydot.Dot:
    """Graphviz is left to write the file; everything stays where the figure has it."""
    picture = pictures.new_picture(layout="nop", splines="line")
    picture.set_node_defaults(fontsize=str(figures.FONT_SIZE), shape="plain")
    names: list[str] = []

    def add(x: float, y: float, **attributes: str) -> str:
        names.append(f"n{len(names)}")
        picture.add_node(pydot.Node(names[-1], None, pos=f'"{x:g},{figure.height - y:g}"', **attributes))
        return names[-1]

    for x, y, width, height, fill in figure.boxes:
        size = {"width": f"{width / POINTS_AN_INCH:f}", "height": f"{height / POINTS_AN_INCH:f}"}
        colours = {"color": pictures.FAINT, "fillcolor": f'"{figures.COLOURS[fill]}"'}
        add(x + width / 2, y + height / 2, label='""', shape="box", style="filled", **size, **colours)
    for x, y, u, v, colour in figure.strokes():
        first, last = (add(*end, shape="point", width="0", style="invis") for end in ((x, y), (u, v)))
        picture.add_edge(pydot.Edge(first, last, dir="none", color=f'"{figures.COLOURS[colour]}"'))
    for x, y, text, colour in figure.texts:
        add(x, y, label=pictures.label(text), fontcolor=f'"{figures.COLOURS[colour]}"')
    return picture


def _forest_picture(chart: Chart) -> pydot.Dot:
    graph = forest_graph(chart.forest, limits.MAX_DRAWN_ARCS)
    if len(graph) > limits.MAX_DRAWN_ARCS:
        raise limits.too_large("nodes in the picture of a forest", limits.MAX_DRAWN_ARCS, "try a shorter sentence")
    picture = pictures.new_picture(ordering="out", ranksep="0.2", nodesep="0.2")
    name_of = {node: f"n{number}" for number, node in enumerate(graph)}
    # Part of a long rule, or a hyperedge, is drawn only where there is a choice of hyperedges.
    hidden = {node for node in graph if graph.nodes[node]["kind"] == "part" and graph.out_degree(node) == 1}

    def children_of(hyperedge: object) -> Iterator[object]:
        for child in graph.nodes[hyperedge]["children"]:
            yield from children_of(*graph.successors(child)) if child in hidden else [child]

    for node, data in graph.nodes(data=True):
        if data["kind"] == "way" or node in hidden:
            continue
        label, is_ambiguous = data["label"] or "…", graph.out_degree(node) > 1
        if data["kind"] == "word":
            style = {"shape": "plain", "fontcolor": pictures.ACCENT}
        else:
            fill = pictures.HIGHLIGHT if is_ambiguous else pictures.PAPER
            style = {"shape": "box", "style": '"rounded,filled"', "height": "0.25", "fillcolor": fill}
            label += f" {data['start'] + 1}–{data['end']}" if data["start"] < data["end"] else " ε"
        picture.add_node(pydot.Node(name_of[node], None, label=pictures.label(label), **style))
        for hyperedge in graph.successors(node):
            if is_ambiguous:
                picture.add_node(pydot.Node(name_of[hyperedge], shape="point", width="0.08"))
                picture.add_edge(pydot.Edge(name_of[node], name_of[hyperedge], dir="none", style="dashed"))
            for child in children_of(hyperedge):
                picture.add_edge(pydot.Edge(name_of[hyperedge if is_ambiguous else node], name_of[child], dir="none"))
    return picture


def _probability_item(rule: GrammarRule) -> str:
    return "" if rule.probability is None else f"[{rule.probability:.3g}]"


def _network(rules: list[GrammarRule]) -> ArcTable:
    """The smallest automaton over the rules' items as they are written. A probability is one more item."""
    rows: list[list[tuple[str, int]]] = [[], []]
    for network in map(TransitionNetwork, rules):
        first, rule = len(rows), network.rule
        rows[0].append(("", first))
        for state in range(len(network.arcs)):
            rows.append([(part_text(item), first + target) for target, item in network.leaving(state)])
            if state in network.finals:
                rows[-1].append((_probability_item(rule), 1))
    alphabet, label_of = numbered(text for row in rows for text, _ in row)
    arcs: list[list[Arc]] = [[(label_of[text], label_of[text], target, 0) for text, target in row] for row in rows]
    return optimize(ArcTable.from_rows(alphabet, arcs, {1: 0}))


def rules_picture(grammar: Grammar, tree: Tree | None) -> pydot.Dot:
    """With the rules of the tree lit up. Of a large grammar only those, or without a tree, its first rules."""
    rules = grammar.rules.rules
    if tree is None:
        try:
            return _network_picture(rules)
        except limits.LimitError:
            return _network_picture(rules[:LEGIBLE_RULES], caption=f"the first {LEGIBLE_RULES} of {len(rules):,} rules")
    matcher = grammar.parser.matcher
    used = [match for node in tree.walk() if isinstance(node, Tree) for match in matcher.matches_of(node)[:1]]
    if len(rules) <= LEGIBLE_RULES or not used:
        return _network_picture(matcher.rules.rules, used)
    own = list(dict.fromkeys(match.rule for match in used))
    return _network_picture(own, used, f"the {len(own):,} of {len(rules):,} rules that the tree uses")


def _arcs_taken(table: ArcTable, matches: Collection[RuleMatch]) -> set[tuple[int, str]]:
    """Each by its source and its label, as the table is deterministic."""
    taken = set()
    for match in matches:
        state = 0
        for text in filter(None, [*map(part_text, match.items), _probability_item(match.rule)]):
            taken.add((state, text))
            state = next(target for label, _, target, _ in table.leaving(state) if table.symbol(label) == text)
    return taken


def _wrapped(text: str) -> list[str]:
    """The networks share their columns, so one long label would stretch them all."""
    return wrap(text, LABEL_WIDTH, break_long_words=False, break_on_hyphens=False)


def _network_picture(rules: Sequence[GrammarRule], used: Collection[RuleMatch] = (), caption: str = "") -> pydot.Dot:
    groups: dict[str, list[GrammarRule]] = defaultdict(list)
    for rule in rules:
        groups[symbol_text(rule.left)].append(rule)
    terminals = {part_text(item) for rule in rules for item in rule.items if isinstance(item.symbol, Terminal)}
    picture = pictures.new_picture(rankdir="LR", nodesep="0.2", ranksep="0.3")
    if caption:
        picture.get_attributes().update(label=pictures.label(caption), labelloc="t", labeljust="l")
    drawn = 0
    # Graphviz stacks them from the bottom up.
    for number, (name, own) in enumerate(reversed(groups.items())):
        table = _network(own)
        taken = _arcs_taken(table, [match for match in used if symbol_text(match.rule.left) == name])
        arrows: dict[tuple[int, int, bool], Labels] = defaultdict(lambda: Labels([], []))
        for state in range(table.states):
            for label, _, target, _ in table.leaving(state):
                bright, plain = arrows[state, target, (text := table.symbol(label)) in terminals]
                if (state, text) in taken:
                    bright += _wrapped(text)
                else:
                    plain.append(shortened(text, 60))
        if (drawn := drawn + len(arrows)) > limits.MAX_DRAWN_ARCS:
            raise limits.too_large("arrows in a picture", limits.MAX_DRAWN_ARCS, "draw one tree, with --sentence")
        title = pictures.label(*(_wrapped(name) if used else [name]))
        picture.add_node(heading := pydot.Node(f"g{number}", shape="plain", label=title, fontsize="14"))
        if number == len(groups) - 1:
            heading.set("class", "start")
        picture.add_edge(pydot.Edge(f"g{number}", f"g{number}s0", weight="10"))
        for state, final in enumerate(table.finals.tolist()):
            shape = "circle" if final == NOT_FINAL else "doublecircle"
            node = pydot.Node(f"g{number}s{state}", label='""', shape=shape, width="0.2", style="filled")
            node.set("fillcolor", pictures.PAPER)
            picture.add_node(node)
        for (source, target, is_word), (bright, plain) in arrows.items():
            if len(plain) > MAX_DRAWN_LABELS:
                plain[MAX_DRAWN_LABELS:] = [f"(and {len(plain) - MAX_DRAWN_LABELS:,} more)"]
            edge = labelled_edge(f"g{number}s{source}", f"g{number}s{target}", Labels(bright, plain))
            if is_word and not used:
                edge.set("fontcolor", pictures.ACCENT)
            picture.add_edge(edge)
    return picture

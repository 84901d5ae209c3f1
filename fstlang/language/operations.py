"""The operators of the syntax tree, and the functions that .fstl has built in."""

from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

from fstlang.fst.algebra import aligned, ambiguity, boolean, calculus, directions, rational, relations
from fstlang.fst.rules import merge, nonconcatenative
from fstlang.fst.table import ArcTable

OPERATIONS: dict[str, Callable[..., ArcTable]] = {
    "union": rational.union,
    "concat": rational.concat,
    "cross": relations.cross,
    "intersect": lambda *tables: reduce(boolean.intersect, tables),
    "subtract": lambda kept, *removed: boolean.difference(kept, rational.union(*removed)),
    "complement": boolean.complement,
    "invert": relations.invert,
    "reverse": relations.reverse,
    "upper": lambda table: relations.project(table, "upper"),
    "lower": lambda table: relations.project(table, "lower"),
    "prefer": lambda *tables: reduce(boolean.prefer, tables),
    "ignore": rational.ignoring,
    "infix": nonconcatenative.infix,
    "interdigitate": nonconcatenative.interdigitate,
    "reduplicate": partial(directions.in_each_direction, nonconcatenative.reduplicate),
    # The rest serve other tools' notations, which compare transducers alignment by alignment.
    "aligned_intersect": lambda *tables: reduce(aligned.aligned_intersection, tables),
    "aligned_subtract": lambda kept, removed: aligned.aligned_difference(kept, rational.unweighted(removed)),
    "prefer_by_lower": lambda first, second: boolean.prefer(first, second, "lower"),
    "containing_once": calculus.containing_once,
    "acceptor": lambda table: relations.require_acceptor(table, "this operand"),
    "unweighted_if_acceptor": lambda table: rational.unweighted(table) if table.is_acceptor else table,
    "unknown_as_edge": calculus.with_unknown_as_edge,
    "excluding": calculus.excluding,
    "ignore_inside": calculus.ignoring_inside,
    "shuffle": calculus.shuffle,
    "left_quotient": calculus.left_quotient,
    "right_quotient": calculus.right_quotient,
    "interleaving_quotient": calculus.interleaving_quotient,
    "relabel": calculus.relabelled,
    "substitute": calculus.substituted,
    "substitute_unharmonized": calculus.substituted_unharmonized,
    "substitute_label": calculus.with_label_replaced,
    "substitute_label_unharmonized": calculus.with_label_replaced_unharmonized,
    "loops": calculus.with_loops_at,
    "final_loops": partial(calculus.with_loops_at, final=True),
    "nonfinal_loops": partial(calculus.with_loops_at, final=False),
    "flatten": calculus.flattened,
    "substrings": calculus.substrings,
    "merge": merge.merged,
    "ambiguous_domain": ambiguity.ambiguous_domain,
    "ambiguous_part": ambiguity.ambiguous_part,
    "unambiguous_part": ambiguity.unambiguous_part,
    "if_identity": ambiguity.if_identity,
    "if_functional": ambiguity.if_functional,
    "if_unambiguous": ambiguity.if_unambiguous,
    "letter_machine": calculus.letter_machine,
    "close": calculus.closed,
    "close_changes": partial(calculus.closed, copying=True),
    "changed_domain": ambiguity.changed_domain,
    "all_final": calculus.all_final,
    "symbols": calculus.symbols_of,
    "labels": calculus.labels_of,
    "equal_parts": calculus.with_equal_parts,
    "live_flags": calculus.with_live_flags,
    "plain_flags": calculus.with_plain_flags,
    "eliminate_flags": calculus.without_flags,
    "two_sided_flags": calculus.with_two_sided_flags,
    "compose_flags_apart": calculus.compose_flags_apart,
    "compose_past_flags": calculus.compose_past_flags,
}


class Signature(NamedTuple):
    least: int
    most: int
    form: str


FUNCTIONS = {
    "invert": Signature(1, 1, "invert(a)"),
    "reverse": Signature(1, 1, "reverse(a)"),
    "upper": Signature(1, 1, "upper(a)"),
    "lower": Signature(1, 1, "lower(a)"),
    "prefer": Signature(2, 100, "prefer(first, fallback)"),
    "ignore": Signature(2, 2, "ignore(a, skipped)"),
    "infix": Signature(3, 3, "infix(stems, affix, after)"),
    "interdigitate": Signature(2, 3, "interdigitate(roots, patterns), or with a slot symbol as a third"),
    "reduplicate": Signature(1, 2, "reduplicate(words), or reduplicate(words, between)"),
    "capitals": Signature(1, 1, "capitals(a)"),
}

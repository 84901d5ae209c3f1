"""The operators that only the Xerox calculus has. It compares transducers alignment by alignment."""

from collections.abc import Callable
from functools import partial

from fstlang.fst.algebra import aligned, ambiguity, boolean, plain_flags, rational, relations, substitution, substrings
from fstlang.fst.rules.merge import merged
from fstlang.fst.table import ArcTable
from fstlang.language.operators import folding, on_tables
from fstlang.language.syntax import Operator, Role, Signature


def _operator(name: str, function: Callable[..., ArcTable], role: Role = "opaque", arity: int = 0) -> Operator:
    return Operator(name, on_tables(function), role, Signature(arity, arity) if arity else None)


ALIGNED_INTERSECT = Operator("aligned_intersect", folding(aligned.aligned_intersection), "intersection")
ALIGNED_SUBTRACT = _operator(
    "aligned_subtract", lambda kept, gone: aligned.aligned_difference(kept, rational.unweighted(gone)), "difference"
)
COMPLEMENT = Operator("~", on_tables(boolean.complement), changes="none")
PREFER = Operator(".P.", folding(boolean.prefer), "preference")
PREFER_BY_LOWER = Operator(".p.", on_tables(partial(boolean.prefer, side="lower")), "preference", side="lower")
CONTAINING_ONCE = _operator("$.", substrings.containing_once)
ACCEPTOR = _operator("acceptor", lambda table: relations.require_acceptor(table, "this operand"), "wrapper")
UNWEIGHTED_IF_ACCEPTOR = _operator("unweighted", lambda a: rational.unweighted(a) if a.is_acceptor else a)
UNKNOWN_AS_EDGE = _operator("unknown_as_edge", substitution.with_unknown_as_edge)
MERGE = _operator("merge", merged)
SUBSTRINGS = _operator("substrings", substrings.substrings)
SYMBOLS = _operator("symbols", substitution.symbols_of)
LABELS = _operator("labels", substitution.labels_of)

EXCLUDING = Operator("excluding", on_tables(substitution.excluding), "wrapper", names_symbols=True)
RELABEL = Operator("relabel", on_tables(substitution.relabelled), "wrapper", names_symbols=True)
SUBSTITUTE_UNHARMONIZED = _operator("substitute_unharmonized", substitution.substituted_unharmonized, "wrapper")
_label_operator = partial(Operator, changes="new", names_symbols=True)
SUBSTITUTE_LABEL = _label_operator("substitute_label", on_tables(substitution.with_label_replaced))
SUBSTITUTE_LABEL_UNHARMONIZED = _label_operator(
    "unharmonized", on_tables(substitution.with_label_replaced_unharmonized)
)

LIVE_FLAGS = Operator("live_flags", on_tables(plain_flags.with_live_flags), flags="makes live")
PLAIN_FLAGS = Operator("plain_flags", on_tables(plain_flags.with_plain_flags), flags="makes plain")
ELIMINATE_FLAGS = Operator(
    "eliminate_flags", on_tables(plain_flags.eliminate_plain_flags), "intersection", flags="obeys"
)
ELIMINATE_FLAG = Operator("eliminate_flag", ELIMINATE_FLAGS.function, "wrapper", flags="obeys", names_symbols=True)
TWO_SIDED_FLAGS = Operator("two_sided_flags", on_tables(plain_flags.with_two_sided_flags), "wrapper", flags="any")
COMPOSE_PAST_FLAGS = Operator("compose_past_flags", on_tables(plain_flags.compose_past_flags), "cascade", flags="obeys")
COMPOSE_FLAGS_APART = Operator("compose_flags_apart", on_tables(plain_flags.compose_flags_apart), composes=True)

# Each of these is named by its sign.
INFIXES = (
    _operator("<>", substrings.shuffle),
    _operator("∥", substrings.shuffle),
    _operator("./.", substrings.ignoring_inside),
    _operator("\\\\\\", substrings.left_quotient),
    _operator("///", substrings.right_quotient),
    _operator("/\\/", substrings.interleaving_quotient),
    PREFER_BY_LOWER,
)
_FUNCTIONS = (  # those built into foma
    _operator("_eq", substrings.with_equal_parts, "wrapper", arity=3),
    LETTER_MACHINE := _operator("_lm", substitution.letter_machine, "wrapper", arity=1),
    _operator("_allfinal", substrings.all_final, arity=1),
    CLOSE := _operator("_close", substitution.closed, "wrapper", arity=1),
    _operator("_closeu", partial(substitution.closed, copying=True), arity=1),
    _operator("_notid", ambiguity.changed_domain, arity=1),
    AMBIGUOUS_DOMAIN := _operator("_ambdom", ambiguity.ambiguous_domain, arity=1),
    AMBIGUOUS_PART := _operator("_ambpart", ambiguity.ambiguous_part, arity=1),
    UNAMBIGUOUS_PART := _operator("_unambpart", ambiguity.unambiguous_part, arity=1),
    _operator("_isunambiguous", ambiguity.if_unambiguous, arity=1),
    _operator("_isidentity", ambiguity.if_identity, arity=1),
    _operator("_isfunctional", ambiguity.if_functional, arity=1),
    _operator("_addloop", substitution.with_loops_at, arity=2),
    _operator("_addfinalloop", partial(substitution.with_loops_at, final=True), arity=2),
    _operator("_addnonfinalloop", partial(substitution.with_loops_at, final=False), arity=2),
    _operator("_flatten", substitution.flattened, arity=2),
    SUBSTITUTE := _operator("_sublabel", substitution.substituted, "wrapper", arity=3),
)
FUNCTIONS = {operator.name: operator for operator in _FUNCTIONS}

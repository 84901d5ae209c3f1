"""Meanings: terms of the untyped lambda calculus (Church 1941) with the connectives of logic.

Beta reduction substitutes without capturing variables. It need not end, so its steps are counted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from fstlang.base.limits import too_large
from fstlang.models.grammar import limits

BINDERS = ("\\", "all", "exists")


class Term(NamedTuple):
    """`form` is name, slot, apply, join, a binder (of `name`) or a connective. A slot is filled from a child."""

    form: str
    name: str = ""
    parts: tuple[Term, ...] = ()

    def walk(self) -> Iterator[Term]:
        pending = [self]
        while pending:
            yield (term := pending.pop())
            pending += term.parts

    def __str__(self) -> str:
        if self.form in ("name", "slot"):
            return self.name if self.form == "name" else "$" + self.name.removesuffix(".")
        texts = [str(part) for part in self.parts]
        if self.form == "join":
            return " ".join(filter(None, texts))
        if self.form in BINDERS:
            return f"{self.form}{' ' if self.form.isalpha() else ''}{self.name}.{texts[0]}"
        # A binder is bracketed wherever something could follow it.
        closed = [f"({text})" if _is_open(part) else text for part, text in zip(self.parts, texts, strict=True)]
        if self.form == "apply":
            return f"{closed[0]}({', '.join(texts[1:])})"
        return "-" + texts[0] if self.form == "-" else "(" + f" {self.form} ".join([*closed[:-1], texts[-1]]) + ")"


ABSENT = Term("join")  # what an optional part means when it is not there


def _is_open(term: Term) -> bool:
    return term.form in BINDERS or (term.form == "-" and _is_open(term.parts[0]))


def _says_nothing(conjunct: Term) -> bool:
    """Such as $Adj(x) where there is no adjective."""
    return conjunct.form == "apply" and conjunct.parts[0] == ABSENT and not any(p.parts for p in conjunct.parts)


def _free_names(term: Term) -> set[str]:
    if term.form == "name":
        return {term.name}
    return set().union(*map(_free_names, term.parts)) - {term.name}


class _Reducer:
    steps = 0

    def spend(self) -> None:
        self.steps += 1
        if self.steps > limits.MAX_REDUCTIONS:
            raise RecursionError

    def substitute(self, term: Term, name: str, value: Term, free: set[str]) -> Term:
        """`value` in place of a free name, or of the slot called so. `free` holds the value's own free names."""
        self.spend()
        if term.form in ("name", "slot"):
            return value if name == (term.name if term.form == "name" else f"${term.name}") else term
        if term.form in BINDERS and term.name == name:
            return term
        if term.form in BINDERS and term.name in free:
            taken = free | _free_names(term.parts[0]) | {name}
            fresh = next(new for n in count(1) if (new := f"{term.name.rstrip('0123456789')}{n}") not in taken)
            term = Term(term.form, fresh, (self.substitute(term.parts[0], term.name, Term("name", fresh), {fresh}),))
        return term._replace(parts=tuple([self.substitute(part, name, value, free) for part in term.parts]))

    def normal(self, term: Term) -> Term:
        self.spend()
        if term.form == "apply":
            function, arguments = self.normal(term.parts[0]), [part for part in term.parts[1:] if part != ABSENT]
            if not arguments or (function == ABSENT and len(arguments) == 1):
                return self.normal(arguments[0]) if arguments else function
            if function.form == "\\":
                body = self.substitute(function.parts[0], function.name, arguments[0], _free_names(arguments[0]))
                return self.normal(Term("apply", "", (body, *arguments[1:])))
            if function.form == "&":
                return self.normal(Term("&", "", tuple(Term("apply", "", (f, *arguments)) for f in function.parts)))
            applied = function.parts if function.form == "apply" else (function,)
            return Term("apply", "", (*applied, *map(self.normal, arguments)))
        parts = [self.normal(part) for part in term.parts if term.form != "&" or not _says_nothing(part)]
        if term.form in ("&", "join"):
            parts = [inner for part in parts for inner in (part.parts if part.form == term.form else [part])]
            parts = [part for part in parts if part != ABSENT]
            if len(parts) < 2:
                return parts[0] if parts else ABSENT
        return term._replace(parts=tuple(parts))


def beta_reduce(term: Term, slots: Callable[[str], Term]) -> Term:
    """The normal form of a term whose slots have the given values. A term may have none, so the steps are limited."""
    reducer = _Reducer()
    try:
        for slot in dict.fromkeys(part.name for part in term.walk() if part.form == "slot"):
            value = slots(slot)
            term = reducer.substitute(term, f"${slot}", value, _free_names(value))
        result = reducer.normal(term)
        str(result)  # what is too deep to print is refused here
    except RecursionError:
        hint = "look for a function that is applied to itself"
        raise too_large("steps to work out a meaning, or nests too deep", limits.MAX_REDUCTIONS, hint) from None
    return result

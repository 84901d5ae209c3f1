"""Nonterminals that take part in no parse."""

from fstlang.base.diagnostics import Diagnostic
from fstlang.language.syntax import Definition
from fstlang.models.grammar.grammar import Grammar

_FAULTS = {
    "unreachable": ("cannot be reached from the start symbol", "use it in a rule, or remove its rules"),
    "unproductive": ("never comes down to words", "give it a rule that does not lead back to itself"),
}


def useless_nonterminals(grammar: Grammar, definition: Definition) -> list[Diagnostic]:
    return [
        Diagnostic(f"{name} {_FAULTS[why][0]}", span or definition.span, _FAULTS[why][1], kind="useless nonterminal")
        for name, why, span in grammar.useless_nonterminals()
    ]

"""The lines of a test block, for a transducer."""

from fstlang.base.diagnostics import listed, noting_more_results
from fstlang.base.symbols import nfc
from fstlang.fst.transducer import Transducer
from fstlang.language.syntax import Assertion


def fault_in_transducer(assertion: Assertion, model: Transducer) -> str:
    with noting_more_results() as notices:
        fault = _mismatch(assertion, model)
    if notices and not fault and assertion.kind in ("->", "<-", "parses"):
        return str(notices[0].message)
    return fault


def _mismatch(assertion: Assertion, model: Transducer) -> str:
    if assertion.kind == "-/>":
        return f"{assertion.uppers[0]} generates {assertion.lowers[0]}" * model.generates(
            assertion.uppers[0], assertion.lowers[0]
        )
    if assertion.kind == "<->":
        for upper in assertion.uppers:
            for lower in assertion.lowers:
                if not model.holds(upper, lower):
                    forms, analyses = model.generator.texts(upper), model.parser.texts(lower)
                    return f"{upper} generates {listed(forms)}; {lower} parses as {listed(analyses)}"
        return ""
    if assertion.kind == "->":
        forms = model.generator.texts(assertion.uppers[0])
        return "" if _same(forms, assertion.lowers) else f"{assertion.uppers[0]} generates {listed(forms)}"
    word = assertion.lowers[0]
    analyses = model.parser.texts(word)
    holds = {
        "<-": _same(analyses, assertion.uppers),
        "accept": bool(analyses),
        "reject": not analyses,
        "parses": len(analyses) == assertion.count,
    }[assertion.kind]
    return "" if holds else f"{word} parses as {listed(analyses)}"


def _same(results: list[str], expected: tuple[str, ...]) -> bool:
    return set(map(nfc, results)) == set(expected)

"""Replace rules and two-level rules applied by trying every possibility, straight from their definitions.

Patterns are Python regular expressions, in which # is the edge of the word.
"""

import re
from itertools import product
from typing import NamedTuple


class Rule(NamedTuple):
    old: tuple[str, ...]
    new: tuple[str, ...]
    contexts: tuple[tuple[str, str], ...] = ()
    optional: bool = False
    match: str = ""  # or "longest" or "shortest"
    left_on_output: bool = False
    right_on_output: bool = False


def fits(contexts, before, after):
    return any(re.search(f"(?:{left})$", "#" + before) and re.match(right, after + "#") for left, right in contexts)


def _divisions(word, rules, may_insert=True):
    """Every way to cut the word into copied letters and changes, as lists of (old, new, rule or None)."""
    if not word:
        yield []
    if word:
        yield from ([(word[0], word[0], None), *rest] for rest in _divisions(word[1:], rules))
    for rule in rules:
        for old, new in product(rule.old, rule.new):
            if word.startswith(old) and (old or may_insert):
                yield from ([(old, new, rule), *rest] for rest in _divisions(word[len(old) :], rules, bool(old)))


def _in_context(rule, before, after):
    left = "".join(piece[rule.left_on_output] for piece in before)
    right = "".join(piece[rule.right_on_output] for piece in after)
    return not rule.contexts or fits(rule.contexts, left, right)


def _passes_over_a_match(rule, pieces):
    for start in range(len(pieces) + 1):
        for old in rule.old:
            stretch = pieces[start : start + len(old)]
            if old and (any(piece[2] for piece in stretch) or "".join(piece[0] for piece in stretch) != old):
                continue
            if not old and any(piece[0] == "" for piece in pieces[max(start - 1, 0) : start + 1]):
                continue
            if _in_context(rule, pieces[:start], pieces[start + len(old) :]):
                return True
    return False


def _scanned(word, rules, at=0, written=""):
    """Directed rules: from the left, the best match wherever there is one."""
    if at == len(word):
        return {written}
    matches = [
        (old, rule)
        for rule in rules
        for old in rule.old
        if word.startswith(old, at)
        and fits(rule.contexts or [("", "")], written if rule.left_on_output else word[:at], word[at + len(old) :])
    ]
    if not matches:
        return _scanned(word, rules, at + 1, written + word[at])
    length = (max if rules[0].match == "longest" else min)(len(old) for old, _ in matches)
    news = {new for old, rule in matches if len(old) == length for new in rule.new}
    return {result for new in news for result in _scanned(word, rules, at + length, written + new)}


def _scanned_looking_ahead(word, rules):
    """Directed rules whose right contexts may read what the rules make of the rest. Each has one new text."""
    results = {len(word): ""}
    for at in reversed(range(len(word))):
        matches = [
            (len(old), rule.new[0])
            for rule in rules
            for old in rule.old
            if word.startswith(old, at)
            for rest in [results[at + len(old)] if rule.right_on_output else word[at + len(old) :]]
            if fits(rule.contexts or [("", "")], word[:at], rest)
        ]
        length, new = (max if rules[0].match == "longest" else min)(matches, default=(1, word[at]))
        results[at] = new + results[at + length]
    return {results[0]}


def replaced(word, rules):
    if rules[0].match and any(rule.right_on_output for rule in rules):
        return _scanned_looking_ahead(word, rules)
    if rules[0].match:
        return _scanned(word, rules)
    return {
        "".join(piece[1] for piece in pieces)
        for pieces in _divisions(word, rules)
        if all(_in_context(p[2], pieces[:at], pieces[at + 1 :]) for at, p in enumerate(pieces) if p[2])
        and not any(_passes_over_a_match(rule, pieces) for rule in rules if not rule.optional)
    }


class PairRule(NamedTuple):
    """A pair is written as one letter, which `pairs` explains."""

    centre: str
    arrow: str
    contexts: tuple[tuple[str, str], ...]
    exceptions: tuple[tuple[str, str], ...] = ()


def two_level(word, pairs, rules):
    """`pairs` maps each letter to its (upper, lower). Insertions are not covered."""
    results = set()
    for path in map("".join, product(*([name for name in pairs if pairs[name][0] == letter] for letter in word))):
        for at, name in enumerate(path):
            there = [
                r
                for r in rules
                if fits(r.contexts, path[:at], path[at + 1 :]) and not fits(r.exceptions, path[:at], path[at + 1 :])
            ]
            licences = [rule for rule in rules if rule.centre == name and rule.arrow in ("=>", "<=>")]
            if licences and not set(licences) & set(there):
                break
            if any(r.arrow == "/<=" and r.centre == name for r in there):
                break
            if any(r.arrow in ("<=", "<=>") and r.centre != name and pairs[r.centre][0] == word[at] for r in there):
                break
        else:
            results.add("".join(pairs[name][1] for name in path))
    return results

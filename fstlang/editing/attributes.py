"""The attributes that a grammar's lexicons have, and where a half-typed text asks for one."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fstlang.language.conditions import attribute_name
from fstlang.language.literals import quote
from fstlang.language.morphology.attributes import DIRECTIONS, OWN_FORMS
from fstlang.language.syntax import Entries
from fstlang.language.tokens import IDENTIFIER, STRING

MOST_VALUES = 200  # offered at once; typing a letter more brings others
LOOK_BACK = 1000  # characters

_BARE = r'[^\s"|,=@(){}\[\]]'
_VALUE = rf"(?:(?:re)?{STRING}|{_BARE}++)"
_TEST = rf"{IDENTIFIER}(?:\s*!?=\s*{_VALUE}(?:\s*\|\s*{_VALUE})*+)?"
_BEGUN = rf"(?:(?P<attribute>{IDENTIFIER})[ \t]*!?=[ \t]*(?:{_VALUE}\s*\|[ \t]*)*(?P<value>{_BARE}*)|(?P<name>\w*))\Z"
_CONDITION = rf"\s(?:[\s(]|not\b|{_TEST}[\s)]+(?:and|or)\b)*"
_SELECTION, _LIMIT = (re.compile(rf"(?<![\w.])(?:{word}){_CONDITION}{_BEGUN}") for word in ("where", "if|unless"))
_IN_BRACKETS = re.compile(rf"\S[ \t]+\[(?:[^\]\n]*,)?[ \t]*{_BEGUN}")


class Asked(NamedTuple):
    """The beginning of an attribute's name; or, if `attribute` is given, of one of its values."""

    attribute: str
    begun: str


def asked_at_the_end(declaration: str) -> Asked | None:
    """In a rule, `where` declares variables, so the keyword decides which words begin a condition."""
    keyword = declaration.split(None, 1)[0] if declaration.strip() else ""
    pattern = {"rules": _LIMIT, "twolevel": _LIMIT, "lexicon": _IN_BRACKETS, "test": None}.get(keyword, _SELECTION)
    if not (found := pattern and pattern.search(declaration[-LOOK_BACK:])):
        return None
    return Asked(attribute_name(found["attribute"] or ""), found["value"] or found["name"] or "")


def values_of(attribute: str, lexicons: Iterable[Entries]) -> Counter[str]:
    counts = Counter[str]()
    for entries in lexicons:
        forms = {"lemma": entries.uppers, "form": entries.lowers or entries.uppers}
        counts.update(filter(None, (forms | entries.attributes).get(attribute, ())))
    return counts


def offers_for(asked: Asked, lexicons: list[Entries]) -> list[str]:
    """Values come commonest first, as a condition would have them written."""
    if not asked.attribute:
        names = [name for entries in lexicons for name in entries.attributes if re.fullmatch(IDENTIFIER, name)]
        return list(dict.fromkeys([*names, *OWN_FORMS, "only"]))
    domains = [domain for entries in lexicons for domain in entries.domains if domain.attribute == asked.attribute]
    values = [value for value, _ in values_of(asked.attribute, lexicons).most_common()]
    values += [*DIRECTIONS] if asked.attribute == "only" else [value for domain in domains for value in domain.values]
    fitting = [value for value in dict.fromkeys(values) if value.startswith(asked.begun)][:MOST_VALUES]
    return [value if re.fullmatch(f"{_BARE}+", value) else quote(value) for value in fitting]

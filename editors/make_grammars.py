"""Write the TextMate grammars from the tables in fstlang/editing/colouring.py: python editors/make_grammars.py"""

import json
from pathlib import Path
from typing import Any

from fstlang.editing.colouring import NOTATIONS, Match, Notation, Region, Style

FOLDER = Path(__file__).with_name("vscode") / "syntaxes"
SCOPES: dict[Style, str] = {
    "comment": "comment.line",
    "keyword": "keyword.control",
    "declared": "entity.name.type",
    "name": "variable.other",
    "label": "entity.name.function",
    "function": "support.function",
    "text": "string.quoted.double",
    "escape": "constant.character.escape",
    "class": "string.regexp",
    "symbol": "constant.language",
    "number": "constant.numeric",
    "operator": "keyword.operator",
    "punctuation": "punctuation.separator",
}


def grammar_of(notation: Notation) -> str:
    def captures(match: Match) -> dict[int, Any]:
        styles = {0: match.styles} if isinstance(match.styles, str) else dict(enumerate(match.styles, 1))
        return {group: {"name": f"{SCOPES[style]}.{notation.name}"} for group, style in styles.items() if style}

    def pattern(rule: Match | Region) -> dict[str, Any]:
        if isinstance(rule, Match):
            whole = captures(rule).get(0)
            return {"match": rule.pattern, **(whole or {"captures": captures(rule)})}
        return {
            "begin": rule.begin.pattern,
            "beginCaptures": captures(rule.begin),
            "end": rule.end.pattern,
            "endCaptures": captures(rule.end),
            "patterns": [{"include": f"#{rule.inside}"}],
        }

    grammar = {
        "comment": "Written by editors/make_grammars.py; edit fstlang/editing/colouring.py instead.",
        "name": notation.name,
        "scopeName": f"source.{notation.name}",
        "fileTypes": [ending[1:] for ending in notation.endings],
        "patterns": [{"include": "#root"}],
        "repository": {name: {"patterns": list(map(pattern, rules))} for name, rules in notation.rules.items()},
    }
    return json.dumps(grammar, indent=1, ensure_ascii=False) + "\n"


def path_of(notation: Notation) -> Path:
    return FOLDER / f"{notation.name}.tmLanguage.json"


if __name__ == "__main__":
    for each in NOTATIONS:
        path_of(each).write_text(grammar_of(each), encoding="utf-8")

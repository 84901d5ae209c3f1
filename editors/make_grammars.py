"""Write what editors load, from the notations in `loading.registry`: python editors/make_grammars.py"""

import json
import re
from pathlib import Path

from fstlang.editing.highlighting import pygments_lexer
from fstlang.editing.outline import served_notations
from fstlang.language.lexer import Lexer, Match, Region, Style
from fstlang.language.loader import Notation
from fstlang.loading.registry import FSTL

EXTENSION = Path(__file__).resolve().with_name("vscode")
PROJECT = EXTENSION.parents[1] / "pyproject.toml"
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


def textmate_grammar(notation: Notation, lexer: Lexer) -> dict[str, object]:
    def captures(match: Match) -> dict[int, dict[str, str]]:
        styles = {0: match.styles} if isinstance(match.styles, str) else dict(enumerate(match.styles, 1))
        return {group: {"name": f"{SCOPES[style]}.{notation.name}"} for group, style in styles.items() if style}

    def pattern(rule: Match | Region) -> dict[str, object]:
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

    return {
        "comment": "Written by editors/make_grammars.py; edit the notation's lexer instead.",
        "name": notation.name,
        "scopeName": f"source.{notation.name}",
        "fileTypes": [ending[1:] for ending in notation.endings],
        "patterns": [{"include": "#root"}],
        "repository": {name: {"patterns": list(map(pattern, rules))} for name, rules in lexer.colours.items()},
    }


def configuration(notation: Notation, lexer: Lexer) -> dict[str, object]:
    comments = (
        {"blockComment": [lexer.comment, lexer.comment_end]} if lexer.comment_end else {"lineComment": lexer.comment}
    )
    if notation is not FSTL:  # where brackets are often letters
        return {"comments": comments, "brackets": [["[", "]"], ["(", ")"]], "colorizedBracketPairs": []}
    pairs = [{"open": pair[0], "close": pair[1], "notIn": ["string", "comment"]} for pair in ("{}", "[]", "()", '""')]
    return {"comments": comments, "brackets": [["{", "}"], ["[", "]"], ["(", ")"]], "autoClosingPairs": pairs}


def generated() -> dict[Path, str]:
    """The text of each file. The manifest and pyproject.toml keep all that is not about notations."""
    notations, documents, languages, grammars = served_notations(), {}, [], []
    for notation in notations:
        assert notation.lexer
        name = notation.name
        settings, grammar = f"languages/{name}.json", f"syntaxes/{name}.tmLanguage.json"
        documents[settings] = configuration(notation, notation.lexer)
        documents[grammar] = textmate_grammar(notation, notation.lexer)
        languages.append({"id": name, "aliases": [name], "extensions": notation.endings, "configuration": settings})
        grammars.append({"language": name, "scopeName": f"source.{name}", "path": grammar})
    manifest = documents["package.json"] = json.loads((EXTENSION / "package.json").read_text("utf-8"))
    [defaults] = manifest["contributes"]["configurationDefaults"].values()
    selector = "".join(f"[{notation.name}]" for notation in notations)
    manifest["contributes"].update(languages=languages, grammars=grammars, configurationDefaults={selector: defaults})
    texts = {EXTENSION / name: json.dumps(one, indent=2, ensure_ascii=False) + "\n" for name, one in documents.items()}
    entries = "".join(f'{n.name} = "fstlang.editing.highlighting:{pygments_lexer(n).__name__}"\n' for n in notations)
    return texts | {PROJECT: re.sub(r'(?<="pygments.lexers"\]\n)(?:.+\n)*', entries, PROJECT.read_text("utf-8"))}


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, encoding="utf-8", newline="\n")

"""What the page and the worker say to each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from fstlang.apps.playground import limits
from fstlang.base.diagnostics import FstlangError

Reply = dict[str, object]


class BadRequest(FstlangError):
    """Not what the page sends."""


def refusal(error: FstlangError) -> Reply:
    return {"error": error.diagnostics[0].message, "hint": error.diagnostics[0].hint}


def text_in(fields: Mapping[str, object], name: str) -> str:
    if not isinstance(value := fields.get(name) or "", str):
        raise BadRequest(f"{name} must be a text")
    return value


@dataclass(frozen=True)
class PageQuery:
    """Each one holds the whole grammar, so that a new worker can answer it as well as an old one."""

    stages: list[str]  # as `ServedFiles` names them; each applies to the result of those before it
    edits: dict[str, str] = field(default_factory=dict)  # the text that is not saved, by name
    use: str = ""
    text: str = ""  # in the word box
    view: str = ""
    tree: int = 0  # which one, of a sentence's
    only: str = ""  # `answer` or `picture`; the page asks for each by itself, so that neither waits for the other

    @staticmethod
    def of(fields: Mapping[str, object]) -> "PageQuery":
        stages, edits, tree = fields.get("stages"), fields.get("edits", {}), fields.get("tree", 0)
        if not (
            isinstance(stages, list) and stages and isinstance(edits, dict) and isinstance(tree, int) and tree >= 0
        ):
            raise BadRequest("expected a list of stages, a table of edits and the number of a tree")
        if not all(isinstance(text, str) for text in (*stages, *edits.values())):
            raise BadRequest("stages and edits must be texts")
        if len(text := text_in(fields, "text").strip()) > limits.MAX_INPUT_CHARACTERS:
            raise FstlangError(f"the input is longer than the limit of {limits.MAX_INPUT_CHARACTERS:,} characters")
        text = text.encode(errors="replace").decode()  # JSON can spell a lone surrogate
        return PageQuery(
            stages, edits, text_in(fields, "use"), text, text_in(fields, "view"), tree, text_in(fields, "only")
        )

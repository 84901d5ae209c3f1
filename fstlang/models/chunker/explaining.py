"""What `explain` says of a sentence's chunks."""

from fstlang.base.columns import aligned
from fstlang.models.chunker.answering import chunked_line
from fstlang.models.chunker.chunker import Chunker
from fstlang.text.spans import flattened
from fstlang.workbench.explain.explanation import Explanation


def explain_chunks(chunker: Chunker, text: str) -> Explanation:
    """The tags that the rules saw, and for each chunk the rules that give its label."""
    found = chunked_line(chunker, text, is_split=False)
    rows = [["chunk", "marked by"]]
    for chunk in flattened(found.chunks):
        rules = [str(rule) for rule in chunker.rules if rule.label == chunk.label]
        if chunker.entities and f"B-{chunk.label}" in chunker.entities.tags:
            rules.append(f"entities = {chunker.entities.name}")
        rows += [[found.text_of(chunk), rules[0]], *(["", f"or {rule}"] for rule in rules[1:])]
    notes = [aligned([list(found.words), list(found.tags)])] if found.tags else []
    notes += [aligned(rows) if found.chunks else "no rule marks anything", *found.statements]
    return Explanation(text, bool(found.chunks), str(found), notes=notes)

"""What `explain` says of a sentence, for taggers and chunkers."""

from fstlang.base.columns import aligned
from fstlang.models.chunker.chunker import Chunker
from fstlang.models.tagger.spans import flattened
from fstlang.models.tagger.tables import explanation
from fstlang.models.tagger.tagger import NO_TAG, Tagger
from fstlang.models.tagger.testing import chunked_line
from fstlang.workbench.explain.explanation import Explanation


def explain_tags(tagger: Tagger, text: str) -> Explanation:
    pairs = tagger.tag(text)
    tables = explanation(tagger, [word for word, _ in pairs]) if pairs else []
    verdict = " ".join(f"{word}/{tag}" for word, tag in pairs) or "there are no words"
    return Explanation(text, all(tag != NO_TAG for _, tag in pairs), verdict, notes=list(map(aligned, tables)))


def explain_chunks(chunker: Chunker, text: str) -> Explanation:
    """The tags that the rules saw, and for each chunk the rules that give its label."""
    found = chunked_line(chunker, text, is_split=False)
    rows = [["chunk", "marked by"]]
    for chunk in flattened(found.chunks):
        rules = [str(rule) for rule in chunker.rules if rule.label == chunk.label]
        rules += (
            [f"entities = {chunker.entities.name}"]
            if chunker.entities and f"B-{chunk.label}" in chunker.entities.tags
            else []
        )
        rows += [[found.text_of(chunk), rules[0]], *(["", f"or {rule}"] for rule in rules[1:])]
    notes = [aligned([list(found.words), list(found.tags)])] if found.tags else []
    notes += [aligned(rows) if found.chunks else "no rule marks anything", *found.statements]
    return Explanation(text, bool(found.chunks), str(found), notes=notes)

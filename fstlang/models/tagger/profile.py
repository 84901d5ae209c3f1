"""What is known of a tagger whatever its method: its tags, its vocabulary, and the corpus that it came from."""

from __future__ import annotations

from dataclasses import dataclass, field

from fstlang.base.model import Record, require, stored_texts
from fstlang.models.tagger import limits
from fstlang.models.tagger.corpus import TAG_COLUMNS, UNIVERSAL_TAGS, Columns
from fstlang.models.tagger.lemmas import Lemmatizer


@dataclass(frozen=True)
class Profile:
    name: str
    method: str
    tags: tuple[str, ...]
    vocabulary: tuple[str, ...] = ()  # the words that it was trained on, or that its source lists
    columns: tuple[str, ...] = ()  # of CoNLL-U, if it was trained on that
    lemmatizer: Lemmatizer = field(default_factory=Lemmatizer)
    file_columns: Columns = field(default_factory=Columns)  # as named, if it was trained on column files

    @property
    def conllu_columns(self) -> tuple[str, ...]:
        """Where its tags belong in CoNLL-U."""
        return self.columns or ("upos" if self.tags and UNIVERSAL_TAGS.issuperset(self.tags) else "xpos",)

    def to_record(self) -> Record:
        return {
            "method": self.method,
            "tags": list(self.tags),
            "vocabulary": list(self.vocabulary),
            "columns": list(self.columns),
            "tag columns": list(self.file_columns.tags),
            "word column": self.file_columns.word or "",
            "lemmatizer": self.lemmatizer.to_record(),
        }

    @classmethod
    def from_record(cls, name: str, record: Record) -> Profile:
        tags, vocabulary, columns = (stored_texts(record[key]) for key in ("tags", "vocabulary", "columns"))
        require(all(tags) and len(set(tags)) == len(tags) <= limits.MAX_TAGS, "the tags are malformed")
        require(set(columns) <= set(TAG_COLUMNS), "a column is unknown")
        [word_column] = stored_texts([record["word column"]])
        file_columns = Columns(stored_texts(record["tag columns"]), word_column or None)
        lemmatizer = Lemmatizer.from_record(record["lemmatizer"])
        return cls(name, record["method"], tags, vocabulary, columns, lemmatizer, file_columns)

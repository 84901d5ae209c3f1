"""The `name = value` settings of a model's declaration, read with checks that name the place of each slip."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from lark import Token, UnexpectedInput

from fstlang.base.diagnostics import Diagnostic, FstlangError, Span, did_you_mean
from fstlang.language.lark_support import building, found_at, parser_for, place_of_error, terminals_of
from fstlang.language.literals import unquote
from fstlang.language.syntax import Name
from fstlang.language.tokens import COMMENT, NUMBER, SECTION, STRING

_TERMINALS = terminals_of(SECTION=SECTION, STRING=STRING, NUMBER=NUMBER, COMMENT=COMMENT)


class Value(NamedTuple):
    type: str  # STRING, NUMBER or NAME
    text: str
    span: Span


class _Builder:
    def start(self, *settings: Any) -> Any:
        return settings

    def setting(self, *tokens: Token) -> tuple[Token, ...]:
        return tokens

    section = setting


class Settings:
    def __init__(self, body: Span, known: Collection[str], owner: Span, sections: Collection[str] = ()) -> None:
        """`owner` is where a missing setting is reported. A section is a part of the form `name { lines }`."""
        self.owner = owner
        self.values: dict[str, list[Value]] = {}
        self.names_at: dict[str, Span] = {}
        self.sections: dict[str, Span] = {}  # what stands between the braces
        try:
            with building(_Builder()):
                settings: Any = parser_for(
                    Path(__file__).with_name("block_settings.lark"), _Builder, terminals=_TERMINALS
                ).parse(body.text)
        except UnexpectedInput as error:
            place = place_of_error(error, body.source, body.start)
            place = place if place.start < body.end else body.source.span(body.end, body.end + 1)
            hint = 'a setting reads: name = value, with files in quotes, as in corpus = "train.txt"'
            raise FstlangError(f"did not expect {found_at(place)}", place, hint) from None
        faults = []
        for tokens in settings:
            name, *values = (self._value(token, body) for token in tokens)
            self.names_at[name.text] = name.span
            if values[0].type == "SECTION":
                faults += self._add_section(name, values[0].span, sections)
            elif name.text in sections and name.text not in known:
                hint = f"write it as {name.text} {{ ... }}"
                faults += FstlangError(f"{name.text} is a section, not a setting", name.span, hint).diagnostics
            elif name.text not in known:
                hint = did_you_mean(name.text, known, f"the settings are {', '.join(known)}")
                faults += FstlangError(f"there is no setting {name.text}", name.span, hint).diagnostics
            elif self.values.setdefault(name.text, values) is not values:
                faults += FstlangError(f"{name.text} is set twice", name.span, "keep one").diagnostics
        if faults:
            raise FstlangError.of(faults)

    def _add_section(self, name: Value, braces: Span, known: Collection[str]) -> list[Diagnostic]:
        if name.text not in known:
            otherwise = f"the sections are {', '.join(known)}" if known else f"a setting reads: {name.text} = value"
            return [
                Diagnostic(f"there is no section {name.text}", name.span, did_you_mean(name.text, known, otherwise))
            ]
        if name.text in self.sections:
            return [Diagnostic(f"there are two sections {name.text}", name.span, "join them")]
        self.sections[name.text] = braces.source.span(braces.start + 1, braces.end - 1)
        return []

    @staticmethod
    def _value(token: Token, body: Span) -> Value:
        span = body.source.span(body.start + (token.start_pos or 0), body.start + (token.end_pos or 0))
        return Value(token.type, unquote(token, span) if token.type == "STRING" else str(token), span)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def place(self, name: str) -> Span:
        return self.values[name][0].span if name in self else self.owner

    def require(self, name: str, example: str) -> None:
        if name not in self:
            raise FstlangError(f"the setting {name} is missing", self.owner, f"add: {name} = {example}")

    def _all(self, name: str, types: Collection[str], wanted: str) -> list[Value]:
        for value in self.values.get(name, []):
            if value.type not in types:
                raise FstlangError(f"{name} cannot be {value.span.text}", value.span, f"give {wanted}")
        return self.values.get(name, [])

    def _one(self, name: str, types: Collection[str], wanted: str) -> Value | None:
        values = self._all(name, types, wanted)
        if len(values) > 1:
            raise FstlangError(f"{name} takes one value", values[1].span, f"give {wanted}")
        return values[0] if values else None

    def text(self, name: str) -> str | None:
        value = self._one(name, ["STRING"], "text in quotes")
        return value.text if value else None

    def paths(self, name: str) -> list[tuple[Path, Span]]:
        """Each relative to the file that names it, and with its place, for `Files.read`."""
        return [(v.span.source.folder / v.text, v.span) for v in self._all(name, ["STRING"], "a file's name in quotes")]

    def choice(self, name: str, choices: Collection[str], default: str) -> str:
        wanted = f"one of {', '.join(choices)}"
        value = self._one(name, ["NAME", "STRING"], wanted)
        if value and value.text not in choices:
            hint = did_you_mean(value.text, choices, f"give {wanted}")
            raise FstlangError(f"{name} cannot be {value.text}", value.span, hint)
        return value.text if value else default

    def switch(self, name: str, default: bool) -> bool:
        return self.choice(name, ("true", "false"), str(default).lower()) == "true"

    def numbers(self, name: str, least: float, most: float) -> list[float]:
        wanted = f"a number from {least:g} to {most:g}"
        for value in (values := self._all(name, ["NUMBER"], wanted)):
            if not least <= float(value.text) <= most:
                raise FstlangError(f"{name} cannot be {value.text}", value.span, f"give {wanted}")
        return [float(value.text) for value in values]

    def number(self, name: str, default: float, least: float, most: float) -> float:
        return self.numbers(name, least, most)[0] if self._one(name, ["NUMBER"], "a number") else default

    def integer(self, name: str, default: int, least: int, most: int) -> int:
        number = self.number(name, default, least, most)
        if number != int(number):
            raise FstlangError(f"{name} cannot be {number}", self.place(name), "give a whole number")
        return int(number)

    def words(self, name: str) -> list[Value]:
        """Values of any type, for a setting that takes labels or the names of columns."""
        return self.values.get(name, [])

    def names(self, name: str) -> tuple[Name, ...]:
        """Keep these as fields of the ModelNode: they are then resolved, and compiled before it."""
        return tuple(Name(value.span, value.text) for value in self._all(name, ["NAME"], "a definition's name"))

    def name(self, name: str) -> Name | None:
        if len(names := self.names(name)) > 1:
            raise FstlangError(
                f"{name} takes one name", names[1].span, "keep one; machines can be joined: define Both = One | Other"
            )
        return names[0] if names else None

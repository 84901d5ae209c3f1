"""A notation as editors see it: its colours, and what a file declares, even while it is half typed.

Pygments' lexers, the TextMate grammars and the playground's modes are all made from `Lexer.colours`. So a pattern
there stays within one line, and within what Python and Oniguruma read alike.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

Style = Literal[
    "", "comment", "keyword", "declared", "name", "label", "function", "text", "escape", "class", "symbol", "number",
    "operator", "punctuation",
]  # fmt: skip
# Kinds of declaration that mean the same in every notation.
RULE, SYMBOL, SECTION = "rule", "symbol", "section"


class Match(NamedTuple):
    pattern: str
    styles: Style | tuple[Style, ...]  # several go with groups, which then cover the whole match
    declares: str = ""  # the kind of declaration that it begins in the outline. A SECTION only ends the one before
    name_group: int = 0


class Region(NamedTuple):
    begin: Match
    inside: str  # the name of the rules that hold until `end`
    end: Match


class Heading(NamedTuple):
    kind: str
    start: int
    name: tuple[int, int]
    end: int | None = None  # where it is known to end before the next heading


def any_of(words: Iterable[str]) -> str:
    return "|".join(sorted(set(words), key=lambda word: (-len(word), word)))


def whole_words(words: Iterable[str]) -> Match:
    return Match(rf"(?<![\w.%-])(?:{any_of(words)})(?![\w.-])", "keyword")


def heading(keyword: str, name: str = "", declares: str = "") -> Match:
    """A keyword at the start of a line, and the name after it if it takes one."""
    if name:
        return Match(rf"^([ \t]*)({keyword})([ \t]+)({name})", ("", "keyword", "", "declared"), declares, 4)
    return Match(rf"^([ \t]*)({keyword})", ("", "keyword"), declares, 2)


class Lexer:
    """As it stands, this colours a table. Each notation's package has a subclass."""

    title = ""  # if the notation's name will not do
    comment, comment_end = "//", ""
    # A file starts in "root". At each place the first rule that fits wins.
    colours: Mapping[str, Sequence[Match | Region]] = {
        "root": [Match(r"^[ \t]*//.*", "comment"), Match(r"\+\w[\w-]*+|<\w+>", "symbol"), Match(r"\w+", "")]
    }
    # Cuts a line for the language server, which serves only the notations that have this. The group `name` can name
    # something, `text` can hold symbols, and `comment` holds nothing.
    pieces = ""
    keywords: Sequence[str] = ()  # those that begin a line
    links = ""  # finds the files named: `path`, with `import` if it is a source, and perhaps `prefix`
    # The rest go by the kind of declaration.
    members: Mapping[str, str] = {}  # finds what it declares inside; each group is named after the member's kind
    nameless: Sequence[str] = ()  # those that define no name
    exported: Sequence[str] = ()  # those that a .fstl file can import
    entry_lists: Sequence[str] = ()  # where a word is only a word, even if some definition has that name
    has_continuations = False  # whether an entry ends in a name

    def states(self) -> dict[str, list[tuple[Match, str]]]:
        """One state for each set of rules and way of leaving it. Each rule has the state that it enters, or "#pop"."""
        states: dict[str, list[tuple[Match, str]]] = {}

        def state(inside: str, end: Match | None) -> str:
            name = f"{inside} until {end.pattern}" if end else inside
            if name not in states:
                states[name] = rules = [(end, "#pop")] if end else []
                for rule in self.colours[inside]:
                    rules.append((rule, "") if isinstance(rule, Match) else (rule.begin, state(rule.inside, rule.end)))
                # Half-typed text is no error here. A line end stands alone, so that ^ gets its chance after it.
                rules.append((Match(r"[ \t]+|[\s\S]", ""), ""))
            return name

        state("root", None)
        return states

    def headings(self, text: str) -> Iterator[Heading]:
        starts = (rule if isinstance(rule, Match) else rule.begin for rule in self.colours["root"])
        rules, groups = {}, 0
        for rule in (rule for rule in starts if rule.declares):
            name_group = groups + rule.name_group
            groups += re.compile(rule.pattern).groups + 1
            rules[groups] = rule, name_group  # by the empty group that will follow its pattern
        for found in re.finditer("|".join(f"{rule.pattern}()" for rule, _ in rules.values()) or "(?!)", text, re.M):
            rule, name_group = rules[found.lastindex or 0]
            yield Heading(rule.declares, found.start(), found.span(name_group if rule.name_group else 0))

    def defines(self, kind: str, name: str) -> bool:
        return kind not in self.nameless

    def exports(self, kind: str, name: str) -> bool:
        return kind in self.exported

    def is_entry(self, before: str, name: str, after: str) -> bool:
        """In a list of entries: whether the cursor is on an entry's form. `after` follows the name under it, if any."""
        return True

"""Derive the tables of this folder from WordNet 3.0: `python lexicons/english/derive.py [WORDNET [OUT]]`."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import log
from pathlib import Path
from typing import NamedTuple

WORDNET = Path("/usr/share/wordnet")  # where Debian's wordnet-base puts it

PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
ANIMALS_AND_PLANTS = {"05", "20"}  # the lexicographers' files in which a capital marks a genus
INSTANCE_OF, PERTAINS_TO, DERIVED, ANTONYM = "@i", "\\", "+", "!"
CLASS_TAGS = {"1": "+N", "2": "+V", "3": "+ADJ", "4": "+ADV", "5": "+ADJ"}  # by the digit in a sense's key
KINDS_OF_NAME = {"18": "person", "15": "place", "17": "place", "14": "group"}  # by the lexicographers' files
ALL_WORDS = 400_000  # about as many as the text that WordNet's counts come from
UNSEEN = 0.5  # added to every count

WORD = re.compile(r"[A-Z]?[a-z]+(-[A-Z]?[a-z]+)*")
ROMAN_NUMERAL = re.compile(r"(?=..)c{0,3}(xc|xl|l?x{0,3}|il|ic|ilx+)(ix|iv|v?i{0,4})")
ENDS_SHORT = re.compile(r"(qu|[^aeiou])[aeiou][bdfgklmnprstvz]$")
PREFIXES = {"be", "co", "de", "dis", "mis", "out", "over", "pre", "re", "un", "under", "up"}
# The ends of a singular and its plural that WordNet may be trusted with. It also pairs `cry` with `cryings`.
PLURAL_ENDINGS = [
    pair.split(":")
    for pair in [
        *["a:ae", "us:i", "us:era", "us:ora", "um:a", "on:a", "is:es", "is:ides", "ex:ices", "x:ces", "x:ges"],
        *["ma:mata", "en:ina", "o:i", "u:ux", "z:zim", "b:bim", "ph:phim", "o:oes", "f:ves"],
    ]
]

# Each is: the tag, the stem's part of speech, the result's, and the result around what is left of the stem.
AFFIXES = [
    ("+ER", "verb", "noun", "{}er"),
    ("+ATION", "verb", "noun", "{}ation"),
    ("+ION", "verb", "noun", "{}ion"),
    ("+MENT", "verb", "noun", "{}ment"),
    ("+NESS", "adj", "noun", "{}ness"),
    ("+ITY", "adj", "noun", "{}ity"),
    ("+IZE", "adj", "verb", "{}ize"),
    ("+IZE", "noun", "verb", "{}ize"),
    ("+ABLE", "verb", "adj", "{}able"),
    ("+FUL", "noun", "adj", "{}ful"),
    ("+LESS", "noun", "adj", "{}less"),
    ("+LY", "adj", "adv", "{}ly"),
    ("+UN", "adj", "adj", "un{}"),
    ("+UN", "verb", "verb", "un{}"),
]
# WordNet seldom links these to their stems, and their spelling seldom misleads.
TRANSPARENT = {"+FUL", "+LESS", "+UN", "+LY", "+NESS"}


class Pointer(NamedTuple):
    symbol: str
    synset: tuple[str, str]
    source: int  # words count from 1; 0 is the whole synset
    target: int


class Synset(NamedTuple):
    part: str
    topic: str
    words: list[str]
    pointers: list[Pointer]


def read_synsets(folder: Path) -> dict[tuple[str, str], Synset]:
    synsets = {}
    for part in ("noun", "verb", "adj", "adv"):
        for line in (folder / f"data.{part}").read_text(encoding="utf-8").splitlines():
            if line.startswith(" "):
                continue
            offset, topic, _, count, *fields = line.partition(" | ")[0].split()
            end = 2 * int(count, 16)
            pointers = [
                Pointer(symbol, (PARTS[kind], target), int(ends[:2], 16), int(ends[2:], 16))
                for at in range(int(fields[end]))
                for symbol, target, kind, ends in [fields[end + 1 + 4 * at : end + 5 + 4 * at]]
            ]
            synsets[part, offset] = Synset(part, topic, [word.partition("(")[0] for word in fields[:end:2]], pointers)
    return synsets


def read_exceptions(folder: Path, part: str) -> dict[str, set[str]]:
    """For each lemma, the forms that WordNet's own stemmer cannot undo."""
    forms = defaultdict(set)
    for line in (folder / f"{part}.exc").read_text(encoding="utf-8").splitlines():
        form, *lemmas = line.split()
        for lemma in lemmas:
            forms[lemma].add(form)
    return forms


def is_word(word: str) -> bool:
    """Not a phrase, a numeral or an abbreviation. The few real words of one or two letters are in the grammar."""
    has_vowel = re.search("[aeiouy]", word.lower())
    return bool(len(word) > 2 and has_vowel and WORD.fullmatch(word) and not ROMAN_NUMERAL.fullmatch(word))


def syllables(word: str) -> int:
    return len(re.findall("[aeiouy]+", re.sub(r"(?<=[^aeiouyl])e$|(?<=[aeiouyl]l)e$|(?<=[gq])ue$", "", word)))


def stems_by_class(synsets: Iterable[Synset]) -> dict[str, set[str]]:
    """The four parts of speech, and also `name` and `quality` (an adjective that is more than "of a noun")."""
    stems = defaultdict(set)
    for synset in synsets:
        symbols = {pointer.symbol for pointer in synset.pointers}
        for word in filter(is_word, synset.words):
            if synset.part == "noun" and word[0].isupper():
                if INSTANCE_OF in symbols:
                    stems["name"].add(word)
                elif synset.topic not in ANIMALS_AND_PLANTS:
                    stems["noun"].add(word)
            else:
                stems[synset.part].add(word)
                if synset.part == "adj" and PERTAINS_TO not in symbols:
                    stems["quality"].add(word)
    return stems


def without_plurals(nouns: set[str]) -> set[str]:
    """WordNet lists `years` and `glasses` as nouns; the grammar makes them from `year` and `glass`."""

    def is_plural(word: str) -> bool:
        if re.search("(ss|us|is|ics)$", word) or not word.endswith("s"):
            return False
        singulars = {word[:-1], re.sub("ies$", "y", word), re.sub("(?:(?<=[sxz])|(?<=[cs]h))es$", "", word)}
        return any(singular in nouns for singular in singulars - {word})

    return {word for word in nouns if not is_plural(word)}


def doubling(stems: dict[str, set[str]], exceptions: dict[str, set[str]]) -> set[str]:
    """Verbs of several syllables that double their last letter: as WordNet lists them, or as their last part does."""
    verbs = set(filter(ENDS_SHORT.search, stems["verb"]))
    short = {verb for verb in verbs if syllables(verb) == 1}
    listed = {verb for verb in verbs if {verb + verb[-1] + "ed", verb + verb[-1] + "ing"} & exceptions[verb]}
    last_parts = short | listed

    def is_first_part(part: str) -> bool:
        return part in PREFIXES or part.endswith("-") or (len(part) > 3 and part in stems["noun"])

    compounds = {
        verb for verb in verbs for at in range(2, len(verb)) if verb[at:] in last_parts and is_first_part(verb[:at])
    }
    return (listed | compounds) - short


def listed_plurals(nouns: set[str], exceptions: dict[str, set[str]]) -> Iterator[str]:
    for noun in nouns:
        expected = {noun.removesuffix(one) + many for one, many in PLURAL_ENDINGS if noun.endswith(one)}
        if "-" in noun:
            expected |= {noun.replace("-", "s-", 1), noun.replace("man-", "men-", 1)}
        yield from (f"{noun}\t{plural}" for plural in exceptions[noun] & expected)


def gradable_in_y(stems: dict[str, set[str]], exceptions: dict[str, set[str]]) -> set[str]:
    """Adjectives in -y that take -er and -est: those of two syllables or listed so, and their opposites in un-."""
    in_y = {word for word in stems["adj"] if re.fullmatch("[a-z]+[^aeiou]y", word) and syllables(word) > 1}
    short = {word for word in in_y & stems["quality"] if syllables(word) == 2}
    plain = short | {word for word in in_y if word[:-1] + "ier" in exceptions[word]}
    return plain | ({"un" + word for word in plain} & in_y)


def linked_words(synsets: dict[tuple[str, str], Synset]) -> set[tuple[str, str]]:
    links = set()
    for synset in synsets.values():
        for pointer in synset.pointers:
            if pointer.source and pointer.symbol in (DERIVED, PERTAINS_TO, ANTONYM):
                one, other = synset.words[pointer.source - 1], synsets[pointer.synset].words[pointer.target - 1]
                links |= {(one, other), (other, one)}
    return links


def derivations(stems: dict[str, set[str]], links: set[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Which stem takes which affix. The shapes tried here are loose: the grammar's rules settle the spelling."""
    for tag, source, result, pattern in AFFIXES:
        for stem in stems[source]:
            shapes = {stem}
            if pattern.startswith("{}"):
                shapes |= {stem + stem[-1], stem + "k", stem + "al", stem.removesuffix("e"), re.sub("y$", "i", stem)}
                shapes |= {re.sub("le$", "", stem), re.sub("ble$", "bil", stem), stem.removesuffix("l")}
            for word in {pattern.format(shape) for shape in shapes} & stems[result]:
                is_plain = word in map(pattern.format, (stem, re.sub("y$", "i", stem), re.sub("ic$", "ical", stem)))
                if (stem, word) in links or (tag in TRANSPARENT and is_plain and len(stem) > 3):
                    yield result, stem + tag


def sense_counts(folder: Path) -> Iterator[tuple[str, str, int, int]]:
    """Each lemma and the tag of its class, with the number of a sense and how often that was met."""
    for line in (folder / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        key, sense, count = line.split()
        lemma, _, rest = key.partition("%")
        yield lemma, CLASS_TAGS[rest[0]], int(sense), int(count)


def weighted_lemmas(folder: Path, stems: dict[str, set[str]]) -> Iterator[str]:
    """A weight is -ln of the share of all words. The counts have lost their capitals, and the stems restore them."""
    counts: Counter[tuple[str, str]] = Counter()
    for lemma, tag, _, count in sense_counts(folder):
        counts[lemma, tag] += count
    parts = {"+N": "noun", "+V": "verb", "+ADJ": "adj", "+ADV": "adv"}
    for (lemma, tag), count in counts.items():
        is_capital = lemma not in stems[parts[tag]] and lemma.title() in stems[parts[tag]]
        if WORD.fullmatch(lemma) and len(lemma) > 1:
            yield f"{lemma.title() if is_capital else lemma}{tag}\t{log(ALL_WORDS / (count + UNSEEN)):.1f}"


def named_things(synsets: dict[tuple[str, str], Synset], folder: Path) -> Iterator[tuple[str, str]]:
    """Each name of a person, a place or a group, by its first sense that is a name."""
    for line in (folder / "index.noun").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):
            lemma, _, count, *fields = line.split()
            for synset in (synsets["noun", offset] for offset in fields[-int(count) :]):
                name = next(word for word in synset.words if word.lower() == lemma).replace("_", " ")
                kind = KINDS_OF_NAME.get(synset.topic)
                is_one = kind == "group" or any(pointer.symbol == INSTANCE_OF for pointer in synset.pointers)
                if kind and is_one and re.fullmatch(r"[A-Z][\w.'-]+( [\w.'-]+){0,3}", name):
                    if kind != "person" or " " not in name:
                        yield kind, name
                    break


def given_names(synsets: Iterable[Synset]) -> Iterator[str]:
    """The first word of a person's name, where the last is also a name of that person."""
    for synset in synsets:
        if KINDS_OF_NAME.get(synset.topic) == "person" and any(p.symbol == INSTANCE_OF for p in synset.pointers):
            for first, *others in (word.split("_") for word in synset.words):
                if others and others[-1] in synset.words and re.fullmatch("[A-Z][a-z]{2,}", first):
                    yield first


def tables(folder: Path) -> dict[str, set[str]]:
    synsets = read_synsets(folder)
    stems = stems_by_class(synsets.values())
    stems["noun"] = without_plurals(stems["noun"])
    # WordNet also has `the wounded` as a noun, which would give `woundeds`.
    stems["noun"] -= {
        word for word in stems["adj"] if re.search("[^e]ed$", word) and {word[:-1], word[:-2]} & stems["verb"]
    }
    exceptions = {part: read_exceptions(folder, part) for part in ("noun", "verb", "adj")}
    found = {
        "nouns": stems["noun"],
        "names": stems["name"],
        "verbs": stems["verb"],
        "adjectives": stems["adj"],
        "adverbs": stems["adv"],
        "plurals": set(listed_plurals(stems["noun"], exceptions["noun"])),
        "doubling": doubling(stems, exceptions["verb"]),
        "gradable": gradable_in_y(stems, exceptions["adj"]),
        "counts": set(weighted_lemmas(folder, stems)),
        "given-names": set(given_names(synsets.values())),
    }
    for kind, name in named_things(synsets, folder):
        found.setdefault(f"{kind}-names", set()).add(name)
    names = {"noun": "nouns", "verb": "verbs", "adj": "adjectives", "adv": "adverbs"}
    for part, entry in derivations(stems, linked_words(synsets)):
        found.setdefault(f"derived-{names[part]}", set()).add(entry)
    return found


def main(folder: Path = WORDNET, out: Path = Path(__file__).parent) -> None:
    if not (folder / "data.noun").exists():
        sys.exit(f"{folder} does not hold WordNet's data.noun: install wordnet-base, or name WordNet's dict folder")
    for name, rows in tables(folder).items():
        (out / f"{name}.tsv").write_bytes("".join(f"{row}\n" for row in sorted(rows)).encode())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

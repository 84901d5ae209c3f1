"""Running foma, HFST and lexd as references."""

import subprocess
from pathlib import Path

from support import need_tools


def tool(*command, stdin=b"", seconds=120):
    need_tools(command[0])
    return subprocess.run(command, input=stdin, capture_output=True, timeout=seconds, check=True).stdout


def results_in(output, words):
    """The lines of flookup or hfst-lookup, as a set of results for each word."""
    results = {word: set() for word in words}
    for line in filter(None, output.decode().split("\n")):
        word, result, *_ = line.split("\t")
        if not result.endswith("+?"):
            results[word].add(result)
    return results


def as_lines(words):
    return "".join(f"{word}\n" for word in words).encode()


def foma_down(script, words):
    Path("peer.foma").write_text(f"{script}\nsave stack peer.bin\n", encoding="utf-8")
    Path("peer.bin").unlink(missing_ok=True)
    tool("foma", "-q", "-f", "peer.foma")
    return results_in(tool("flookup", "-i", "peer.bin", stdin=as_lines(words)), words)


def hfst_down(machine, words):
    Path("peer.hfstol").write_bytes(tool("hfst-fst2fst", "-w", stdin=machine))
    return results_in(tool("hfst-lookup", "-q", "peer.hfstol", stdin=as_lines(words)), words)


def hfst_pairs(machine):
    """All the pairs of a finite machine, with flags obeyed."""
    lines = tool("hfst-fst2strings", "-X", "obey-flags", "-X", "quote-special", stdin=machine).decode().split("\n")[:-1]
    return {
        (sides[0], sides[-1])
        for line in lines
        for sides in [[s.replace("@_COLON_@", ":").replace("@_SPACE_@", " ") for s in line.split(":")]]
    }


def our_down(machine, words):
    return {word: set(machine.generate(word)) for word in words}

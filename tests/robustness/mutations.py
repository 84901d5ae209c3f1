"""Ways to damage a text, a binary file, and a compiled file under a right checksum."""

import json
import math
import re
import zlib
from contextlib import suppress

import numpy as np

from fstlang.base.model import Model
from fstlang.io import compiled

PIECES = [
    *(sign.encode() for sign in "()[]{}<>\"'\\%#@|&~*+?-_:;,./=^$! \t\n\r\0\x0c\x85\u2028\ufeff\u0301é²٣İ😀∅"),
    *(b"\xff", b'""', b"\n\n", b"\\u{d800}", b"\\u{110000}", b"@P.F@", b"@0@", b"<s>", b"</s>", b"<unk>", b"->"),
]
NUMBERS = [b"0", b"1", b"2", b"7", b"-1", b"0.0", b"-0.5", b"1e-320", b"1e39", b"1e999", b"nan", b"inf", b"-inf"]
NUMBERS += [b"2147483648", b"9" * 20, b"9" * 400, b"9" * 5000, "²".encode(), b"1,5", b""]
FIELDS = [b"\0", b"\1", b"\x80", b"\xff", b"\xff\xff", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\x80\x7f"]
TOKEN = re.compile(rb"[\w.\x80-\xff]+|\s+|.", re.DOTALL)

# The writer refuses NaN, which a reader of JSON takes, so this number stands in for it until the bytes are made.
FOR_NAN = 1.25e300
VALUES = [None, True, 0, 1, -1, 2, 255, 2**31, 2**64, 10**400, 0.5, -1e308, FOR_NAN, "", " ", "a", "\0", "\ud800"]
VALUES += [[], [[]], [0], [""], {}, {"a": 1}]


def damaged_text(data, chance):
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        parts = (data.splitlines(keepends=True) if chance.random() < 0.25 else TOKEN.findall(data)) or [b""]
        at, other = chance.randrange(len(parts)), chance.choice(parts)
        numbers = [place for place, part in enumerate(parts) if part[:1].isdigit()]
        match chance.randrange(12):
            case 0 | 1:
                del parts[at : at + chance.choice([1, 1, 3])]
            case 2:
                parts.insert(at, other)
            case 3 | 4 | 5:
                parts[at] = chance.choice([part for part in parts if part[:1].isalpha() == other[:1].isalpha()])
            case 6:
                parts[at] *= chance.choice([2, 3, 1200 if len(parts[at]) == 1 else 5])
            case 7:
                del parts[at:]
            case 8 | 9 if numbers:
                parts[chance.choice(numbers)] = chance.choice(NUMBERS)
            case _:
                parts[at : at + chance.randrange(2)] = [chance.choice(PIECES)]
        data = b"".join(parts)
    return data


def damaged_binary(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2])):
        at, other = chance.randrange(len(data)), chance.randrange(len(data))
        piece = chance.choice([*FIELDS, data[other : other + 4], chance.randbytes(1)])
        data[at : at + len(piece)] = piece
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)


def damaged_compiled(model, chance):
    stored = model
    for _ in range(chance.choice([1, 1, 1, 2])):
        stored = _damaged(stored, chance)
    data = bytearray(b"".join(compiled.encode(compiled.Bundle("Main", {"Main": lambda: stored}))[:-1]))
    data = data.replace(repr(FOR_NAN).encode(), b"NaN".ljust(len(repr(FOR_NAN))))
    if chance.random() < 0.1:
        data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 128, 255, *b'019-"[,'])
    return data + compiled.CHECKSUM.pack(zlib.crc32(data))


def _damaged(value, chance):
    """A copy with one thing changed, most often deep down, where the checks of type have been passed."""
    if isinstance(value, Model):
        return {"$model": [value.kind, value.name, _damaged(value.to_record(), chance)]}
    if chance.random() < 0.04:
        return chance.choice(VALUES)
    if isinstance(value, np.ndarray):
        return _damaged_array(value, chance)
    if isinstance(value, dict) and value:
        key = chance.choice([key for key in value for _ in range(4 if _has_parts(value[key]) else 1)])
        if chance.random() < 0.05:
            return {**value, key: chance.choice(list(value.values()))}
        return {**value, key: _damaged(value[key], chance)}
    if isinstance(value, list | tuple) and value:
        at, other = chance.randrange(len(value)), chance.choice(value)
        if chance.random() < (0.15 if _has_parts(value[at]) else 0.5):
            return [*value[:at], *chance.choice([[], [other], [other, value[at]]]), *value[at + 1 :]]
        return [*value[:at], _damaged(value[at], chance), *value[at + 1 :]]
    if type(value) is int and chance.random() < 0.5:
        return value + chance.choice([-1, 1])
    if isinstance(value, str) and chance.random() < 0.7:
        return chance.choice([value[:-1], value[1:], value * 2, value + " a", value + "\n", value + "\0"])
    return chance.choice(VALUES)


def _has_parts(value):
    return isinstance(value, Model | np.ndarray) or (isinstance(value, dict | list | tuple) and len(value) > 0)


def _damaged_array(array, chance):
    with suppress(zlib.error, ValueError):  # a grammar's rules are packed JSON
        unpacked = json.loads(zlib.decompress(array.tobytes()))
        return np.frombuffer(zlib.compress(json.dumps(_damaged(unpacked, chance)).encode()), np.uint8)
    if not array.size or chance.random() < 0.1:
        return chance.choice([array[:0], array[1:], array[..., :-1], array[::-1], array[None], np.zeros_like(array)])
    array = array.copy()
    cells = array.reshape(-1)
    at, other = chance.randrange(len(cells)), chance.choice(cells).item()
    if array.dtype.kind == "f":
        cells[at] = chance.choice([0, 1, -1, other, -other, 1e-40, 1e11, 3e38, -3e38, math.inf, -math.inf, math.nan])
    else:
        near = [other, other, int(cells[at]) + 1, int(cells[at]) - 1, int(cells.max()) + 1]
        cells[at] = np.array(chance.choice([0, 1, -1, -2, 2**31 - 1, -(2**31), *near]) % 2**63).astype(array.dtype)
    return array

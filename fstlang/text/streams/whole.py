"""The stages of an Apertium pipeline over a text that is at hand, for `import fstlang`."""

from functools import lru_cache
from typing import TYPE_CHECKING

from fstlang.base.arguments import check_text, kernel_best
from fstlang.fst.transducer import Transducer
from fstlang.text.shipped import transducer_of
from fstlang.text.streams.apertium import analyser, generator
from fstlang.text.streams.feeding import Stage, through
from fstlang.text.streams.postgeneration import PostGenerator

if TYPE_CHECKING:
    from fstlang.fst.machine import Machine

# So that a machine's caches serve many short texts.
_analyser, _generator = lru_cache(4)(analyser), lru_cache(4)(generator)


@lru_cache(4)
def _post_generator(transducer: Transducer) -> Stage:
    return PostGenerator(transducer).feed


def _passed(stage: Stage, stream: str, *, is_parsing: bool = False) -> str:
    check_text("the stream", stream)
    return b"".join(through(stage, [stream], "stream", is_parsing=is_parsing)).decode()


def parse_stream(
    machine: "Machine", stream: str, best: int | None = None, *, restore_case: bool = False, weights: bool = False
) -> str:
    """Analyse Apertium's stream, as `lt-proc -w` does."""
    best = kernel_best(best)
    stage = _analyser(transducer_of(machine), best, restore_case=restore_case, weights=weights)
    return _passed(stage, stream, is_parsing=True)


def generate_stream(
    machine: "Machine", stream: str, best: int | None = None, *, marks: bool = True, keep_tags: bool = False
) -> str:
    """Turn the units of Apertium's stream into words, as `lt-proc -g` does."""
    best = kernel_best(best)
    return _passed(_generator(transducer_of(machine), best, marks=marks, keep_tags=keep_tags), stream)


def postgenerate(machine: "Machine", stream: str) -> str:
    """Apply a post-generation dictionary to what `generate_stream` wrote, as `lt-proc -p` does."""
    return _passed(_post_generator(transducer_of(machine)), stream)

"""Working on many sentences, a batch at a time, and on all cores. The results keep their order."""

from collections.abc import Callable, Iterator, Sequence, Sized
from functools import partial
from itertools import chain
from typing import TypeVar

from fstlang.base.parallel import ParallelMap, parallel_map

BATCH_WORDS = 10_000
THREAD_BATCH_WORDS = 2_500

Job = TypeVar("Job", bound=Sized)
Result = TypeVar("Result")
Work = Callable[[Sequence[Job]], list[Result]]


def _batches(sentences: Sequence[Job], size: Callable[[Job], int], words_each: int) -> Iterator[Sequence[Job]]:
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += size(sentence) + 1
        if words >= words_each or end == len(sentences):
            yield sentences[start:end]
            start, words = end, 0


def by_threads(work: Work[Job, Result], sentences: Sequence[Job]) -> list[Result]:
    """For work that is mostly done in kernels, which release the GIL."""
    # Ctrl-C reaches Python's own loops on the main thread only, and must not have to wait for a huge sentence.
    mapped = map if max(map(len, sentences), default=0) > BATCH_WORDS else parallel_map
    return list(chain.from_iterable(mapped(work, list(_batches(sentences, len, THREAD_BATCH_WORDS)))))


def by_processes(work: Work[Job, Result], sentences: Sequence[Job], size: Callable[[Job], int] = len) -> list[Result]:
    """For work that is mostly done in Python."""
    with ParallelMap[Sequence[Job], list[Result]](partial(map, work), in_workers=True) as workers:
        return list(chain.from_iterable(workers.results(list(_batches(sentences, size, BATCH_WORDS)))))

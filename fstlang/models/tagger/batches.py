"""Working on many sentences, a batch at a time, and on all cores. The results keep their order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from fstlang.base.parallel import ParallelMap, parallel_map
from fstlang.text.units import Words

BATCH_WORDS = 10_000
THREAD_BATCH_WORDS = 2_500

Result = TypeVar("Result")


def in_batches(sentences: Sequence[Words], words_each: int = BATCH_WORDS) -> Iterator[Sequence[Words]]:
    start = size = 0
    for end, words in enumerate(sentences, 1):
        size += len(words) + 1
        if size >= words_each or end == len(sentences):
            yield sentences[start:end]
            start, size = end, 0


def by_threads(work: Callable[[Sequence[Words]], list[Result]], sentences: Sequence[Words]) -> list[Result]:
    """For work that is mostly a kernel's."""
    batches = list(in_batches(sentences, THREAD_BATCH_WORDS))
    # Ctrl-C reaches Python's own loops on the main thread only, and must not have to wait for a huge sentence.
    is_huge = max(map(len, sentences), default=0) > BATCH_WORDS
    return [result for results in (map if is_huge else parallel_map)(work, batches) for result in results]


def by_processes(work: Callable[[Sequence[Words]], list[Result]], sentences: Sequence[Words]) -> list[Result]:
    """For work that is mostly Python's."""
    return batches_by_processes(work, list(in_batches(sentences)))


def batches_by_processes(work: Callable[[Any], list[Result]], batches: Sequence[Any]) -> list[Result]:
    with ParallelMap(partial(_batch_by_batch, work), in_workers=True) as workers:
        return list(workers.results(batches))


def _batch_by_batch(work: Callable[[Any], list[Result]], batches: Sequence[Any]) -> Iterator[Result]:
    for batch in batches:
        yield from work(batch)

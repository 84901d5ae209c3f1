"""Working on many sentences, a batch at a time, and on all cores. The results keep their order."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

from fstlang.base.processes import Crew
from fstlang.base.threads import core_count, in_threads
from fstlang.models.tagger.corpus import Words

BATCH_WORDS = 10_000
LEAST_WORDS_FOR_A_THREAD = 1_500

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
    cores = core_count()
    share = (sum(map(len, sentences)) + len(sentences)) // cores + 1
    batches = list(in_batches(sentences, min(max(share, LEAST_WORDS_FOR_A_THREAD), BATCH_WORDS)))
    # Ctrl-C reaches Python's own loops on the main thread only, and must not have to wait for a huge sentence.
    if min(cores, len(batches)) < 2 or max(map(len, sentences)) > BATCH_WORDS:
        return [result for batch in batches for result in work(batch)]
    return [result for results in in_threads(work, batches, cores) for result in results]


def by_processes(work: Callable[[Sequence[Words]], list[Result]], sentences: Sequence[Words]) -> list[Result]:
    """For work that is mostly Python's."""
    return batches_by_processes(work, list(in_batches(sentences)))


def batches_by_processes(work: Callable[[Any], list[Result]], batches: Sequence[Any]) -> list[Result]:
    with Crew(partial(_batch_by_batch, work)) as crew:
        return list(crew.results(batches))


def _batch_by_batch(work: Callable[[Any], list[Result]], batches: Sequence[Any]) -> Iterator[Result]:
    for batch in batches:
        yield from work(batch)

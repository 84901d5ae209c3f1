"""`evaluate`, for any kind of model: how a kind says what it measures, and with which options."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from fstlang.base.measures import Overlap
from fstlang.models.results import Tables


class EvaluationOption(NamedTuple):
    name: str  # as on the command line
    help: str
    takes: type | list[str] | tuple[int, int | None] = bool  # a type, some choices, or the least and greatest number
    default: int | None = None
    metavar: str | None = None
    is_repeatable: bool = False


class Evaluator(NamedTuple):
    run: Callable[..., Tables]  # takes the model, the paths of the data, the `Files` that reads them, and the options
    help: str
    options: Sequence[EvaluationOption] = ()


class OptionError(Exception):
    """A wrong call. Its arguments are the message, and the option if only its value is wrong."""


TOKENIZED = EvaluationOption("--tokenized", "The input is one sentence a line, with spaces between its tokens.")
WRAPPED = EvaluationOption("--wrapped", "Sentences run on over line ends; only an empty line is sure to end one.")


def percent(share: float) -> float:
    return round(100 * share, 2)


def overlap_figures(overlap: Overlap, prefix: str = "") -> dict[str, float]:
    shares = {"precision": overlap.precision, "recall": overlap.recall, "F1": overlap.f1}
    return {prefix + name: percent(share) for name, share in shares.items()}

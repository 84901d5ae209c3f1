"""Reading capitals in a back-off model that has none. The paths of `capitals` would triple it, and need flags."""

from functools import cached_property

from fstlang.fst.lookup.best_first import BestFirst
from fstlang.fst.lookup.spellings import CaselessSpellings, Spellings


class FoldingBestFirst(BestFirst):
    @cached_property
    def folds(self) -> bool:
        """Whether the side that it reads has small letters and no capital."""
        return "".join(self.symbols_read()).islower()

    @cached_property
    def _spellings(self) -> Spellings:
        if self.folds:
            return CaselessSpellings(self.symbols_read(), is_open=False, lenient=False)
        return Spellings(self.symbols_read(), is_open=False)


def folds_capitals(lookup: object) -> bool:
    return isinstance(lookup, FoldingBestFirst) and lookup.folds

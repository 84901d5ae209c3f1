import warnings

import pytest

from fstlang.base.diagnostics import MoreResults, noting_more_results


def test_a_librarys_warning_is_passed_on_and_not_taken_for_results_left_out():
    with pytest.warns(FutureWarning, match="will change") as shown, noting_more_results() as notices:
        warnings.warn("will change", FutureWarning, stacklevel=1)
        warnings.warn(MoreResults("more"), stacklevel=1)
    assert [str(notice.message) for notice in notices] == ["more"]
    assert len(shown) == 1

"""The order in which a form with right-to-left letters is shown.

Unicode's algorithm alone would cut a word at each Latin marker inside it, and order the pieces by their surroundings.
Here a word runs from right to left as a whole. An analysis runs from left to right, even if its stem does not.
The playground's page uses these patterns too, so they keep to what JavaScript and Python share.
"""

import re

LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
_INSIDE = r'[^\s:,/()\[\]"“”]'
_FORM = f"(?<!{_INSIDE})(?={_INSIDE}*[{LETTERS}]){_INSIDE}+"
PHRASE = f"{_FORM}(?: {_FORM})*"
TAG = r"<[A-Za-z0-9][^<>\s]*>|\+[A-Za-z0-9]"
FIRST_WORD = rf"^\s*\S*[{LETTERS}]"

_LEFT_TO_RIGHT_MARK, _END_OF_EMBEDDING = "\u200e", "\u202c"
_RIGHT_TO_LEFT_EMBEDDING = "\u202b\u200f"  # without the mark, Pango puts a marker that begins the word at its end


def runs_leftwards(text: str) -> bool:
    return bool(re.match(FIRST_WORD, text)) and not re.search(TAG, text)


def with_directions(text: str) -> str:
    """With the invisible characters that keep each form whole, and the forms in order from left to right."""

    def directed(found: re.Match[str]) -> str:
        if runs_leftwards(form := found[0]):
            form = _RIGHT_TO_LEFT_EMBEDDING + form + _END_OF_EMBEDDING
        else:  # or a tag that begins with a digit would join the stem
            form = form.replace("+", _LEFT_TO_RIGHT_MARK + "+")
        return _LEFT_TO_RIGHT_MARK + form + _LEFT_TO_RIGHT_MARK

    return text if text.isascii() else re.sub(PHRASE, directed, text)

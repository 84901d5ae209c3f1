"""Users' text in HTML and LaTeX, where it must stay text."""

from fstlang.base.diagnostics import printable

_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\ they would begin its arguments
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "\u2010": "{-}",
    }
)


def latex_text(text: str) -> str:
    return printable(text).translate(_LATEX).replace("--", "-{}-")


def html_text(text: str) -> str:
    from html import escape

    return escape(printable(text))

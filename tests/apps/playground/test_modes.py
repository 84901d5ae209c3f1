"""The browser's regular expressions are another dialect, so its colours are compared with Pygments'."""

from support import ROOT

from fstlang.editing.highlighting import PYGMENTS_LEXERS, TOKENS
from fstlang.editing.modes import STARTERS, playground_modes
from fstlang.editing.outline import notation_of

STYLES = """async ([name, text]) => {
    const [cut, stack] = [(await import("/languages.js")).lexerFor(name), ["root"]];
    return text.split("\\n").flatMap((line) => cut(line, stack));
}"""


def test_the_page_colours_as_pygments_does(browser, server):
    page = browser.new_page()
    page.goto(server.address)
    paths = [*(starter.path for starter in STARTERS.values()), *ROOT.glob("grammars/**/*.fstl")]
    for path in [*paths, *filter(notation_of, ROOT.glob("tests/robustness/seeds/*"))]:
        text = path.read_text("utf-8") + 'define स्वर = Élève "é"\n'
        tokens = PYGMENTS_LEXERS[notation_of(path).name]().get_tokens_unprocessed(text)
        pieces = page.evaluate(STYLES, [path.name, text])
        found = [(letter, TOKENS[style]) for piece, style in pieces for letter in piece if not letter.isspace()]
        assert found == [(letter, token) for _, token, piece in tokens for letter in piece if letter.strip()], path
    for ending in playground_modes():
        assert "".join(piece for piece, _ in page.evaluate(STYLES, [ending, "a 'b' +N # 𝔞"])) == "a 'b' +N # 𝔞"
    page.close()

"""The page, in a real Chromium."""

import re
import shutil

import pytest
from support import ROOT

MARKUP = "<img/src=x/onerror=alert(1)>&amp;"


@pytest.fixture(scope="module")
def tab(browser, watched):
    """One for all the tests, as a new one is slow."""
    faults = []
    return watched(browser.new_page(viewport={"width": 1280, "height": 720}), faults), faults


@pytest.fixture
def page(tab, server):
    page, faults = tab
    page.goto(server.address)
    page.settle()
    yield page
    page.settle()  # or a job still to come would store the page's place again
    page.evaluate("localStorage.clear(), sessionStorage.clear()")
    page.goto("about:blank")
    for draft in server.ask("drafts")["drafts"]:
        server.ask("drop", id=draft["id"])
    found, faults[:] = faults[:], []
    assert found == []


def test_a_word_lights_up_its_path_and_is_explained(page):
    assert "key" not in page.url
    assert "tests passed" in page.inner_text("#tally")
    page.try_input("foxes")
    assert page.texts("#picture .lit text[fill='#d9480f']") == ["RegularNoun", "“fox”", "+N:ε", "+PL:^s"]
    assert "fox+N+PL" in page.inner_text("#answer")
    page.click("#answer tr:has-text('e_insertion') .link")
    assert "e_insertion" in page.inner_text(".cm-activeLine")
    page.press_button("#views >> text=Path")
    assert page.texts("#picture .lit text")[:3] == ["f", "o", "x"]
    for wrong in ("foxs", "fox+N+PL -> foxs"):
        page.try_input(wrong)
        assert page.get_attribute("#answer", "data-accepted") == "false"
        assert "e_insertion" in page.inner_text("#answer")
    page.try_input("")
    page.choose("#use", "Spelling")
    assert "other" in page.text_content("#picture")


def test_the_picture_follows_the_text_and_errors_stand_in_place(page):
    page.try_input("")
    page.write('define A = "xy"')
    assert page.texts("#picture .edge text") == ["x", "y"]
    page.keyboard.type(' "😀" Missing')
    page.wait_for_selector(".cm-lintRange-error >> text=Missing")
    page.settle()
    assert page.texts(".cm-lintRange-error") == ["Missing"]
    assert page.locator(".stale #picture svg").count() == 1
    for _ in "Missing":
        page.keyboard.press("Backspace")
    page.settle()
    assert page.texts("#picture .edge text") == ["x", "y", "😀"]
    assert page.locator(".cm-lintRange-error, .stale").count() == 0
    page.write('define A = "xy"\ntest A {\n accept z\n}')
    assert "1 of 1 test failed" in page.inner_text("#tally")
    assert "because" in page.inner_text("#messages .hint")


def test_a_mark_stays_in_place_after_decomposed_accents(page):
    page.write('define A = "e\u0301e\u0301" Missing "a"')
    assert page.texts(".cm-lintRange-error") == ["Missing"]
    page.choose("#menu", "new:untitled.lexc")
    page.write("LEXICON Root\na # ;\n<e\u0301 e\u0301> Missing ;")
    assert "Missing" in page.texts(".cm-lintRange")


def test_pan_and_zoom(page):
    def box():
        return page.locator("#picture").bounding_box()

    fitted = box()
    page.hover("#viewport")
    page.mouse.down()
    page.mouse.move(fitted["x"] + fitted["width"] / 2 + 50, fitted["y"] + fitted["height"] / 2)
    page.mouse.up()
    assert box()["x"] == pytest.approx(fitted["x"] + 50, abs=2)
    page.mouse.wheel(0, -300)
    page.wait_for_timeout(200)
    assert box()["width"] > 1.2 * fitted["width"]
    page.click("#fit")
    assert box() == fitted
    with page.expect_download() as download:
        page.click("#download")
    assert "RegularNoun" in download.value.path().read_text(encoding="utf-8")


def test_a_sentence_gets_trees_and_a_chart(page):
    page.choose("#menu", "new:syntax.fstl")
    assert page.inner_text("#answer .verdict") == "2 parses"
    first = page.inner_html("#picture")
    page.press_button("#answer .tree >> nth=1")
    assert page.inner_html("#picture") != first
    assert page.texts("#picture text").count("VP") == page.inner_text(".tree[aria-pressed=true]").count("VP")
    page.press_button("#views >> text=Chart")
    assert "7 telescope" in page.texts("#picture text")
    page.try_input("she saw the unicorn")
    assert re.search("no parse.*unicorn", page.inner_text("#answer"), re.DOTALL)
    assert "4 unicorn" in page.texts("#picture text")


def test_other_formats_are_highlighted_and_can_be_chained(page):
    for ending, keyword in [
        ("lexd", "PATTERNS"),
        ("foma", "regex"),
        ("twolc", "Alphabet"),
        ("lexc", "Multichar_Symbols"),
    ]:
        page.choose("#menu", f"new:untitled.{ending}")
        assert keyword in page.texts(".cm-line span")
    page.try_input("foxes")
    page.choose("#then", "new:untitled.twolc")
    assert page.input_value("#word") == "foxes"
    assert "e after a hissing sound" in page.inner_text("#answer")
    assert page.texts("#picture .lit text[fill='#d9480f']") == ["ε", "fox", "+N+PL:s"]
    page.write('Alphabet a b ;\nRules\n"r"\na:b <=> ;')
    assert "untitled.twolc:4" in page.inner_text("#messages")
    assert page.locator(".cm-lint-marker-error").count() == 1


def test_right_to_left_words_keep_their_sides(page):
    page.write('lexicon A {\n  שלום : ספר\n}\nrules R {\n  r: "ס" -> "ת"\n}\ndefine B = A @ R')
    for line in (":", "->"):
        upper, lower = page.left_of(f".cm-line:has-text('{line}') >> nth=0 >> .right-to-left")
        assert upper < lower
    page.try_input("תפר")
    assert page.evaluate("getComputedStyle(document.getElementById('word')).direction") == "rtl"
    assert page.get_attribute("#answer", "data-accepted") == "true"
    for words in ("#answer p:has-text('<->') bdi", "#answer tr >> nth=0 >> bdi"):
        upper, lower = page.left_of(words)
        assert upper < lower


def test_a_word_with_markers_has_one_order(page):
    word = "{x}אב{y}ג>ד"
    page.write(f'define A = "{word}"')
    page.try_input(word)
    assert page.get_attribute("#word", "dir") == "rtl"
    order = """(node, letters) => {
      const text = document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode();
      const leftOf = (letter) => {
        const range = new Range();
        range.setStart(text, text.data.indexOf(letter));
        range.setEnd(text, range.startOffset + 1);
        return range.getBoundingClientRect().left;
      };
      return [...letters].sort((a, b) => leftOf(b) - leftOf(a)).join("");
    }"""
    page.press_button("#views >> text=Path")
    for place in "#answer p bdi", "#suggestions button", "#picture text:has-text('paths of')":
        assert page.locator(place).first.evaluate(order, "אבגדxy") == "xאבyגד", place
    lefts = [page.left_of(f"#picture .lit:has-text('{letter}')") for letter in "xאבyגד"]
    assert lefts == sorted(lefts, reverse=True)
    page.try_input("אב+N")
    assert page.get_attribute("#word", "dir") == "ltr"


def size_in_sight(page, selector):
    """Of a text in the picture, in pixels, which must lie within the window."""
    found = page.locator(f"#picture {selector}").first
    box, window = found.bounding_box(), page.locator("#viewport").bounding_box()
    for start, size in ("x", "width"), ("y", "height"):
        assert window[start] <= box[start] <= window[start] + window[size] - box[size], selector
    return found.evaluate("(text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a")


def test_large_pictures_open_readable_on_what_matters(page):
    stem = "abcdefghijklmnopqrstuvwxy"
    page.write(f'define A = "{stem}" ("z" | "{stem}")')
    page.try_input(stem + "!")
    assert size_in_sight(page, ".end text:text-is('y')") >= 13
    page.try_input(stem + "z")
    assert size_in_sight(page, ".lit text:text-is('a')") >= 13
    unused = "".join(f'A{n} -> "I" | "saw" | "it"\n' for n in range(10))
    page.write(f'grammar G {{\nS -> NP V NP\nNP -> "I" | "it"\nV -> "saw"\n{unused}}}')
    page.try_input("I saw it")
    for view, text in ("Chart", "V"), ("Full chart", "A0"), ("Rules", "V"):
        page.press_button(f"#views >> text='{view}'")
        before = size_in_sight(page, f"text:text-is('{text}')")
        page.click("#larger")
        assert size_in_sight(page, f"text:text-is('{text}')") > 1.1 * before > 1.1 * 13
        page.click("#smaller")
    assert {'"saw"', "the 4 of 34 rules that the tree uses"} <= set(page.texts("#picture text"))


def test_the_keyboard_keeps_its_focus_and_each_download_its_name(page):
    page.choose("#menu", "new:syntax.fstl")
    names = set()
    for button in "#suggestions button >> nth=0", "#answer .tree >> nth=1", "#views >> text=Chart", "#tabs button":
        page.press(button, "Enter")
        page.settle()
        assert page.locator(button).evaluate("(button) => button === document.activeElement"), button
        with page.expect_download() as download:
            page.press("#download", "Enter")
        names.add(download.value.suggested_filename.partition("-she_")[0].split("-", 2)[2])
    assert names == {"tree-1", "tree-2", "chart-2"}
    page.write("define")
    page.press("#revert", "Enter")
    page.wait_for_selector(".cm-content:focus")


def test_every_cited_line_is_a_link_and_a_stopped_server_is_called_that(page, tab):
    page.try_input("foxs")
    page.click("#answer p:has-text('because') .link")
    assert "e_insertion" in page.inner_text(".cm-activeLine")
    page.write('define A = "a"\nrules R {\n r: "a" -> "b"\n}\ndefine B = A @ R\ntest B {\n a -> a\n}')
    assert page.texts("#messages .link") == ["nouns.fstl:7", "nouns.fstl:3"]
    page.click("#messages .hint .link")
    assert "r:" in page.inner_text(".cm-activeLine")
    page.route("**/api/*", lambda route: route.abort())
    page.try_input("b")
    page.unroute("**/api/*")
    assert page.inner_text("#status") == "the server has stopped"
    assert "fstlang serve" in page.inner_text("#notice")
    page.try_input("a")
    assert page.is_hidden("#notice")
    tab[1][:] = [fault for fault in tab[1] if "ERR_FAILED" not in fault]


def test_markup_stays_text(page):
    page.write(f'lexicon L {{\n "{MARKUP}"\n other\n}}\nmorphotactics A {{\n L\n}}\ntest A {{\n reject "{MARKUP}"\n}}')
    page.try_input(MARKUP)
    for place in ("#answer", "#picture", "#messages", "#suggestions"):
        assert MARKUP in page.text_content(place)
    assert page.locator("main img").count() == 0
    page.write(f'grammar G {{\n S -> "{MARKUP}"\n}}')
    for view in ("Tree", "Chart", "Forest", "Rules"):
        page.press_button(f"#views >> text={view}")
        assert MARKUP in page.text_content("#picture")
        assert MARKUP in page.text_content("#answer")
    assert page.locator("main img").count() == 0


def test_drafts_outlive_a_reload_and_can_be_saved(page, server):
    page.write('define Draft = "kept"')
    page.reload()
    page.settle()
    assert page.inner_text(".cm-content") == 'define Draft = "kept"'
    page.keyboard.press("Control+s")
    page.fill("#save-name", "./week 1/notes/draft")
    page.click("#save-confirm")
    page.wait_for_selector("#save-as", state="hidden")
    assert (server.folder / "week 1/notes/draft.fstl").read_text() == 'define Draft = "kept"'
    assert page.input_value("#menu") == "week 1/notes/draft.fstl"
    page.write('define Draft = "changed"')
    page.keyboard.press("Control+s")
    page.wait_for_selector("#tabs .edited", state="detached")
    assert (server.folder / "week 1/notes/draft.fstl").read_text() == 'define Draft = "changed"'
    (server.folder / "week 1/notes/draft.fstl").write_text('define Draft = "elsewhere"')
    page.evaluate("dispatchEvent(new Event('focus'))")
    page.wait_for_selector("#suggestions >> text=elsewhere")


def test_typing_overtakes_a_grammar_that_blows_up(page):
    page.click(".cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("\n".join(f'define A{n} = ~([a-h]* "a" [a-h]{{18}} "{n}")' for n in range(200)))
    page.wait_for_selector("#status >> text=working")
    page.set_default_timeout(20_000)  # less than the server's own limit
    page.write('define A = "calm"')
    page.set_default_timeout(60_000)
    assert page.texts("#suggestions button") == ["calm"]


def test_the_picture_of_an_ngram_model_folds_case_as_the_model_does(page, server):
    for name in ("henry.fstl", "henry.txt"):
        shutil.copy(ROOT / "examples/ngrams" / name, server.folder)
    page.reload()
    page.choose("#menu", "henry.fstl")
    page.try_input("I like college")
    assert page.locator("#picture .lit").count() > 0
    assert "dead end" not in page.text_content("#picture")


def test_the_answer_neither_waits_for_the_picture_nor_fails_with_it(page, server):
    held = []
    page.route(
        "**/api/answer", lambda r: held.append(r) if r.request.post_data_json["only"] == "picture" else r.fallback()
    )
    page.fill("#word", "cats")
    page.wait_for_selector("#answer >> text=cat+N+PL")
    while not held:
        page.wait_for_timeout(10)
    held[0].fulfill(json={"error": "stopped at the limit"})
    page.settle()
    page.unroute("**/api/answer")
    assert page.inner_text("#no-picture") == "stopped at the limit"
    assert page.get_attribute("#answer", "data-accepted") == "true"
    page.try_input("foxes")
    assert page.is_hidden("#no-picture")


def test_a_word_has_its_gloss_and_its_paradigm(page):
    page.choose("#menu", "new:paradigms.fstl")
    page.try_input("kaloja")
    assert page.texts("#answer .results td") == ["kala+N+PL+PAR", "kalo-ja", "fish-PL.PAR"]
    assert page.texts("#forms td") == ["kala", "kalat", "kalan", "kalojen", "kalaa", "kaloja"]
    assert page.texts("#forms .lit") == ["kaloja"]
    page.press_button("#views >> text=Diagram")
    lit = page.texts("#picture .lit text[fill='#d9480f']")
    assert sorted(lit) == ["+N+PL+PAR:^ja (plural)", "Noun where class = 9"]


def test_a_long_table_is_edited_as_a_grid(page, server):
    def cell(row, column):
        return f'[aria-label="Row {row}, column {column}"]'

    rows = ["form,class,gloss", 'talo,1,"house, home"', *(f"w{at},1," for at in range(30_000)), "kivi,x,stone"]
    (table := server.folder / "long.csv").write_bytes("\r\n".join([*rows, ""]).encode())
    (server.folder / "long.fstl").write_text('lexicon Noun from "long.csv" { class in 1 | 9 }\n')
    page.reload()
    page.settle()
    page.choose("#menu", "long.fstl")
    page.click("#messages button")
    page.wait_for_selector(f"#table .error {cell(30_003, 2)}:focus")
    assert page.input_value(cell(1, 2)) == "class"
    assert page.locator("#table [role=row]").count() < 80
    page.keyboard.type("9")
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type(MARKUP + ",")
    page.wait_for_selector("#tally >> text=No problems")
    page.fill("#find-row", "HOME")
    page.keyboard.press("Enter")
    assert page.input_value(cell(2, 3)) == "house, home"
    page.click(cell(3, 1))
    page.click("#delete-row")
    assert page.input_value(cell(3, 1)) == "w1"
    page.keyboard.press("Control+z")
    assert page.input_value(cell(3, 1)) == "w0"
    page.evaluate(
        """() => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text/plain", "kala\\t9\\r\\nsana\\t9\\r\\n");
          document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
        }"""
    )
    page.reload()
    page.settle()
    assert page.input_value(cell(4, 1)) == "sana"
    page.click("#save")
    page.wait_for_selector("#tabs .edited", state="detached")
    expected = [*rows[:2], "kala,9,", "sana,9,", *rows[4:-1], "kivi,9,stone", f'"{MARKUP},"', ""]
    assert table.read_bytes().decode().split("\r\n") == expected

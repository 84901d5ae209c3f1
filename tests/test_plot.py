from benchmarks.plot import DOCS, chart, ratios


def test_a_cost_is_not_drawn_as_a_ratio():
    page = "| Job | Ratio |\n|---|---|\n| `a` | 1,200× |\n\n| Grammar | check |\n|---|---|\n| b | 2.4× |\n"
    assert list(ratios(page)) == [("a", 1200)]


def test_the_picture_shows_the_page():
    found = list(ratios((DOCS / "benchmarks.md").read_text(encoding="utf-8")))
    assert (DOCS / "pictures" / "ratios.svg").read_text(encoding="utf-8") == chart(found)

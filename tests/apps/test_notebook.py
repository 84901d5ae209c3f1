import sys
from xml.etree import ElementTree

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbclient import NotebookClient
from support import ROOT
from traitlets.config import Config

import fstlang

TOUR = ROOT / "examples" / "tour.ipynb"


def test_the_example_runs_in_a_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(TOUR, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "store it without outputs"
    NotebookClient(notebook, timeout=300).execute()

    def shown(source, kind):
        [cell] = [cell for cell in cells if source in cell.source]
        return cell.outputs[-1].data[kind]

    assert [output for cell in cells for output in cell.outputs if output.get("name") == "stderr"] == []
    assert "<svg" in shown("define Sheep", "image/svg+xml")
    assert "e_insertion" in shown("%explain foxes", "text/html")
    assert "citys" in shown("%explain city", "text/html")
    assert shown('Nouns.parse("cities")', "text/plain") == "['city+N+PL']"
    assert shown("Sentence.parse", "text/html").count("<svg") == 2
    assert "<svg" in shown("Sentence.chart", "image/svg+xml")
    assert "too large to draw" in shown('load("english")', "text/html")


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell puts its own there
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "fstlang")
    yield shell
    InteractiveShell.clear_instance()


def run(shell, text, options="", cell_id=None):
    with capture_output() as captured:
        captured.result = shell.run_cell(f"%%fstlang {options}\n{text}", cell_id=cell_id)
    return captured


def test_a_slip_fails_the_cell_with_its_place_and_no_traceback(shell):
    run(shell, 'define A = "a"')
    done = run(shell, '// a comment\ndefine A = "b" Nope')
    assert not done.result.success
    assert done.stdout.startswith("<cell>:2:16: error: Nope is not defined")
    assert "Traceback" not in done.stdout
    assert shell.user_ns["A"].accepts("a")


def test_a_failing_test_fails_its_own_cell_only(shell):
    assert "test failed" in run(shell, 'define A = "a"\ntest A { accept b }').stdout
    assert run(shell, "test A { accept a }").stdout == "1 passed\n"


def test_an_edited_cell_leaves_nothing_behind(shell):
    run(shell, "symbols ch\ndefine One = .\ndefine Old = One", cell_id="1")
    assert shell.user_ns["One"].accepts("ch")
    run(shell, "symbols sh\ndefine One = .", cell_id="1")
    assert not shell.user_ns["One"].accepts("ch")
    assert "Old" not in shell.user_ns


def test_starting_afresh(shell):
    run(shell, 'define A = "a"')
    assert "A is not defined" in run(shell, "define B = A", "--fresh").stdout


def test_other_tools_files_are_imported(shell, grammars):
    run(shell, 'import "tr.lexc"\nimport "tr.twol"\ndefine Turkish = Root @ Rules')
    assert shell.user_ns["Turkish"].parse("evler") == ["ev<n><pl>"]
    assert "Harmony" in shell.run_line_magic("explain", "evler")._repr_html_()


@pytest.mark.parametrize("name", ["tagging/fever", "tagging/names", "tagging/brill", "ngrams/sam", "spelling/acress"])
def test_every_kind_of_model_shows_itself(shell, name):
    shown, _ = shell.display_formatter.format(fstlang.load(ROOT / "examples" / f"{name}.fstl"))
    assert shown.keys() & {"image/svg+xml", "text/html"}


def test_markup_in_words_stays_text():
    small, large = (fstlang.compile(f'define A = "<i>&" "a"{{{count}}}')._repr_mimebundle_() for count in (1, 200))
    assert "&" in ElementTree.fromstring(small["image/svg+xml"]).itertext()
    assert "<i>&" + "a" * 200 in ElementTree.fromstring(large["text/html"]).itertext()


def test_steps_start_from_what_a_cell_wrote(shell):
    run(shell, 'define First = "a"*\ndefine Second = "b"')
    assert [step.title for step in fstlang.steps(shell.user_ns["First"], "nfa").steps] == ["a", "a*", "The NFA"]
    assert shell.run_line_magic("steps", "First --to dfa")._repr_html_().count("<svg") == 4
    assert shell.run_line_magic("steps", "--to regex").result == '"b"'

"""The server as any client sees it: whom it answers, what it reads and writes, and what it survives."""

import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, need_module, run

from fstlang import FstlangError
from fstlang.apps.playground.drafts import Drafts
from fstlang.apps.playground.files import ServedFiles
from fstlang.apps.playground.line_ends import with_line_ends_of
from fstlang.base.settings import CompileSettings
from fstlang.editing.modes import STARTERS
from fstlang.loading.models import shipped_names

# Subtraction needs a deterministic machine, and this one has 2 ** 19 states; many of them take minutes.
SLOW = "\n".join(f'define A{n} = ~([a-h]* "a" [a-h]{{18}} "{"z" * n}")' for n in range(1, 200))
HUNGRY = "define A = ([a-z]{1000}){2000}"
SMALL = 'define A = "a"'


def only_child(server):
    (child,) = need_module("psutil").Process(server.process.pid).children()
    return child


def wait_until_busy(worker):
    idle = worker.cpu_times().user
    deadline = time.monotonic() + 60
    while worker.cpu_times().user < idle + 0.2:
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_slow_job(server):
    assert server.ask_about(SMALL)["built"]
    connection = server.connect()
    server.send(connection, "/api/compile", json.dumps({"stages": ["a.fstl"], "edits": {"a.fstl": SLOW}}))
    wait_until_busy(only_child(server))
    return closing(connection)


def test_it_listens_on_loopback_only(server):
    sockets = need_module("psutil").Process(server.process.pid).net_connections()
    assert {tuple(s.laddr) for s in sockets if s.status == "LISTEN"} == {("127.0.0.1", server.port)}


@pytest.mark.parametrize(("path", "body"), [("/", None), ("/main.js", None), ("/api/menu", "{}")])
def test_other_hosts_and_origins_are_refused(server, path, body):
    own = f"localhost:{server.port}"
    assert server.request(path, body)[0] == 200
    assert server.request(path, body, Host=own, Origin=f"http://{own}", Sec_Fetch_Site="same-origin")[0] == 200
    for host in ("other.invalid", f"localhost.other.invalid:{server.port}", f"{own}@other.invalid", ""):
        assert server.request(path, body, Host=host, Origin=f"http://{host}")[0] == 403
    for origin in ("http://other.invalid", "null", f"http://127.0.0.1:{server.port + 1}"):
        assert server.request(path, body, Origin=origin)[0] == 403
    for site in ("cross-site", "same-site"):
        assert server.request(path, body, Sec_Fetch_Site=site)[0] == 403


def test_a_link_from_elsewhere_may_open_the_page_but_not_frame_it(server):
    assert server.request("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document")[0] == 200
    assert server.request("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="iframe")[0] == 403


@pytest.mark.parametrize("body", ["", "[]", "{", '{"stages": "a"}', '{"stages": [1]}', '{"stages": ["a"], "use": 1}'])
def test_a_malformed_request_is_refused(server, body):
    assert server.request("/api/compile", body)[0] == 400


def test_nothing_outside_the_folder_is_read_or_written(server):
    outside = server.folder.parent / "outside.fstl"
    outside.write_text("private words")
    (server.folder / "link.fstl").symlink_to(outside)
    (server.folder / "up").symlink_to(outside.parent)
    assert not {"link.fstl", "up/outside.fstl"} & set(server.ask("menu")["files"])
    for name in (
        "../outside.fstl",
        str(outside),
        "link.fstl",
        "up/outside.fstl",
        f"shipped:{outside}",
        f"new:{outside}",
    ):
        assert "outside the folder" in server.ask("open", name=name)["error"]
        assert "outside the folder" in server.ask("compile", stages=[name])["error"]
        assert "error" in server.ask("save", name=name, text="")
    for name in ("../outside.fstl", str(outside), "link.fstl"):
        for stage, text in [
            ("a.fstl", f'import "{name}"'),
            ("a.fstl", f'lexicon A from "{name}"'),
            ("a.fstl", f'ngram A {{ corpus = "{name}" }}'),
            ("a.foma", f"read text {name}\n"),
            ("a.foma", f"source {name}\n"),
        ]:
            reply = server.ask("compile", stages=[stage], edits={stage: text})
            assert any("outside the folder" in found["message"] for found in reply["messages"]), text
            assert "private" not in json.dumps(reply)
    assert server.request("/../server.py")[0] == 404
    assert outside.read_text() == "private words"


def test_the_folder_needs_the_key(server):
    (server.folder / "mine.fstl").write_text(SMALL)
    importing = 'import "mine.fstl"'
    assert server.ask_about(importing)["built"]
    assert not server.ask_about(importing, key="wrong")["built"]
    assert not server.ask_about(f'import "{server.folder / "mine.fstl"}"', key="wrong")["built"]
    assert server.ask("menu", key="")["files"] == []
    assert "no key" in server.ask("open", key="", name="mine.fstl")["error"]
    assert "no key" in server.ask("save", key="", name="other.fstl", text="")["error"]
    assert server.ask("compile", key="", stages=["shipped:nouns.fstl"])["built"]


@pytest.mark.parametrize(
    ("encoding", "form"),
    [
        ("utf-8", "é\n{}\n"),
        ("utf-8", "\ufeffé\r\n{}\r\n"),
        ("utf-8", "é\r\n{}\n"),
        ("utf-8", "é\r{}\r"),
        ("cp1252", "é\n{}\r\n"),
        ("utf-16", "é\r\n{}\r\n"),
        ("utf-16-be", "\ufeffé\r\n{}\n"),
    ],
)
def test_saving_keeps_a_files_form(tmp_path, encoding, form):
    (tmp_path / "a.fstl").write_bytes(form.format("old").encode(encoding))
    served = ServedFiles(tmp_path.resolve(), CompileSettings(encoding.removesuffix("-be")))
    text, version = served.read("a.fstl")
    assert text == "é\nold\n"
    served.save("a.fstl", "é\nnew\n", version)
    assert (tmp_path / "a.fstl").read_bytes() == form.format("new").encode(encoding)


ends = st.sampled_from(["\n", "\r\n", "\r"])


@given(st.lists(st.tuples(st.text("ab", max_size=2), ends)), st.text("ab\n"))
def test_line_ends_change_no_text_and_an_unedited_file_stays_as_it_is(lines, edited):
    def as_read(text):
        return text.replace("\r\n", "\n").replace("\r", "\n")

    old = "".join(line + end for line, end in lines)
    assert with_line_ends_of(old, as_read(old)) == old
    assert as_read(with_line_ends_of(old, edited)) == edited


@given(st.lists(st.tuples(ends, ends, st.sampled_from(["keep", "edit", "delete", "insert"]))))
def test_a_line_keeps_its_end_whatever_happens_to_others(rows):
    old = new = edited = ""
    for number, (first, second, change) in enumerate(rows):
        old += f"A{number}{first}}}{second}"
        kept = {"keep": f"}}{second}", "edit": f"x{second}", "delete": "", "insert": f"}}{second}y{second}"}[change]
        new += f"A{number}{first}{kept}"
        edited += f"A{number}\n" + kept.replace(second, "\n")
    assert with_line_ends_of(old, edited) == new


def test_drafts_need_the_key_and_stay_with_their_folder(server, tmp_path):
    draft = {"id": "one", "tab": "t", "name": "inner/a.fstl", "time": 1, "text": "private \ud800\r"}
    assert server.ask("keep", **draft) == {}
    for job in ("drafts", "draft", "keep", "drop"):
        assert "no key" in server.ask(job, key="wrong", **draft)["error"]
    assert "outside the folder" in server.ask("keep", **draft | {"name": "../a.fstl"})["error"]
    assert server.ask("draft", id="one")["text"] == draft["text"]
    assert [found["name"] for found in Drafts(ServedFiles(server.folder / "inner")).listed()] == ["a.fstl"]
    elsewhere = Drafts(ServedFiles(tmp_path))
    assert elsewhere.listed() == []
    with pytest.raises(FstlangError, match="gone"):
        elsewhere.text_of("one")
    server.ask("drop", id="one")
    assert server.ask("drafts") == {"drafts": []}


def test_a_draft_does_not_pass_to_a_new_file_with_a_deleted_ones_inode(tmp_path):
    served = ServedFiles(tmp_path.resolve())
    Drafts(served).keep("two", "t", "a.fstl", served.save("a.fstl", "old", None), 1, "new")
    (tmp_path / "a.fstl").rename(tmp_path / "b.fstl")
    assert [found["name"] for found in Drafts(served).listed()] == ["b.fstl"]
    (tmp_path / "b.fstl").write_text("another")
    assert [found["name"] for found in Drafts(served).listed()] == ["a.fstl"]


def test_saving_overwrites_only_what_was_opened(server):
    version = server.ask("save", name="saved.fstl", text="one")["version"]
    assert server.ask("save", name="saved.fstl", text="one") == {"version": version}
    assert "exists already" in server.ask("save", name="saved.fstl", text="two")["error"]
    (server.folder / "saved.fstl").write_text("from another editor")
    assert "changed on disk" in server.ask("save", name="saved.fstl", text="two", version=version)["error"]
    assert (server.folder / "saved.fstl").read_text() == "from another editor"
    assert "comes with fstlang" in server.ask("save", name="shipped:nouns.fstl", text="")["error"]
    assert "no source of a grammar" in server.ask("save", name="run.py", text="")["error"]


def test_the_menu_has_every_shipped_grammar(server):
    assert server.ask("menu")["shipped"] == [f"shipped:{name}.fstl" for name in shipped_names()]


@pytest.mark.parametrize("name", STARTERS)
def test_each_starter_is_sound_and_lights_up_a_word(server, name):
    stages = ["new:untitled.lexc"] * name.endswith(".twolc") + [f"new:{name}"]
    word = server.ask("compile", stages=stages)["suggestions"][0]
    assert server.ask("review", stages=stages)["messages"] == []
    reply = server.ask("answer", stages=stages, view="Diagram", text=word)
    assert reply["answer"]["accepted"]
    assert ("<line" if name == "syntax.fstl" else "edge lit") in reply["picture"]["svg"]


def test_a_large_diagram_shows_a_words_cell_or_its_dead_ends(server):
    shutil.copytree(ROOT / "examples/finnish", server.folder / "finnish")
    right, wrong = (
        server.ask("answer", stages=["finnish/finnish.fstl"], text=word, view="Diagram", only="picture")["picture"]
        for word in ("hampaitta", "hampaittx")
    )
    assert right["svg"].count("edge lit") == 2
    assert "+N+PL+ABE:" in right["svg"]
    assert "dead ends of hampaittx" in wrong["svg"]


def test_a_change_on_disk_is_compiled(server):
    for word in ("one", "two"):
        (server.folder / "words.tsv").write_text(word)
        assert server.ask_about('lexicon A from "words.tsv"')["suggestions"] == [word]


def test_other_kinds_of_model_answer_too(server):
    (server.folder / "corpus.txt").write_text("a b\na c\n")
    reply = server.ask_about('ngram A { corpus = "corpus.txt" order = 2 smoothing = none }', "answer", text="a b")
    assert '>in all</td><td dir="auto">0.5<' in reply["answer"]["html"]
    chunker = (ROOT / "examples/tagging/chunks.fstl").read_text(encoding="utf-8")
    assert "[NP the cat]" in server.ask_about(chunker, "answer", text="the/DT cat/NN")["answer"]["html"]


def test_it_survives_a_grammar_that_takes_too_long_or_too_much(serving, tmp_path):
    with serving(tmp_path, "--seconds", "1") as server:
        assert "limit of 1 s" in server.ask_about(SLOW)["error"]
    with serving(tmp_path, "--memory", "250") as server:
        if sys.platform == "linux":
            assert "limit of 250 MB" in server.ask_about(HUNGRY)["error"]
        assert server.ask_about(SMALL)["built"]
        with start_slow_job(server) as connection:
            only_child(server).kill()
            assert "broke off" in json.load(connection.getresponse())["error"]
        with start_slow_job(server):
            worker = only_child(server)
            server.process.send_signal(signal.SIGINT)
            server.process.wait(10)
        assert not worker.is_running()


def test_an_abandoned_job_is_interrupted_and_the_worker_kept(server):
    with start_slow_job(server):
        worker = only_child(server)
        assert server.request("/")[0] == 200
    assert server.ask_about(SMALL)["built"]
    assert only_child(server) == worker


def test_wrong_calls(server, here):
    assert "it is in use" in run("serve", "--port", server.port, status=1).stderr
    assert "outside the folder" in run("serve", server.folder / "numpy.py", status=1).stderr
    without = "import sys; sys.modules['uvicorn'] = None; from fstlang.apps.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", without, "serve"], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "[serve]" in done.stderr


def test_taggers_and_chunkers_split_text_as_the_command_does(server):
    def reply(example, text):
        return server.ask_about((ROOT / f"examples/tagging/{example}.fstl").read_text("utf-8"), "answer", text=text)

    assert "[LOC Paris] ." in reply("names", "We like Paris.")["answer"]["html"]
    assert "word 3, `.`" in reply("fever", "normal cold.")["picture"]["svg"]
    assert "remove VBN" in reply("rules", "She promised to back the bill.")["answer"]["html"]

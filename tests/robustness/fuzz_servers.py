"""Seeded fuzzing of the requests to the playground and to the language server, each of which it starts by itself.

python -m tests.robustness.fuzz_servers --help
"""

import http.client
import json
import os
import queue
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from threading import Thread

import click

from tests.robustness.mutations import VALUES, damaged_text
from tests.robustness.targets import SEEDS, furnish

SECONDS = 120
SOURCES = ["words.fstl", "sentences.fstl", "text.fstl", "nouns.lexc", "nouns.lexd", "spelling.twolc", "script.foma"]
ODD_NAMES = [
    "",
    "none.fstl",
    "nouns.tsv",
    "a\0.fstl",
    "\ud800.fstl",
    "a" * 300 + ".fstl",
    "words.fstl/a.fstl",
    "é.lexc",
]
INPUTS = ["foxes", "foxs", "fox+N+PL", "the cat sat", "teh", "", "\0", "\ud800", "a\nb", "a " * 600]
VIEWS = ["", "Tree", "Chart", "Forest", "Network", "none"]


def source_text(name, chance):
    data = (SEEDS / (name if name in SOURCES else "words.fstl")).read_bytes()
    text = (damaged_text(data, chance) if chance.random() < 0.6 else data).decode(errors="replace")
    return text.replace("e", chance.choice(["\ud800", "e\u0301", "😀"]), 3) if chance.random() < 0.1 else text


def some_name(chance):
    return chance.choice(SOURCES if chance.random() < 0.85 else ODD_NAMES)


def spoiled(value, chance):
    """With one part of another type, or left out."""
    if isinstance(value, dict) and value and chance.random() < 0.9:
        key = chance.choice(list(value))
        rest = {name: part for name, part in value.items() if name != key}
        return rest if chance.random() < 0.2 else {**rest, key: spoiled(value[key], chance)}
    return chance.choice(VALUES)


def playground(process, folder, chance):
    """Yields how each request ended."""
    port, key = re.search(rb":(\d+)/#key=(\S+)", process.stdout.readline()).groups()
    while True:
        name, job = (
            some_name(chance),
            chance.choice(
                ["compile", "review", "open", "save", "menu", "drafts", "draft", "keep", "drop", "x", *["answer"] * 5]
            ),
        )
        fields = {
            "stages": [name, *[some_name(chance)] * (chance.random() < 0.1)],
            "edits": {name: source_text(name, chance)},
            "use": chance.choice(["", "", "", "", "Words", "Twice", "Featured", "Model", "\ud800"]),
            "text": chance.choice(INPUTS),
            "view": chance.choice(VIEWS),
            "tree": chance.choice([0, 0, 1, 19, 2**70]),
            "name": name,
            "id": some_name(chance),
            "time": 1,
            "only": chance.choice(["", "answer", "picture"]),
        }
        body = json.dumps(spoiled(fields, chance) if chance.random() < 0.25 else fields).encode()
        body = damaged_text(body, chance) if chance.random() < 0.1 else body
        headers = {"Content-Type": "application/json", "X-Key": key if chance.random() < 0.95 else b"\xe9"}
        with closing(http.client.HTTPConnection("127.0.0.1", int(port), timeout=SECONDS)) as connection:
            connection.request("POST", f"/api/{job}", body, headers)
            response = connection.getresponse()
            reply = response.read()
        if response.status >= 500 or re.search(rb"a fault in fstlang|broke off|limit of \d+ s", reply):
            yield f"FAULT {job} {body[:2000]!r}: {reply!r}"
        else:
            yield "refused" if "error" in json.loads(reply) else "taken"


def language_server(process, folder, chance):
    """pygls refuses what is not in the protocol's form, so these requests are well formed, with odd contents."""
    messages = queue.SimpleQueue()

    def listen():
        while size := re.search(rb"\d+", process.stdout.readline()):
            while process.stdout.readline().strip():
                pass
            messages.put(json.loads(process.stdout.read(int(size[0]))))

    def send(method, params, **number):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **number}).encode()
        process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        process.stdin.flush()

    def ask(method, params):
        send(method, params, id=1)
        while (reply := messages.get(timeout=SECONDS)).get("id") != 1:
            pass
        return reply

    Thread(target=listen, daemon=True).start()
    ask("initialize", {"capabilities": {}, "rootUri": folder.as_uri(), "initializationOptions": chance.choice(VALUES)})
    send("initialized", {})
    opened = set()
    while True:
        name = some_name(chance)
        document = {"uri": f"{folder.as_uri()}/{name}".replace("\0", "%00") if name else "untitled:a.fstl"}
        text = source_text(name, chance)
        if name in opened:
            change = {"textDocument": {**document, "version": 2}, "contentChanges": [{"text": text}]}
            send("textDocument/didChange", change)
        elif chance.random() < 0.9:
            send("textDocument/didOpen", {"textDocument": {**document, "languageId": "", "version": 1, "text": text}})
            opened.add(name)
        for method in chance.choices(["hover", "definition", "completion", "documentSymbol"], k=4):
            position = {"line": chance.randrange(text.count("\n") + 3), "character": chance.randrange(40)}
            position |= {chance.choice(list(position)): 2**31 - 1} if chance.random() < 0.05 else {}
            reply = ask(f"textDocument/{method}", {"textDocument": document, "position": position})
            if "error" in reply:
                yield f"FAULT {method} {name!r} {position}: {reply['error']['message']}"
            else:
                yield "taken" if reply.get("result") else "refused"
        match chance.randrange(10):
            case 0:
                send("textDocument/didSave", {"textDocument": document})
            case 1 if name in opened:
                send("textDocument/didClose", {"textDocument": document})
                opened.remove(name)
            case 2:
                send("workspace/didChangeWatchedFiles", {"changes": [{**document, "type": chance.randint(1, 3)}]})


SERVERS = {"serve": (playground, ["--port", "0"]), "lsp": (language_server, [])}


def fuzz(server, seed, requests, seconds=3600):
    """How the requests ended, and what the server wrote to standard error."""
    client, options = SERVERS[server]
    outcomes, end, pipe = Counter(), time.monotonic() + seconds, subprocess.PIPE
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as errors:
        furnish(folder := Path(scratch).resolve())
        command = [sys.executable, "-m", "fstlang", server, *options]
        environment = {**os.environ, "FSTLANG_CACHE": str(folder / ".cache"), "FSTLANG_DRAFTS": str(folder / ".drafts")}
        with subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=errors) as process:
            try:
                for outcome in client(process, folder, random.Random(seed)):
                    outcomes[outcome] += 1
                    if outcomes.total() == requests or time.monotonic() > end:
                        break
            finally:
                process.stdin.close()  # which ends the language server
                if server == "serve":
                    process.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SECONDS)
                process.kill()
        errors.seek(0)
        return outcomes, errors.read().decode(errors="replace")


@click.command()
@click.argument("server", type=click.Choice(SERVERS))
@click.option("--seed", default=0)
@click.option("--requests", type=int, help="Stop after so many.")
@click.option("--seconds", default=120, help="Stop after so much time.")
def main(server, seed, requests, seconds):
    outcomes, errors = fuzz(server, seed, requests, seconds)
    print(errors, *(f"{count} {outcome}" for outcome, count in outcomes.items()), sep="\n")
    sys.exit("Traceback" in errors or not outcomes.keys() <= {"taken", "refused"})


if __name__ == "__main__":
    main()

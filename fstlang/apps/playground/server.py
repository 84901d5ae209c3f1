"""The web server: the static page, the folder's files, and questions passed on to the worker."""

import errno
import json
import mimetypes
import secrets
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from fstlang.apps.playground import limits
from fstlang.apps.playground.drafts import Drafts
from fstlang.apps.playground.files import EDITABLE, NEW, SHIPPED, STATIC, ServedFiles
from fstlang.apps.playground.guard import OriginGuard
from fstlang.apps.playground.messages import BadRequest, PageQuery, Reply, refusal, text_in
from fstlang.apps.playground.supervisor import Supervisor
from fstlang.base import bidi
from fstlang.base.diagnostics import FstlangError
from fstlang.editing.modes import STARTERS, playground_modes
from fstlang.loading.models import shipped_names

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
JOBS = ("compile", "answer", "review")
DRAFT_JOBS = ("drafts", "draft", "keep", "drop")


@dataclass
class Playground:
    folder: Path
    stages: list[str]  # what a new page opens
    use: str
    supervisor: Supervisor
    # Other users of the machine reach loopback too, so the folder opens only to a page that has this.
    key: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    def app(self) -> Starlette:
        @asynccontextmanager
        async def lifespan(_app: Starlette) -> AsyncIterator[None]:
            self.supervisor.start()
            yield

        mimetypes.add_type("text/javascript", ".js")  # some Windows registries say otherwise
        routes = [
            Route("/api/{job}", self._respond, methods=["POST"]),
            Route("/notations.js", _notations),
            Mount("/", StaticFiles(directory=STATIC, html=True)),
        ]
        return Starlette(routes=routes, middleware=[Middleware(OriginGuard)], lifespan=lifespan)

    async def _respond(self, request: Request) -> Response:
        try:
            reply, status = await self._reply(request), 200
        except FstlangError as error:
            reply, status = refusal(error), 400 if isinstance(error, BadRequest) else 200
        return Response(json.dumps(reply), status, media_type="application/json")

    async def _reply(self, request: Request) -> Reply:
        job, fields = request.path_params["job"], await _fields_of(request)
        has_key = secrets.compare_digest(request.headers.get("x-key", "").encode(), self.key.encode())
        served = ServedFiles(self.folder if has_key else None, self.supervisor.settings)
        if job in JOBS:
            return await self.supervisor.ask(job, served, PageQuery.of(fields), request.receive)
        if job == "menu":
            return await run_in_threadpool(self._menu, served)
        if job in DRAFT_JOBS:
            return await run_in_threadpool(_about_drafts, job, Drafts(served), fields)
        name = text_in(fields, "name")
        if job == "open":
            text, version = served.read(name)
            return {"text": text, "version": version}
        if job == "save":
            return {"version": served.save(name, text_in(fields, "text"), text_in(fields, "version") or None)}
        raise BadRequest(f"there is no job {job}")

    def _menu(self, served: ServedFiles) -> Reply:
        files, has_more = served.grammars()
        stages = self.stages if served.folder or all(name.startswith(SHIPPED) for name in self.stages) else []
        return {
            "folder": served.folder and str(served.folder),
            "files": files,
            "more": has_more,
            "shipped": [f"{SHIPPED}{name}.fstl" for name in shipped_names()],
            "stages": stages,
            "use": self.use if stages else "",
        }


def _notations(_request: Request) -> Response:
    tables = {
        "MODES": playground_modes(),
        "STARTERS": {NEW + name: found.title for name, found in STARTERS.items()},
        "ENDINGS": EDITABLE,
        "BIDI": {"letters": bidi.LETTERS, "phrase": bidi.PHRASE, "tag": bidi.TAG, "firstWord": bidi.FIRST_WORD},
    }
    script = "".join(f"export const {name} = {json.dumps(table)};\n" for name, table in tables.items())
    return Response(script, media_type="text/javascript")


def _about_drafts(job: str, drafts: Drafts, fields: Mapping[str, object]) -> Reply:
    draft_id, tab, name, version, text = (text_in(fields, key) for key in ("id", "tab", "name", "version", "text"))
    if job == "drafts":
        return {"drafts": drafts.listed()}
    if job == "draft":
        return {"text": drafts.text_of(draft_id)}
    if job == "drop":
        drafts.drop(draft_id)
    elif isinstance(time := fields.get("time"), int):
        drafts.keep(draft_id, tab, name, version or None, time, text)
    else:
        raise BadRequest("time must be a whole number")
    return {}


async def _fields_of(request: Request) -> dict[str, object]:
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise BadRequest("expected application/json")
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > limits.MAX_REQUEST_BYTES:
                raise BadRequest(f"the unsaved text is larger than the limit of {limits.MAX_REQUEST_BYTES:,} bytes")
        fields = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        fields = None
    if not isinstance(fields, dict):
        raise BadRequest("expected a JSON object")
    return fields


def _listening_on(port: int | None) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listening_on(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise FstlangError(f"cannot listen on port {port}: {cause}", hint="leave out --port, or name another") from None


def serve(playground: Playground, port: int | None, announce: Callable[[str], object]) -> None:
    """Until Ctrl-C. The key follows a # in the address, so that it stays out of logs."""
    with _listening_on(port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
        config = uvicorn.Config(
            playground.app(), log_level="error", ws="none", proxy_headers=False, server_header=False
        )
        announce(f"http://{LOOPBACK}:{listener.getsockname()[1]}/#key={playground.key}")
        _Server(config, playground.supervisor).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, supervisor: Supervisor) -> None:
        super().__init__(config)
        self.supervisor = supervisor

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for the requests under way, so these must fail first."""
        self.supervisor.close()
        await super().shutdown(sockets)

"""Answering only the playground's own page."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
HEADERS = {
    # The editor and the explanations carry their own styles. No script runs but the shipped ones.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def objection(scope: Scope) -> str:
    """Any port will do in Host, so that a tunnel may change it; but the origin must be that very host and port."""
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    name, colon, port = host.lower().partition(":")
    if name not in LOOPBACK_NAMES or (colon and not port.isdecimal()):
        return f"the playground answers only as {' or '.join(LOOPBACK_NAMES)}"
    follows_link = scope["method"] == "GET" and scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not follows_link
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return "the playground answers only its own page"
    return ""


class OriginGuard:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        reason = objection(scope) if scope["type"] == "http" else ""
        await (PlainTextResponse(reason, 403) if reason else self.app)(scope, receive, send_with_headers)

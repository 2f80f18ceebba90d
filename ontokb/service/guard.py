"""Keeps other sites out: a page in the user's browser can reach loopback too."""

from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = ("localhost", "127.0.0.1", "::1")
LARGEST_BODY = 4 * 2**20

_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """Refuses foreign hosts and origins and huge bodies, and tells browsers to run no markup."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {host.lower().strip("[]") for host in (*LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        received = 0

        async def receive_capped() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > LARGEST_BODY:
                raise HTTPException(413, f"a request may have {LARGEST_BODY // 2**20} MB at most")
            return message

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        return await app(scope, receive_capped, send_marked)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        if (name if port.isdecimal() else host).strip("[]") not in self._hosts:
            return "This server does not answer to that host name. Start it with --allow-host NAME."
        own = (f"http://{host}", f"https://{host}")
        # An image or a script sends no Origin. A link from another site is welcome.
        embedded = (
            headers.get("sec-fetch-site") in ("cross-site", "same-site")
            and headers.get("sec-fetch-dest") != "document"
        )
        if embedded or headers.get("origin", own[0]).lower() not in own:
            return "Requests from other sites are refused."
        return None

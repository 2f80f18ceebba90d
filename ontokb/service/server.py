"""The application, and the server that runs it."""

import logging
import secrets
import socket
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles

from ontokb.core.errors import OntokbError, UnavailableError
from ontokb.kb import KnowledgeBase
from ontokb.rdf.iris import checked_base
from ontokb.rdf.sparql import LimitError, NotAcceptableError
from ontokb.rdf.workers import Limits, Workers
from ontokb.service import api, explorer, protocol, review
from ontokb.service.guard import Guard
from ontokb.service.site import Site, accepted
from ontokb.service.templating import page

_STATUS: dict[type, int] = {NotAcceptableError: 406, LimitError: 503, UnavailableError: 503}
_ANY_ADDRESS = ("0.0.0.0", "::")


class Settings(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 8000
    """0 picks a free one."""
    base: str | None = None
    """By default the server's own address, so that the IRIs of terms resolve."""
    allowed_hosts: Sequence[str] = ()
    review: bool = False
    limits: Limits = Limits()


class Server:
    """Listens from the moment that it is made, and answers while it runs."""

    def __init__(self, kb: KnowledgeBase, settings: Settings) -> None:
        kb.store.catalogue()  # A store that cannot be opened should stop us now.
        base = settings.base and checked_base(settings.base)
        self._socket = _listening(settings.host, settings.port)
        host = "localhost" if settings.host in _ANY_ADDRESS else settings.host
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}/"
        self.token = secrets.token_urlsafe(24) if settings.review else None
        self._site = Site(kb, base or self.url, Workers(settings.limits), self.token)
        hosts = [host, urlsplit(self._site.base).hostname or host, *settings.allowed_hosts]
        config = uvicorn.Config(
            _application(self._site, hosts),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_keep_alive=60,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until Ctrl-C or `stop`."""
        try:
            self._server.run([self._socket])
        finally:
            self._site.workers.close()

    def stop(self) -> None:
        self._server.should_exit = True


def _listening(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family)
    except OSError as error:
        raise OntokbError(
            f"cannot listen on {host}, port {port}: {error.strerror}. Try --port or --host."
        ) from None
    # Connections inherit it. Without it each reply's body waits 40 ms behind its headers.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening


def _application(site: Site, hosts: Sequence[str]) -> FastAPI:
    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="ontokb", docs_url=None, redoc_url=None)
    app.state.site = site
    for module in (protocol, api, explorer, *([review] if site.token else [])):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, OntokbError, OSError):
        app.add_exception_handler(kind, _failure)
    app.add_middleware(Guard, hosts=hosts)
    return app


async def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, OntokbError):
        # The cause alone: a client has no business with the server's paths.
        status, message, headers = _STATUS.get(type(error), 400), error.cause, None
    else:
        logging.getLogger("uvicorn.error").error("%s", error)
        status, message, headers = 503, "the server cannot read or write its folder", None
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": message}, status, headers)
    if "text/html" in accepted(request):
        return page(request, "failure.html", status, message=message)
    return PlainTextResponse(message, status, headers)

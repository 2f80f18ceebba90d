"""Polite requests to one web site: robots.txt, pauses and backing off."""

import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPMessage
from typing import NamedTuple
from urllib import request
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

lazy from protego import Protego

from ontokb.core.errors import OntokbError, require

AGENT = "ontokb"
MAX_PAGE = 20_000_000
_SECONDS = 30
_LONGEST_WAIT = 600
_TRIES = 5
_MAX_REDIRECTS = 5
_PORTS = {"http": 80, "https": 443}
_KEPT = "%/:?#@!$&'()*+,;=[]~"
_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "application/pdf")


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    body: bytes | None
    """None unless it is a document within the size limit."""

    def redirect(self, url: str) -> str | None:
        target = self.headers.get("Location") if 300 <= self.status < 400 else None
        # Headers are read as Latin-1, though servers send UTF-8.
        return normalised(quote(target, _KEPT, "latin-1"), url) if target else None


def normalised(link: str, base: str = "") -> str | None:
    """One spelling for each web address. None for other links, and for those with a password."""
    try:
        parts = urlsplit(urljoin(base, link.strip()))
        if parts.scheme not in _PORTS or not parts.hostname or "@" in parts.netloc:
            return None
        host = parts.netloc.lower().encode("idna").decode()
        host = host.removesuffix(f":{parts.port}") if parts.port == _PORTS[parts.scheme] else host
        path = urljoin("/", f".{parts.path}") if "/." in parts.path else parts.path
        return urlunsplit(
            (parts.scheme, host, quote(path or "/", _KEPT), quote(parts.query, _KEPT), "")
        )
    except ValueError:
        return None


class Site:
    """A host and port, with or without `www.`, by HTTP or HTTPS."""

    def __init__(self, url: str, delay: float) -> None:
        require("protego", "documents", "Crawling")
        self._host, self._delay, self._last = _host(url), delay, float("-inf")
        self._robots: dict[str, Protego] = {}
        # With no handler for redirects or errors, each comes back as an answer.
        self._opener = request.OpenerDirector()
        for handler in (request.ProxyHandler, request.HTTPHandler, request.HTTPSHandler):
            self._opener.add_handler(handler())

    def holds(self, url: str) -> bool:
        return _host(url) == self._host

    def allows(self, url: str) -> bool:
        address = urljoin(url, "/robots.txt")
        if address not in self._robots:
            robots = self._robots[address] = Protego.parse(self._robots_text(address))
            self._delay = max(self._delay, robots.crawl_delay(AGENT) or 0)
        return bool(self._robots[address].can_fetch(url, AGENT))

    def _robots_text(self, url: str) -> str:
        """As RFC 9309 has it: a missing file allows everything, and one out of reach nothing."""
        for _ in range(_MAX_REDIRECTS + 1):
            answer = self.get(url, any_type=True)
            if 400 <= answer.status < 500:
                return ""
            if answer.body is not None:
                return answer.body.decode("utf-8-sig", "replace")
            target = answer.redirect(url)
            if not target or not self.holds(target):
                break
            url = target
        cause = f"cannot read the site's rules (status {answer.status}), so nothing is fetched"
        raise OntokbError(cause, url)

    def get(self, url: str, any_type: bool = False) -> Answer:
        """Ask once, and again while the site is busy or the connection fails."""
        for attempt in range(1, _TRIES + 1):
            time.sleep(max(0, self._last + self._delay - time.monotonic()))
            try:
                answer = self._ask(url, any_type)
            except (OSError, HTTPException) as error:
                if attempt > 1:
                    cause = f"no answer: {getattr(error, 'reason', error)}"
                    raise ConnectionError(cause) from None
                continue
            finally:
                self._last = time.monotonic()
            if answer.status not in (429, 503):
                return answer
            wait = max(_retry_after(answer), max(self._delay, 0.05) * 2**attempt)
            if attempt == _TRIES or wait > _LONGEST_WAIT:
                break
            time.sleep(wait)
        cause = f"the site is busy (status {answer.status}). Run this again later to resume"
        raise OntokbError(cause, url)

    def _ask(self, url: str, any_type: bool) -> Answer:
        deadline = time.monotonic() + 4 * _SECONDS
        asked = request.Request(url, headers={"User-Agent": AGENT})
        with self._opener.open(asked, timeout=_SECONDS) as response:
            headers, body = response.headers, bytearray()
            wanted = response.status == 200 and (any_type or headers.get_content_type() in _TYPES)
            while wanted and (block := response.read1(1 << 16)):
                body += block
                wanted = len(body) <= MAX_PAGE and time.monotonic() < deadline
            if wanted and response.length:
                raise HTTPException("the page was cut short")
            return Answer(response.status, headers, bytes(body) if wanted else None)


def _host(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def _retry_after(answer: Answer) -> float:
    value = answer.headers.get("Retry-After", "").strip()
    try:
        if value.isdigit():
            return float(value)
        return (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds()
    except TypeError, ValueError:
        return 0

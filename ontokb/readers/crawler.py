"""A web site as a JSON Lines corpus."""

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from filelock import FileLock, Timeout

from ontokb.core.documents import Document
from ontokb.core.errors import OntokbError
from ontokb.core.progress import SILENT, Progress
from ontokb.files.streams import from_blocks
from ontokb.readers.entry import Entry
from ontokb.readers.markup import main_content, parse_html, select
from ontokb.readers.options import AUTO, ReadOptions
from ontokb.readers.pdf import read_pdf
from ontokb.readers.site import Answer, Site, normalised

_MEDIA = re.compile(r"\.(jpe?g|png|gif|svg|webp|ico|css|js|mp[34]|zip|gz|exe|woff2?)$", re.I)
_VISITS_PER_PAGE = 10
"""Requests allowed for each page wanted, since a site can make up empty pages without end."""
_MAX_FAILURES_IN_A_ROW = 3


@dataclass
class Crawl:
    corpus: Path
    pages: int = 0
    """In the corpus, with those of earlier runs."""
    waiting: int = 0
    """Addresses found and not yet visited."""
    forbidden: int = 0
    """Addresses that robots.txt kept this run from."""
    failed: list[OntokbError] = field(default_factory=list)


def crawl(
    url: str,
    out: str | Path | None = None,
    max_pages: int = 100,
    delay: float = 1.0,
    progress: Progress = SILENT,
) -> Crawl:
    """Save a site's pages, nearest first, until `out` holds `max_pages`. Call again to resume."""
    start = normalised(url if "://" in url else f"https://{url}")
    if start is None:
        raise OntokbError("expected an http or https address, with no user name or password")
    corpus = Path(out or re.sub(r"[^\w.-]", "-", urlsplit(start).netloc) + ".jsonl")
    if corpus.suffix.lower() != ".jsonl":
        raise OntokbError("a crawl is saved as plain JSON Lines: end the name with .jsonl", corpus)
    try:
        with FileLock(corpus.with_name(f".{corpus.name}.lock"), timeout=0):
            return _Crawler(Site(start, delay), start, corpus).run(max_pages, progress)
    except Timeout:
        raise OntokbError("another crawl is writing this file", corpus) from None
    except ConnectionError as error:
        raise OntokbError(f"{error}. Run this again to resume", start) from None


class _Crawler:
    """A hidden journal beside the corpus lists each address visited, with the new links on it."""

    def __init__(self, site: Site, start: str, corpus: Path) -> None:
        self._site, self._result = site, Crawl(corpus)
        self._journal = corpus.with_name(f".{corpus.name}.journal")
        if not corpus.exists():
            self._journal.unlink(missing_ok=True)
        elif not self._journal.exists():
            raise OntokbError("this file is not from a crawl. Choose another with --out", corpus)
        visits = list(_records(self._journal))
        if visits and not site.holds(visits[0]["url"]):
            raise OntokbError("this file holds another site. Choose another with --out", corpus)
        self._saved = {page["id"] for page in _records(corpus)}
        self._found = dict.fromkeys([start, *(link for v in visits for link in v["links"])])
        visited = {visit["url"] for visit in visits}
        self._queue = deque(url for url in self._found if url not in visited)

    def run(self, max_pages: int, progress: Progress) -> Crawl:
        result, visits, failures = self._result, _VISITS_PER_PAGE * max_pages + 100, 0
        with progress.step("Crawling", max_pages, "pages") as advance:
            advance(len(self._saved))
            while self._queue and len(self._saved) < max_pages and visits:
                url, before = self._queue.popleft(), len(self._saved)
                if not self._site.allows(url):
                    result.forbidden += 1
                    continue
                try:
                    self._visit(url)
                    failures = 0
                except ConnectionError as error:
                    result.failed.append(OntokbError(str(error), url))
                    if (failures := failures + 1) == _MAX_FAILURES_IN_A_ROW:
                        raise
                visits -= 1
                advance(len(self._saved) - before)
        result.pages, result.waiting = len(self._saved), len(self._queue)
        if not result.pages:
            cause = "robots.txt forbids it" if result.forbidden else "no page on the site has text"
            raise result.failed[0] if result.failed else OntokbError(cause, next(iter(self._found)))
        return result

    def _visit(self, url: str) -> None:
        answer, document, links = self._site.get(url), None, []
        if target := answer.redirect(url):
            links = [target]
            if not self._site.holds(target):
                self._result.failed.append(OntokbError(f"it leads off the site, to {target}", url))
        elif answer.status >= 400:
            self._result.failed.append(OntokbError(f"status {answer.status}", url))
            if answer.status >= 500:
                return  # Not journalled, so the next run tries it again.
        elif answer.body is not None:
            try:
                document, links = _page(url, answer, answer.body)
            except OntokbError as error:
                self._result.failed.append(error)
        links = [
            link
            for link in dict.fromkeys(links)
            if link not in self._found and self._site.holds(link) and not _MEDIA.search(link)
        ]
        # The corpus first: a run killed in between repeats a request, and loses nothing.
        if document and document.text.strip() and url not in self._saved:
            self._journal.touch()
            _append(
                self._result.corpus, {"id": url, "title": document.title, "text": document.text}
            )
            self._saved.add(url)
        _append(self._journal, {"url": url, "links": links})
        self._found.update(dict.fromkeys(links))
        (self._queue.extendleft if target else self._queue.extend)(links)


def _page(url: str, answer: Answer, body: bytes) -> tuple[Document | None, list[str]]:
    """The text and the links, as far as the page lets robots have them."""
    entry = Entry(url, url, from_blocks(iter([body])), ReadOptions(AUTO))
    kind, rules = answer.headers.get_content_type(), answer.headers.get_all("X-Robots-Tag", [])
    links: list[str | None] = []
    if kind == "application/pdf":
        document = next(read_pdf(entry))
    elif kind == "text/plain":
        document = Document(url, entry.text())
    else:
        page = parse_html(entry.text())
        rules += [meta.getattr("content", "") for meta in select(page, "meta[name=robots i]")]
        base = (
            next((normalised(tag["href"], url) for tag in select(page, "base[href]")), None) or url
        )
        links = [
            normalised(a["href"], base) for a in select(page, "a[href]:not([rel~=nofollow i])")
        ]
        document = main_content(page, url)
    refused = set(re.findall(r"\w+", " ".join(rules).lower()))
    return (
        None if refused & {"noindex", "none"} else document,
        [] if refused & {"nofollow", "none"} else list(filter(None, links)),
    )


def _append(file: Path, record: object) -> None:
    with file.open("ab") as out:
        out.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")


def _records(file: Path) -> Iterator[Any]:
    """Also cuts off a last line that a killed run left unfinished."""
    with suppress(FileNotFoundError), file.open("rb+") as lines:
        for number, line in enumerate(lines, 1):
            if not line.endswith(b"\n"):
                lines.truncate(lines.tell() - len(line))
                return
            try:
                yield json.loads(line)
            except ValueError:
                raise OntokbError("broken JSON, so the crawl cannot resume", file, number) from None

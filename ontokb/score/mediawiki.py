"""Hit counts from a wiki's search, through the MediaWiki Action API."""

import json
import re
import sqlite3
from collections.abc import Callable, Sequence
from http.client import HTTPException
from importlib.metadata import version
from time import monotonic, sleep
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import polars as pl

from ontokb.core.errors import OntokbError
from ontokb.core.resources import cache_folder
from ontokb.score.hits import Phrase, hit_metrics

LEAST_HITS = 5
_TRIES = 5
_LONGEST_WAIT = 120
_LONGEST_ANSWER = 2**20
_BUSY = ("maxlag", "ratelimited", "cirrussearch-too-busy-error")


class MediaWiki:
    """Asks one thing at a time, at most `rate` a second, and never the same thing twice."""

    def __init__(self, api: str, rate: float = 1) -> None:
        if not re.fullmatch(r"https?://[^/@\s\[\]]+/[^?#\s]*", api) or not api.isascii():
            expected = "such as https://HOST/w/api.php, with no password or query"
            raise OntokbError(f"expected the address of a wiki's API, {expected}")
        if not rate > 0:
            raise OntokbError("the rate of requests must be above 0")
        self._api, self._pause, self._next = api, 1 / rate, 0.0
        self._agent = f"ontokb/{version('ontokb')} (hit counts for lexical relations)"
        cache_folder().mkdir(parents=True, exist_ok=True)
        self._cache = sqlite3.connect(cache_folder() / "mediawiki.sqlite", isolation_level=None)
        self._cache.execute("CREATE TABLE IF NOT EXISTS answers (url TEXT PRIMARY KEY, value)")

    def close(self) -> None:
        self._cache.close()

    @property
    def lang(self) -> str:
        return str(self._ask(("general", "lang"), meta="siteinfo", siprop="general")).split("-")[0]

    def metrics(
        self, triples: pl.DataFrame, phrases: Sequence[Phrase], advance: Callable[[int], None]
    ) -> pl.DataFrame:
        """The hit-count metrics of each `subject`, `relation` and `object`."""
        size = int(self._ask(("statistics", "articles"), meta="siteinfo", siprop="statistics"))
        rows = []
        for subject, relation, obj in triples.select("subject", "relation", "object").iter_rows():
            rows.append(self._counts(subject, obj, [p for p in phrases if p.relation == relation]))
            advance(1)
        counts = pl.DataFrame(rows, dict.fromkeys(("p1", "p2", "p12"), pl.Int64), orient="row")
        return hit_metrics(counts, size, LEAST_HITS)

    def _counts(self, subject: str, obj: str, phrases: list[Phrase]) -> tuple[int | None, ...]:
        """`p1`, `p2` and `p12`. The first two are asked for only where they will count."""
        if not phrases:
            return None, None, None
        wordings = [
            (p.before, one, p.between, other, p.after)
            for p in phrases
            for one, other in [(subject, obj) if p.subject_first else (obj, subject)]
        ]
        p12, best = max(((self._hits(words), words) for words in wordings), key=lambda h: h[0])
        if p12 < LEAST_HITS:
            return None, None, p12
        return self._hits(best[:3]), self._hits(best[2:]), p12

    def _hits(self, words: Sequence[str]) -> int:
        # These characters would end the phrase, or be search operators inside it.
        phrase = " ".join(re.sub(r'["“”\\*?~]', " ", " ".join(words)).split())
        search = {"srsearch": f'"{phrase}"', "srwhat": "text", "srlimit": "1", "srprop": ""}
        return int(
            self._ask(("searchinfo", "totalhits"), list="search", srinfo="totalhits", **search)
        )

    def _ask(self, field: tuple[str, str], **query: str) -> Any:
        url = (
            f"{self._api}?{urlencode({'action': 'query', 'format': 'json', 'maxlag': 5, **query})}"
        )
        for (value,) in self._cache.execute("SELECT value FROM answers WHERE url = ?", [url]):
            return value
        try:
            value = self._fetch(url)["query"][field[0]][field[1]]
            value = str(value) if field[1] == "lang" else int(value)
        except LookupError, TypeError, ValueError:
            cause = f"its answer has no {'.'.join(field)}. Name the api.php of a wiki with search"
            raise OntokbError(cause, self._api) from None
        self._cache.execute("INSERT OR REPLACE INTO answers VALUES (?, ?)", [url, value])
        return value

    def _fetch(self, url: str) -> Any:
        """A busy server is asked again, after the wait that it names."""
        for attempt in range(_TRIES):
            sleep(max(0, self._next - monotonic()))
            try:
                with urlopen(
                    Request(url, headers={"User-Agent": self._agent}), timeout=30
                ) as reply:
                    headers, answer = reply.headers, json.loads(reply.read(_LONGEST_ANSWER))
            except HTTPError as error:
                if error.code not in (429, 503):
                    raise OntokbError(f"answered {error.code} {error.reason}", self._api) from None
                headers, answer = error.headers, {"error": {"code": "ratelimited"}}
            except (OSError, HTTPException) as error:
                cause = getattr(error, "reason", error)
                raise OntokbError(f"cannot be reached: {cause}", self._api) from None
            self._next = monotonic() + self._pause
            if "error" not in answer:
                return answer
            if (code := answer["error"]["code"]) not in _BUSY:
                raise OntokbError(f"refused a request: {code!r}", self._api)
            named = headers.get("Retry-After", "")
            if (wait := int(named) if named.isdecimal() else 5 * 2**attempt) > _LONGEST_WAIT:
                break
            self._next += wait
        raise OntokbError("is busy. Try later: the answers so far are kept", self._api)

"""What the routes share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, Request

from ontokb.kb import KnowledgeBase
from ontokb.rdf.sparql import Answer, Query
from ontokb.rdf.workers import Workers

PARALLEL_QUERIES = 8


@dataclass
class Site:
    kb: KnowledgeBase
    base: str
    """What the IRIs of terms begin with."""
    workers: Workers
    token: str | None = None
    """What a reviewer must send. Without one, nothing can be written."""
    # Threads apart from the pages', so that slow queries never hold those up.
    _queries: CapacityLimiter = field(default_factory=lambda: CapacityLimiter(PARALLEL_QUERIES))

    def at_one_revision[T](self, reading: Callable[[], T]) -> T:
        """Call `reading`, and again if the graph changed between its questions."""
        while True:
            revision = self.kb.store.revision()
            result = reading()
            if self.kb.store.revision() == revision:
                return result

    async def sparql(self, query: Query) -> Answer:
        return await to_thread.run_sync(self._answer, query, limiter=self._queries)

    def _answer(self, query: Query) -> Answer:
        while True:
            snapshot = self.kb.snapshot(self.base)
            try:
                return self.workers.answer(snapshot, query)
            except OSError, RuntimeError:
                # A newer snapshot may have removed this one's files.
                if self.kb.snapshot(self.base) == snapshot:
                    raise


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(_site)]


def accepted(request: Request) -> list[str]:
    """The media types of the `Accept` header, the most wanted first."""
    ranked = []
    for item in (",".join(request.headers.getlist("accept")) or "*/*").lower().split(","):
        media_type, *parameters = (part.strip() for part in item.split(";"))
        try:
            quality = next((float(p[2:]) for p in parameters if p.startswith("q=")), 1.0)
        except ValueError:
            continue
        if quality > 0:
            ranked.append(((-quality, media_type.count("*")), media_type))
    return [media_type for _, media_type in sorted(ranked, key=lambda pair: pair[0])]

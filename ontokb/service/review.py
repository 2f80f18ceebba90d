"""`serve --review`: the only routes that write, behind the token printed at start."""

from secrets import compare_digest
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import Field

from ontokb.core.properties import KEY
from ontokb.core.scales import SCALES
from ontokb.kb.reviewing import Judgement, Sampling
from ontokb.service.parameters import LONGEST_PAGE
from ontokb.service.schemas import Triple
from ontokb.service.site import CurrentSite
from ontokb.service.templating import page, pieces

router = APIRouter()


class Sampled(Triple):
    """It has no confidence, which would sway the reviewer."""

    pieces: list[str] = Field(description="Its sentence, in which every second piece is a term.")


class Judged(Triple):
    source: str
    reviewer: str = Field(max_length=200)
    label: int


async def _authorised(
    site: CurrentSite,
    given: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> None:
    if not (
        given and site.token and compare_digest(given.credentials.encode(), site.token.encode())
    ):
        message = "This needs the token: open the Review link that `ontokb serve` printed."
        raise HTTPException(401, message, {"www-authenticate": "Bearer"})


@router.get("/review", include_in_schema=False)
def review(request: Request, site: CurrentSite) -> Response:
    sources = sorted(site.kb.sources(), key=lambda source: source.kind)
    return page(request, "review.html", sources=sources, scale=SCALES[3])


@router.get("/api/review/sample", response_model=list[Sampled], dependencies=[Depends(_authorised)])
def sample(
    site: CurrentSite,
    source: str,
    reviewer: str,
    size: Annotated[int, Query(ge=1, le=LONGEST_PAGE)] = 20,
) -> object:
    """Up to `size` random triples of each relation that this reviewer has yet to judge."""
    drawn = site.kb.sample(source, Sampling(size, reviewer=reviewer))
    return [row | {"pieces": pieces(row)} for row in drawn.iter_rows(named=True)]


@router.post("/api/review/judgements", status_code=204, dependencies=[Depends(_authorised)])
def judge(site: CurrentSite, judged: Judged) -> None:
    """Record a label from 0 to 3. It replaces that reviewer's earlier one."""
    triple = [getattr(judged, part) for part in KEY]
    site.kb.judge(judged.source, Judgement(triple, judged.label, judged.reviewer))

"""One code for each language, so that `por`, `PT` and `pt-BR` name the terms that `pt` does."""

import re

_TWO_LETTERS = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "als:sq arb:ar bul:bg cat:ca cmn:zh dan:da deu:de ell:el eng:en eus:eu fas:fa fin:fi "
        "fra:fr glg:gl heb:he hrv:hr ind:id isl:is ita:it jpn:ja lat:la lit:lt nld:nl nno:nn "
        "nob:nb pol:pl por:pt ron:ro rus:ru slk:sk slv:sl spa:es swe:sv tha:th zsm:ms"
    ).split()
)


def language_code(tag: str) -> str | None:
    """The language of a BCP 47 or ISO 639-3 tag, or None if it is neither."""
    match = re.fullmatch(r"([a-z]{2,3})([-_][a-z0-9]{1,8})*", tag.strip().lower())
    return _TWO_LETTERS.get(match[1], match[1]) if match else None

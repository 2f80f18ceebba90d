"""Which language a text is in. In doubt, it is in the one that the user asked for."""

import re
import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pycld2

_LONG = 1000
"""Characters from which the detector is trusted alone. Names and Latin mislead it in less."""
_LONGEST = 2_000_000
"""Longer texts are sampled, since the detector's percentages overflow at some 20 MB."""
_WORD = re.compile(r"[^\W\d_]+")
_NOT_LATIN = re.compile(r"[^\W\d_a-zA-Z\xaa-\u02ff\u1e00-\u1eff]")
_CLD2_CODES = {"nb": "no", "he": "iw"}


def base(lang: str) -> str:
    """`pt` for `pt-BR`."""
    return re.split("[-_]", lang.lower())[0]


def _shares(text: str) -> dict[str, int]:
    """The percentage of the text in each language found, largest first."""
    if len(text) > _LONGEST:
        text = " ".join(text[at : at + _LONG] for at in range(0, len(text), len(text) // 1000))
    try:
        found = pycld2.detect(text, isPlainText=True)
    except pycld2.error:  # It refuses control characters.
        found = pycld2.detect(" ".join(_WORD.findall(text)), isPlainText=True)
    return {code: percent for _, code, percent, _ in found[2] if code != "un"}


@cache
def _code(lang: str) -> str | None:
    """The detector's name for a language, if it knows it."""
    code = _CLD2_CODES.get(base(lang), base(lang))
    names = {name for name, known in pycld2.LANGUAGES if known == code}
    return code if not names.isdisjoint(pycld2.DETECTED_LANGUAGES) else None


@cache
def _function_words(code: str | None) -> frozenset[str]:
    """spaCy's stop words, read without the second that importing spaCy takes."""
    spec = find_spec("spacy")
    file = Path(spec.origin or "" if spec else "").parent / "lang" / str(code) / "stop_words.py"
    return frozenset(runpy.run_path(str(file))["STOP_WORDS"] if file.is_file() else ())


def route(text: str, languages: tuple[str, ...]) -> str:
    """The likeliest of some languages."""
    shares = _shares(text)
    if len(text) >= _LONG:
        return max(languages, key=lambda lang: shares.get(_code(lang) or "", 0))
    words = _WORD.findall(text[:1].lower() + text[1:])

    def evidence(lang: str) -> float:
        known = _function_words(_code(lang))
        return sum(word in known for word in words) + shares.get(_code(lang) or "", 0) / 70

    return max(languages, key=evidence)


def sift(text: str, lang: str) -> tuple[str, list[str]]:
    """The text with its foreign paragraphs blanked, so that offsets hold, and their languages."""
    code = _code(lang)
    if code is None or (shares := _shares(text)).keys() <= {code}:
        return text, []
    if other := _other_language(text, code, shares):
        return "", [other]
    paragraphs = text.split("\n\n")
    others = [_other_language(part, code, _shares(part)) for part in paragraphs]
    kept = (" " * len(p) if other else p for p, other in zip(paragraphs, others, strict=True))
    return "\n\n".join(kept), [other for other in others if other]


def _other_language(text: str, code: str, shares: dict[str, int]) -> str | None:
    """The language of a text that is clearly not in `code`."""
    if not shares or shares.get(code, 0) >= 10:
        return None
    other, sample = next(iter(shares)), text[: 10 * _LONG]
    # Capitalised words may be part of a name or title, in any language.
    words = _WORD.findall(sample[:1].lower() + sample[1:])
    ours, theirs = _function_words(code), _function_words(other)
    if len(text) >= _LONG and (theirs or shares[other] >= 90):
        return other
    for_us = sum(word in ours and word not in theirs for word in words)
    for_them = sum(word in theirs and word not in ours for word in words)
    if ours and for_them >= 3 + 4 * for_us:
        return other
    other_script = 2 * len(_NOT_LATIN.findall(sample)) > len(sample)
    return other if other_script and not for_us and any(map(str.isascii, ours)) else None

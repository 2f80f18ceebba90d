"""What Wikipedia's inline templates show, as far as it is part of a sentence."""

import re
from collections.abc import Callable

HOLE = "\x01"
"""Stands for words that cannot be known, such as a formula or an unknown template's."""
GLOSS = "\x02"
"""Marks a translation whose label ("German:") the template would have supplied."""

_UNITS = {"km2": "km²", "m2": "m²", "m3": "m³", "sqmi": "sq mi", "C": "°C", "F": "°F"}
_RANGES = {"to", "and", "or", "by", "x", "-", "–"}
_NAMED = re.compile(r"\s*([\w -]+?)\s*=(.*)", re.DOTALL)
_SILENT = re.compile(
    r"cit[ae]|cn$|fact$|sfn|efn|ref|rp?$|harv|not[ae]|nre|carece|sem.fonte|clarif|clear|chiarire"
    r"|anchor|âncora|.*(needed|inline|\?|whom|verification|source)$|wh(o|en|ich|ere|y)$|vague"
    r"|dubious|dead link|ipa|afi$|respell|pron|audio|áudio|link audio"
)
_CONSTANTS = {
    **dict.fromkeys(("ndash", "snd", "spnd", "spaced ndash"), " – "),
    **dict.fromkeys(("mdash", "mdashb"), "—"),
    **dict.fromkeys(("nbsp", "sp", "·"), " "),
    **{"'": "’", "'s": "’s", "=": "=", "' \"": '’"', '-"': '"', "tex": "TeX", "latex": "LaTeX"},
}
type _Render = Callable[[list[str]], str]


def _quantity(values: list[str]) -> str:
    amount = 3 if len(values) > 3 and values[1] in _RANGES else 1
    return " ".join([*values[:amount], *(_UNITS.get(v, v) for v in values[amount : amount + 1])])


_RENDERERS: dict[str, _Render] = {
    name: render
    for names, render in list[tuple[str, _Render]](
        [
            (
                "nowrap|nobr|small|smaller|big|large|sc|smallcaps|small caps|maiuscoletto|em|strong"
                "|versalete|unicode|polytonic|politônico|nihongo|nihongo2|japonês|formatnum|fmtn"
                "|ta|tutto attaccato|abbr|tooltip|ill|ilc|interlanguage link|vanchor|var|mvar|val"
                "|citazione necessaria|senza fonte|chiarire|cn|flag|angbr|vr|taxon|oldstyledate",
                lambda values: values[0],
            ),
            ("lang|transl|transliteration|rtl-lang|lang2|script|lknb", lambda values: values[-1]),
            ("link-interno|wikt-lang|wt", lambda values: values[-1]),
            ("convert|cvt|converter|converti", _quantity),
            ("m", lambda values: " ".join(filter(None, [values[0], "".join(values[1:])]))),
            ("m s.l.m.", lambda values: f"{values[0]} m s.l.m."),
            ("chem|linktext", "".join),
            ("frac|sfrac", lambda values: "/".join(["1", *values][-2:])),
            ("as of", lambda values: f"As of {values[0]}"),
            ("circa|c.", lambda values: f"c. {values[0]}"),
            ("séc|sec|século", lambda values: f"século {values[0]}"),
            ("-séc", lambda values: f"século {values[0]} a.C."),
            # The same word as Brazil and Portugal spell it, or before and after the reform.
            ("pbpe|pepb|pbpe2|pepb2|pu-ao45|ao-pao|pao-ao", lambda values: " ou ".join(values[:2])),
        ]
    )
    for name in names.split("|")
}


def render(call: str) -> str:
    """The words that stand for `{{call}}`."""
    name, _, rest = call.replace("formatnum:", "formatnum|", 1).partition("|")
    name = name.strip().lower().replace("_", " ")
    if name in _CONSTANTS:
        return _CONSTANTS[name]
    is_gloss = name.startswith("lang-") or name == "langx"
    if name in _RENDERERS or is_gloss or name == "bio":
        values, named = _arguments(rest)
        if name == "bio":
            return _biography(named)
        if any(values):
            return (
                GLOSS + values[name == "langx" and len(values) > 1]
                if is_gloss
                else _RENDERERS[name](values)
            )
    if _SILENT.match(name):
        return GLOSS if name.startswith(("ipa", "afi", "respell", "pron", "audio")) else ""
    return HOLE


def _arguments(text: str) -> tuple[list[str], dict[str, str]]:
    values, named = [], {}
    for argument in text.split("|"):
        if "=" in argument and (match := _NAMED.match(argument[:2000])):
            if match[1].isdigit():
                values.append(match[2].strip())
            else:
                named[match[1]] = match[2].strip()
        else:
            values.append(argument.strip())
    return values, named


def _biography(fields: dict[str, str]) -> str:
    """The first sentence of an Italian biography, which `{{Bio}}` writes from its fields."""

    def join(separator: str, *names: str) -> str:
        return separator.join(filter(None, map(fields.get, names)))

    subject = join(" ", "Titolo", "Nome", "Cognome")
    if alias := join(" ", "PostCognome", "PostCognomeVirgola"):
        subject += f", {alias.lstrip(', ')},"
    if ending := fields.get("FineIncipit"):
        return f"{subject} {ending.rstrip('.')}."
    *trades, last = join("|", "Attività", "Attività2", "Attività3").split("|")
    what = join(" ", "PreAttività") or _was_a(fields)
    trade = f"{', '.join(trades)} e {last}" if trades else last
    rest = join(" ", "Nazionalità", "PostNazionalità")
    return f"{subject} {what} {trade} {rest}.".replace("un' ", "un'") if last else ""


def _was_a(fields: dict[str, str]) -> str:
    trade, dead = fields.get("Attività", ""), bool(fields.get("AnnoMorte"))
    if fields.get("Sesso") == "F":
        return f"è {'stata ' * dead}" + ("un'" if re.match("[aeiou]", trade) else "una")
    return f"è {'stato ' * dead}" + ("uno" if re.match("s[^aeiou]|z|ps|gn", trade) else "un")

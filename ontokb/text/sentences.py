"""Where sentences end, from punctuation, layout and parts of speech."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.pipeline import Tags
from ontokb.text.shard import WORDS, Shard
from ontokb.text.tokens import Gap, Tokens

LONGEST_SENTENCE = 400
"""In tokens. A longer one is cut."""
_LONGEST_ASIDE = 120
"""In tokens. Brackets further apart are taken for two strays."""
_SHORT_LINE = 0.6
"""A line shorter than this share of its paragraph's longest was not ended by wrapping."""

# Those that tokenizers miss, and that seldom end a sentence as a word.
_ABBREVIATIONS = """
    Adm Apt Arq Assoc Av Ave Avv Bros Brig Cap Capt Cav Cel Cia Cmdr Co Col Comm Cons Corp Cpl Dep
    Dept Dott Dr Dra Drs Eng Exma Exmo Fig Fr Ft Gen Gov Hon Inc Ing Inst Jr Lda Lt Ltd Ltda Maj
    Mlle Mme Mons Mr Mrs Ms Mt No Nos Op Pe Pres Prof Profa Pt Rep Rev Sen Sgt Sig Sr Sra Srs Srta
    SS St Sta Ste Sto Ten Univ Vol abbr abbrev abrev al approx aprox ca cap cf cfr cit dott dr ecc
    ed eds esp etc ex fig fl fr gr hab incl ing ingl lat lett lit nº op pag pág pl pp prof pron séc
    sécs sec sig sp spp sr sra ssp subsp syn ted trad transl translit traslitt var viz vol vols vs
"""
_FORM, _POS = pl.col("form"), pl.col("pos")
_CAPITAL = _FORM.str.contains(r"^[\p{Lu}\p{Lt}\p{Lo}]")
_KINDS = {
    "stop": _FORM.str.contains(r"^[.!?…]+$"),
    "full_stop": _FORM == ".",
    "dotted": _FORM.str.contains(r"[^.]\.$"),
    "short": _FORM.str.contains(r"^\p{L}$|^\p{L}{1,2}(\.\p{L}{1,2})+$")
    | _FORM.is_in(_ABBREVIATIONS.split()),
    "closing": _FORM.str.contains(r"""^[\p{Pe}\p{Pf}"']+$"""),
    "opening": _FORM.str.contains(r"""^[\p{Ps}\p{Pi}\p{Pd}"'¿¡*•]+$"""),
    "bullet": _FORM.str.contains(r"^[-–*•·]$"),
    "colon": _FORM == ":",
    "capital": _CAPITAL,
    "digit": _FORM.str.contains(r"^\d"),
    # A capital that no name or initial explains.
    "opener": _FORM.str.contains(r"^\p{Lu}[^.]*$")
    & ~_POS.is_in(["PROPN", "NOUN", "ADJ", "X", "NUM"]),
    "unfinished": (_POS.is_in(["ADP", "AUX", "CCONJ", "DET", "SCONJ"]) & ~_CAPITAL)
    | _FORM.str.contains(r"[,;\p{Ps}\p{Pd}]$"),
    "left": _FORM.is_in(["(", "[", "{"]),
    "right": _FORM.is_in([")", "]", "}", "):", ");"]),
}
type _Flags = NDArray[np.bool_]
_SPARE = 8
"""Places past the last token, for rules to look at."""


def sentence_bounds(tokens: Tokens, tags: Tags) -> Integers:
    """Where each sentence starts, and where the last one ends."""
    if not len(tags.word):
        return np.zeros(1, np.int32)
    kinds = tags.words.select(**_KINDS)
    is_ = {kind.name: np.pad(kind.to_numpy()[tags.word], (0, _SPARE)) for kind in kinds}
    ends = np.zeros(len(tags.word), bool)
    ends[_punctuated(tokens, is_)] = True
    ends[_line_ends(tokens, is_)] = True
    ends &= ~_bracketed(tokens, is_["left"], is_["right"])
    ends |= tokens.gap == Gap.PARAGRAPH
    return capped(np.concatenate([[0], np.flatnonzero(ends) + 1]))


def capped(bounds: Integers) -> Integers:
    """The bounds, with no sentence empty or longer than `LONGEST_SENTENCE`."""
    parts = -(-np.diff(bounds) // LONGEST_SENTENCE)
    cuts = np.repeat(bounds[:-1], parts) + runs(parts * 0, parts) * LONGEST_SENTENCE
    return np.append(cuts, bounds[-1])


def stops_apart(shard: Shard) -> Shard:
    """Tokenizers take the `D.` of `vitamina D.` for an initial. At a sentence's end, it is none."""
    last = shard.bounds[1:] - 1
    is_initial = shard.words["form"].str.contains(r"^\p{Lu}\.$").to_numpy()
    last = last[is_initial[shard.word[last]] & (np.diff(shard.bounds) > 1)]
    last = last[
        (shard.start[last] > shard.end[last - 1]) & (shard.end[last] - shard.start[last] == 2)
    ]
    letters = shard.words[shard.word[last]].with_columns(
        pl.col("form", "lemma").str.strip_suffix(".")
    )
    stop = pl.DataFrame([(".", ".", "PUNCT", "")], WORDS, orient="row")
    word, end = shard.word.copy(), shard.end.copy()
    word[last] = len(shard.words) + 1 + np.arange(len(last))
    end[last] -= 1
    return replace(
        shard,
        words=pl.concat([shard.words, stop, letters]),
        word=np.insert(word, last + 1, len(shard.words)),
        start=np.insert(shard.start, last + 1, end[last]),
        end=np.insert(end, last + 1, shard.end[last]),
        bounds=shard.bounds + last.searchsorted(shard.bounds).astype(np.int32),
    )


def _punctuated(tokens: Tokens, is_: dict[str, _Flags]) -> Integers:
    """The last tokens of the sentences that a stop ends. No rule looks into another paragraph."""
    gap = np.pad(tokens.gap, (0, _SPARE), constant_values=Gap.PARAGRAPH)
    stop = np.flatnonzero(is_["stop"] | is_["dotted"])
    last = stop.copy()
    for _ in range(3):
        last += is_["closing"][last + 1] & (gap[last] == Gap.NONE)
    first = last + 1
    for _ in range(2):
        first += is_["opening"][first] & (gap[first] != Gap.PARAGRAPH)
    plain = is_["full_stop"][stop]
    # After an abbreviation, or a name such as `Yahoo!`, a capital alone proves nothing.
    doubtful = is_["dotted"][stop] | (
        (gap[stop - 1] == Gap.NONE)
        & np.where(plain, is_["short"][stop - 1], is_["capital"][stop - 1])
    )
    paragraphs = tokens.paragraphs
    cased = np.logical_or.reduceat(is_["capital"], paragraphs[:-1])
    cased = cased[paragraphs.searchsorted(stop, "right") - 1]
    begins = is_["capital"][first] | (plain & (is_["digit"][first] | ~cased))
    opens = is_["opener"][first] & ~(is_["full_stop"][first + 1] & (gap[first] == Gap.NONE))
    # Text that was pasted together lacks the space after a stop.
    spaced = (gap[last] != Gap.NONE) | (plain & ~doubtful & opens)
    return last.compress(spaced & np.where(doubtful, opens, begins))


def _line_ends(tokens: Tokens, is_: dict[str, _Flags]) -> Integers:
    """The last tokens of headings, list items, and sentences that only a line break ends."""
    last = np.flatnonzero(tokens.gap >= Gap.LINE)
    lines = np.concatenate([[0], last[:-1] + 1])
    sizes = np.add.reduceat(np.array([len(w.form) for w in tokens.words])[tokens.word], lines)
    paragraphs = lines.searchsorted(tokens.paragraphs)
    longest = np.repeat(np.maximum.reduceat(sizes, paragraphs[:-1]), np.diff(paragraphs))
    short = sizes < _SHORT_LINE * longest
    heading = short & is_["capital"][last + 1]
    item = is_["bullet"][last + 1] & (is_["bullet"][lines] | is_["colon"][last] | short)
    open_ended = is_["unfinished"][last] | is_["dotted"][last] | is_["full_stop"][last]
    return last.compress(item | (~open_ended & (heading | is_["opener"][last + 1])))


def _bracketed(tokens: Tokens, left: _Flags, right: _Flags) -> _Flags:
    """Which tokens are at or after an opening bracket, and before its partner."""
    places = np.flatnonzero(left | right)
    paragraph = tokens.paragraphs.searchsorted(places, "right")
    change = np.zeros(len(tokens.word), np.int32)
    opened: list[tuple[int, int]] = []
    for place, within, opens in zip(
        places.tolist(), paragraph.tolist(), left[places].tolist(), strict=True
    ):
        if opens:
            opened.append((place, within))
        elif opened:
            partner, its_paragraph = opened.pop()
            if its_paragraph == within and place - partner <= _LONGEST_ASIDE:
                change[partner], change[place] = 1, -1
    return offsets(change)[1:] > 0

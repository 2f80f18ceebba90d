"""Where sentences end, from punctuation, layout and parts of speech."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ontokb.text.arrays import Integers, offsets, runs
from ontokb.text.pipeline import Tags
from ontokb.text.tokens import Gap, Tokens

LONGEST_SENTENCE = 400
"""In tokens. A longer one is cut."""
_LONGEST_ASIDE = 120
"""In tokens. Brackets further apart are taken for two strays."""
_SHORT_LINE = 0.6
"""A line shorter than this share of its paragraph's longest was not ended by wrapping."""

# Those that tokenizers miss, and that are no word of these languages when written so.
_ABBREVIATIONS = """
    Adm Apt Arq Av Ave Avv Bros Brig Cap Capt Cav Cel Cia Cmdr Co Col Comm Cons Corp Cpl Dep Dept
    Dott Dr Dra Drs Eng Exma Exmo Fig Fr Ft Gen Gov Hon Ing Inc Jr Lda Lt Ltd Ltda Maj Mlle Mme Mons
    Mr Mrs Ms Mt No Nos Op Pe Pres Prof Profa Pt Rep Rev Sen Sgt Sig Sr Sra Srs Srta SS St Sta Ste
    Sto Ten Vol abbr abrev al approx aprox art ca cap cf cfr cit dott dr ecc ed eds esp etc ex fig
    fl fr gr hab incl ingl lat lett lit ing op pag pág pl pp prof pron séc sécs sec sig sin sing sp
    spp sr sra ssp subsp syn ted trad var viz vol vols vs
"""
_FUNCTION_WORDS = ["ADP", "AUX", "CCONJ", "DET", "SCONJ"]
_Flags = NDArray[np.bool_]


def sentence_bounds(tokens: Tokens, tags: Tags) -> Integers:
    """Where each sentence starts, and where the last one ends."""
    form, pos = pl.col("form"), pl.col("pos")
    capital = form.str.contains(r"^[\p{Lu}\p{Lt}\p{Lo}]")
    kinds = tags.words.select(
        stop=form.str.contains(r"^[.!?…。！？]+$|^[^.]*\w{2}[.!?]{2,}$"),
        full_stop=form == ".",
        dotted=form.str.contains(r"[^.]\.$"),
        short=form.str.contains(r"^\p{L}$|^\p{L}{1,2}(\.\p{L}{1,2})+$")
        | form.is_in(_ABBREVIATIONS.split()),
        closing=form.str.contains(r"""^[\p{Pe}\p{Pf}"']+$"""),
        opening=form.str.contains(r"""^[\p{Ps}\p{Pi}\p{Pd}"'¿¡*•]+$"""),
        bullet=form.str.contains(r"^[-–*•·]$"),
        capital=capital,
        digit=form.str.contains(r"^\d"),
        # A capital that no name or initial explains.
        opener=form.str.contains(r"^\p{Lu}[^.]*$")
        & ~pos.is_in(["PROPN", "NOUN", "ADJ", "X", "NUM"]),
        unfinished=(pos.is_in(_FUNCTION_WORDS) & ~capital)
        | form.str.contains(r"[,;\p{Ps}\p{Pd}]$"),
        left=form.is_in(["(", "[", "{"]),
        right=form.is_in([")", "]", "}"]),
    )
    # Two spare places let every rule look past the last token.
    is_ = {
        name: np.append(kinds[name].to_numpy()[tags.word], [False] * 2) for name in kinds.columns
    }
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


def _punctuated(tokens: Tokens, is_: dict[str, _Flags]) -> Integers:
    """The last tokens of the sentences that a stop ends."""
    gap = np.append(tokens.gap, [Gap.PARAGRAPH] * 2)
    stop = np.flatnonzero(is_["stop"] | is_["dotted"])
    abbreviated = is_["dotted"][stop] | (
        is_["full_stop"][stop] & is_["short"][stop - 1] & (gap[stop - 1] == Gap.NONE)
    )
    last = stop.copy()
    for _ in range(3):
        last += is_["closing"][last + 1] & (gap[last] == Gap.NONE)
    first = last + 1
    for _ in range(2):
        first += is_["opening"][first]
    first = np.minimum(first, len(gap) - 1)
    plain = is_["full_stop"][stop]
    begins = is_["capital"][first] | (plain & (is_["digit"][first] | (gap[last] == Gap.LINE)))
    opens = is_["opener"][first] & ~is_["full_stop"][np.minimum(first + 1, len(gap) - 1)]
    # Names hold `!` and `?` too, and text pasted together lacks the space after a stop.
    spaced = (gap[last] != Gap.NONE) | (plain & opens & ~abbreviated)
    return last[spaced & np.where(abbreviated, opens, begins)]


def _line_ends(tokens: Tokens, is_: dict[str, _Flags]) -> Integers:
    """The last tokens of headings, list items, and sentences that only a line break ends."""
    last = np.flatnonzero(tokens.gap >= Gap.LINE)
    if not len(last):
        return last
    lines = np.concatenate([[0], last[:-1] + 1])
    sizes = np.add.reduceat(np.array([len(w.form) for w in tokens.words])[tokens.word], lines)
    paragraphs = lines.searchsorted(tokens.paragraphs)
    longest = np.repeat(np.maximum.reduceat(sizes, paragraphs[:-1]), np.diff(paragraphs))
    heading = (sizes < _SHORT_LINE * longest) & is_["capital"][last + 1]
    item = is_["bullet"][last + 1] & (is_["bullet"][lines] | (sizes < _SHORT_LINE * longest))
    open_ended = is_["unfinished"][last] | is_["dotted"][last]
    return last[item | (~open_ended & (heading | is_["opener"][last + 1]))]


def _bracketed(tokens: Tokens, left: _Flags, right: _Flags) -> _Flags:
    """Which tokens are followed by a closing bracket whose partner is at or before them."""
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

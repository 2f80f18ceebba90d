"""Common taggers' tags as those of Universal Dependencies."""

import re
from collections.abc import Sequence
from functools import lru_cache

UNIVERSAL = "Universal Dependencies"
_UD = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
_PLURAL, _PARTICIPLE, _INFINITIVE = "Number=Plur", "VerbForm=Part", "VerbForm=Inf"
# Each rule is `pattern>tag` or `pattern>tag>features`. The first to match a whole tag wins.
_RULES = {
    UNIVERSAL: " ".join(f"{tag}>{tag}" for tag in _UD.split()),
    "Penn Treebank": (
        f"NNS>NOUN>{_PLURAL} NN>NOUN>Number=Sing NN?PS?>PROPN JJ.?>ADJ V[BHV]N>VERB>{_PARTICIPLE} "
        "V[BHV].?>VERB MD>AUX IN/THAT>SCONJ IN|RP>ADP [PW]?DT>DET CC>CCONJ CD>NUM W?RB.?>ADV "
        r"PR?P\$?|WP\$?|EX>PRON TO|POS>PART UH>INTJ SENT|HYPH|-[LR]RB->PUNCT FW|LS>X"
    ),
    "TreeTagger for Italian": (
        f"NOM|NOUN>NOUN NPR>PROPN ADJ>ADJ VER2?:PP.*>VERB>{_PARTICIPLE} "
        f"VER2?:INFI.*>VERB>{_INFINITIVE} VER.*>VERB AUX.*>AUX PRE.*|ARTPRE>ADP "
        "DET.*|ART|PRO:(DEMO|POSS|INDEF)>DET PRO.*|CLI|CHE|WH>PRON CON>CCONJ ADV.*|NEG>ADV "
        "NUM>NUM PON|PUN|SENT>PUNCT ABR|FW|LS>X"
    ),
    "EAGLES": (
        f"NC.P.*>NOUN>{_PLURAL} NC.*>NOUN NP.+>PROPN A[QO].*>ADJ V[MAS]P.*>VERB>{_PARTICIPLE} "
        f"V[MAS]N.*>VERB>{_INFINITIVE} V[MAS].*>VERB SP.*>ADP D[ADIPTE].+>DET P[PDIRTXE0].+>PRON "
        "CC>CCONJ CS>SCONJ R[GN]>ADV Z.?|W>NUM F[A-Z]*>PUNCT I>INTJ"
    ),
    "Tanl": (
        "SP>PROPN S[AW]?>NOUN A|NO>ADJ V[AM]>AUX V>VERB EA?>ADP R[DI]|D[DEIQR]|AP|T>DET "
        "P[CDEIPQR]>PRON CC>CCONJ CS>SCONJ BN?>ADV N>NUM F[BCFS]>PUNCT I>INTJ"
    ),
    "PALAVRAS and Mac-Morpho": (
        f"N?PROP>PROPN N|NOM>NOUN ADJ|N-ADJ>ADJ V-PCP|PCP>VERB>{_PARTICIPLE} "
        f"V-INF>VERB>{_INFINITIVE} VAUX>AUX V([-+].*)?>VERB (PRP|PREP)([+].*)?>ADP "
        "ART|DET|PRON-DET|PROADJ>DET PRO.*|PERS|SPEC|PR?>PRON KC|CONJ(-C)?>CCONJ KS|CONJ-S>SCONJ "
        "ADV.*|PDEN>ADV NUM|CARD>NUM PU|PUNC|SENT|VIRG|QUOTE>PUNCT INT?J?>INTJ"
    ),
}
NAMES = tuple(_RULES)


@lru_cache(maxsize=4096)
def convert(tag: str, tagset: str) -> tuple[str, str] | None:
    """The part of speech, and such features as the tag shows."""
    for rule in _RULES[tagset].split():
        pattern, pos, *features = rule.split(">")
        if re.fullmatch(pattern, tag.upper()):
            return pos, "".join(features)
    return None


def recognise(tags: Sequence[str]) -> tuple[float, str]:
    """The tag set that covers most of these tags, after the share that it covers."""
    tags = [tag for tag in tags if any(map(str.isalpha, tag))]
    shares = {name: sum(bool(convert(tag, name)) for tag in tags) for name in NAMES}
    best = max(shares, key=shares.__getitem__)
    return shares[best] / max(len(tags), 1), best
